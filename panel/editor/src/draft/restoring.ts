/** Bringing back a deleted entry as it was. */
import { api, ask } from "../hub/client";
import { changeEntries, changePage } from "./edits";
import { type Fields, isFields, type Path, same } from "./json";
import { mayBuildOn } from "./limits";
import { merge } from "./merge";
import { AS_KEY, unlinked } from "./references";
import { draft, type Entry, keyOf } from "./store";
import { writeInTurn } from "./sync";
import { asOneStep } from "./undo";

/** Restore an entry, its page and the links that went with it. Gives the entries linked again. */
export async function restoreEntry(entry: Entry): Promise<Entry[]> {
  const params = { path: { id: entry.id } };
  const lost = await writeInTurn((signal) =>
    ask(api.GET("/api/v1/entries/{id}/lost-links/", { params, signal })),
  );
  const earlier = Map.groupBy(lost, (version) => version.entry);
  const relinked = ({ id, data }: Entry) =>
    (earlier.get(id) ?? []).reduce((now, old) => withLinks(now, old.data, keyOf(entry)), data);
  return asOneStep(async () => {
    const page = draft().pages.get(entry.page);
    if (page?.deleted) await changePage(page, { deleted: false });
    const users = [...earlier.keys()]
      .flatMap((id) => draft().entries.get(id) ?? [])
      .filter((user) => mayBuildOn(user.page) && !same(relinked(user), user.data));
    changeEntries([entry.id, ...users.map(({ id }) => id)], (each) =>
      each.id === entry.id ? { deleted: false } : { data: relinked(each) },
    );
    return users;
  });
}

/** Data with the links to `key` that it once had, unless their fields have been changed since. */
const withLinks = (now: Fields, old: Fields, key: string) =>
  merge(unlinked(old, pathsTo(key, old)), old, now, "theirs");

/** By value, since a field with no schema is only known as a link while its target is there. */
function pathsTo(key: string, value: unknown, path: Path = []): Path[] {
  if (value === key) return [path];
  const parts = Array.isArray(value)
    ? [...value.entries()]
    : isFields(value) && Object.entries(value);
  return (parts || []).flatMap(([step, item]) =>
    step === key ? [[...path, step, AS_KEY]] : pathsTo(key, item, [...path, step]),
  );
}
