/** What can be done to whole entries, one or several at a time. */
import { useState } from "react";
import { Chooser } from "../controls/Chooser";
import { closeDialog, FormDialog, showDialog } from "../controls/Dialog";
import { Link } from "../controls/Link";
import { EntryMark } from "../controls/marks";
import { notify } from "../controls/notices";
import { addCopies, changeEntries } from "../draft/edits";
import { mayBuildOn } from "../draft/limits";
import { unlinked, usesOf } from "../draft/references";
import { restoreEntry } from "../draft/restoring";
import { entryRoute, go, openEntry, useRoute } from "../draft/route";
import { type Entry, livePages, nameOf, type Page, typeOf, useDraft } from "../draft/store";
import { counted, pathInWords } from "../draft/words";
import { pageChoices } from "../pages/pageChoices";

/** Kept in the browser rather than on the system's clipboard, which needs HTTPS. */
const CLIPBOARD = "puzzlehub:copied";
const SHOWN_USES = 50;

const named = (entries: readonly Entry[]) =>
  entries.length === 1 && entries[0]
    ? nameOf(entries[0])
    : counted(entries.length, "entry", "entries");
const idsOf = (entries: readonly Entry[]) => entries.map((entry) => entry.id);

export function copy(entries: readonly Entry[]): void {
  localStorage.setItem(CLIPBOARD, JSON.stringify(entries));
  notify(`Copied ${named(entries)}. Paste on any page with Ctrl+V.`);
}

export async function paste(page: number): Promise<void> {
  const copied: Entry[] = JSON.parse(localStorage.getItem(CLIPBOARD) ?? "[]");
  if (copied.length) await duplicate(copied, page);
  else notify("There is nothing to paste. Copy an entry first.");
}

export async function duplicate(entries: readonly Entry[], page = entries[0]?.page): Promise<void> {
  const [first] = await addCopies(entries, page ?? 0);
  if (first) openEntry(first.id);
}

export function askToMove(entries: readonly Entry[]): void {
  function move({ id, name }: Page) {
    changeEntries(idsOf(entries), () => ({ page: id }));
    notify(`Moved ${named(entries)} to ${name}.`);
  }
  const search = (query: string) =>
    pageChoices(
      query,
      move,
      livePages().filter(({ id }) => mayBuildOn(id)),
    );
  showDialog(<Chooser title={`Move ${named(entries)} to`} search={search} />);
}

export async function restore(entry: Entry): Promise<void> {
  const users = await restoreEntry(entry);
  notify(
    `Restored ${nameOf(entry)}${users.length ? `, with its links from ${named(users)}` : ""}.`,
  );
}

export function UseList({ uses }: { uses: ReturnType<typeof usesOf> }) {
  return (
    <ul className="uses">
      {uses.slice(0, SHOWN_USES).map(({ entry, reference }, index) => (
        <li key={index}>
          <Link to={entryRoute(entry.id, reference.path)} onClick={closeDialog}>
            <EntryMark type={typeOf(entry)} />
            {nameOf(entry)} <span className="muted">{pathInWords(reference.path)}</span>
          </Link>
        </li>
      ))}
      {uses.length > SHOWN_USES && <li className="muted">and {uses.length - SHOWN_USES} more</li>}
    </ul>
  );
}

export const askToDelete = (entries: readonly Entry[]) =>
  showDialog(<Deletion entries={entries} />);

function Deletion({ entries }: { entries: readonly Entry[] }) {
  const [unlinks, setUnlinks] = useState(true);
  // A colleague may add or move links while the dialog is open.
  useDraft((state) => state.entries);
  const uses = usesOf(entries);
  const own = uses.filter(({ entry }) => mayBuildOn(entry.page));
  function remove() {
    const links = Map.groupBy(unlinks ? own : [], ({ entry }) => entry.id);
    changeEntries([...idsOf(entries), ...links.keys()], ({ id, data }) => {
      const paths = links.get(id)?.map(({ reference }) => reference.path);
      return paths ? { data: unlinked(data, paths) } : { deleted: true };
    });
    go({ page: useRoute.getState().page });
    notify(`Deleted ${named(entries)}. Ctrl+Z brings it back.`);
  }
  return (
    <FormDialog title={`Delete ${named(entries)}?`} action="Delete" danger onSubmit={remove}>
      {uses.length ? (
        <>
          <p>It is used in {counted(uses.length, "place")}:</p>
          <UseList uses={uses} />
          {own.length > 0 && (
            <label className="check">
              <input type="checkbox" checked={unlinks} onChange={() => setUnlinks(!unlinks)} />
              Remove {own.length < uses.length ? "the links on your pages" : "these links"} too
            </label>
          )}
          {own.length < uses.length && (
            <p className="callout warning">
              Links on pages that you may not edit will lead nowhere until a colleague removes them.
            </p>
          )}
        </>
      ) : (
        <p>No other entry uses it.</p>
      )}
      <p className="muted">You can restore it later, under Deleted.</p>
    </FormDialog>
  );
}
