/** What this tab has that the hub has not, and what each event makes of that. */
import { same } from "./json";
import { merge } from "./merge";
import {
  draft,
  type Entry,
  type EntryState,
  type Hold,
  type Rewording,
  stateOf,
  useDraft,
} from "./store";

export interface Edit {
  /** The hub's version. */
  base: Entry;
  /** What this tab shows. */
  mine: EntryState;
  hold?: Hold;
  /** A save that was made on `base`, and has had no answer. */
  sent?: EntryState;
}

/** For an entry that is saved, `mine` is the same as `base`. */
export function editOf(id: number, state = draft()): Edit | undefined {
  const shown = state.entries.get(id);
  if (!shown) return undefined;
  const base = state.bases.get(id) ?? shown;
  return { base, mine: stateOf(shown), hold: state.holds.get(id), sent: state.unanswered.get(id) };
}

export function putEdits(edits: readonly Edit[]): void {
  if (!edits.length) return;
  const now = draft();
  const [bases, holds] = [new Map(now.bases), new Map(now.holds)];
  const unanswered = new Map(now.unanswered);
  const changed: [number, Entry][] = [];
  for (const { base, mine, hold, sent } of edits) {
    const { id } = base;
    const isSaved = !sent && same(stateOf(mine), stateOf(base));
    for (const map of [bases, holds, unanswered]) map.delete(id);
    if (!isSaved) bases.set(id, base);
    if (!isSaved && hold) holds.set(id, hold);
    if (sent) unanswered.set(id, sent);
    const shown = { ...base, ...stateOf(mine) };
    if (!same(shown, now.entries.get(id))) changed.push([id, shown]);
  }
  const entries = changed.length ? new Map([...now.entries, ...changed]) : now.entries;
  useDraft.setState({ entries, bases, holds, unanswered });
}

export const holdFor = (mine: EntryState, theirs: EntryState) =>
  same(mine, theirs) ? undefined : { theirs };

/** After a change in this tab. A clash stays until it is settled; a refused edit is tried again. */
export function changed(edit: Edit, mine: EntryState): Edit {
  const theirs = edit.hold?.theirs;
  if (!theirs) return { ...edit, mine, hold: undefined };
  const yielded = merge(edit.mine, mine, theirs, "theirs");
  // A deletion joins the clash, or taking their side would put it in the bin.
  const deleted = yielded.deleted && theirs.deleted;
  return { ...edit, mine, hold: holdFor(mine, { ...yielded, deleted }) };
}

/** After the hub has stored `sent`. It may have respelled some of it, which is no clash. */
export function acknowledged(
  { base, mine, hold, sent = stateOf(base) }: Edit,
  stored: Entry,
): Edit {
  const respelled = (state: EntryState) => merge(sent, state, stateOf(stored), "mine");
  const shown = respelled(mine);
  return {
    base: stored,
    mine: shown,
    hold: hold?.theirs && holdFor(shown, respelled(hold.theirs)),
  };
}

/** After someone else's save. */
export function rebased(edit: Edit, arrival: Entry): Edit {
  const [base, theirs] = [stateOf(edit.base), stateOf(arrival)];
  if (arrival.version === edit.base.version && same(base, theirs)) {
    return { ...edit, base: arrival };
  }
  let mine = merge(base, edit.mine, theirs, "mine");
  let yielded = merge(base, edit.hold?.theirs ?? edit.mine, theirs, "theirs");
  // What one person is working on must not vanish into the bin at the hands of another.
  const kept = theirs.deleted ? edit.mine : theirs;
  if (!base.deleted && edit.mine.deleted !== theirs.deleted && !same(kept, base)) {
    mine = { ...mine, deleted: edit.mine.deleted };
    yielded = { ...yielded, deleted: theirs.deleted };
  }
  return { base: arrival, mine, hold: holdFor(mine, yielded) };
}

/** Keep a snippet's unsaved change, unless nothing is left of it. */
export function putRewording(key: string, edit: Rewording): void {
  const rewordings = new Map(draft().rewordings).set(key, edit);
  if (edit.sent === undefined && same(edit.was, edit.value)) rewordings.delete(key);
  useDraft.setState({ rewordings });
}
