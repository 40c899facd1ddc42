/** Applying the remedy that the hub offers with a problem. */
import { notify } from "../controls/notices";
import { addEntryFor, blankEntry, changeEntry } from "../draft/edits";
import { getAt, same, setAt } from "../draft/json";
import { draft, nameOf, type Problem } from "../draft/store";
import { asOneStep } from "../draft/undo";
import { reword, wordingOf } from "../snippets/rewording";

export async function applyFix({ fix, page, entry, snippet }: Problem): Promise<void> {
  if (!fix) return;
  const now = snippet ? wordingOf(snippet) : draft().entries.get(entry ?? 0)?.data;
  // The fix was worked out at the last save, and must not undo what was typed since.
  if (!fix.changes.every(({ path, before }) => same(getAt(now, path) ?? null, before))) {
    notify("This has changed since it was checked. Wait a moment, then try again.");
    return;
  }
  const changed = <T>(value: T) =>
    fix.changes.reduce((all, { path, after }) => setAt(all, path, after ?? undefined), value);
  if (snippet) {
    reword(snippet, now, changed(now), false);
    return;
  }
  const type = draft().types.get(fix.add ?? "");
  await asOneStep(async () => {
    const added: string[] = [];
    for (const data of [...fix.additions, ...(type ? [blankEntry(type)] : [])]) {
      const row = await addEntryFor(fix.servers, data, type ? undefined : (page ?? undefined));
      added.push(`${nameOf(row)} to the page ${draft().pages.get(row.page)?.name}`);
    }
    if (entry) changeEntry(entry, changed);
    if (added.length) notify(`Added ${added.join(", and ")}.`);
  });
}
