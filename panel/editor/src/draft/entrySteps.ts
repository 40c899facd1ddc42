/** Changes to entries as steps that can be undone. */
import { same } from "./json";
import { merge } from "./merge";
import { usesOf } from "./references";
import { followRespellings } from "./respellings";
import { openEntry, useRoute } from "./route";
import { draft, type EntryState, stateOf } from "./store";
import { saveSoon } from "./sync";
import type { Reversal, Step } from "./undo";
import { changed, editOf, putEdits } from "./unsaved";

export type States = ReadonlyMap<number, EntryState>;

interface Change {
  before: EntryState;
  after: EntryState;
  respelled(state: EntryState): EntryState;
}

export class EntryStep implements Step {
  /** An entry has several if someone else changed it in the middle of a gesture. */
  private readonly changes = new Map<number, Change[]>();
  /** The entries that linked to those which this step brought into the draft. */
  private readonly users = new Set<number>();

  /** Show new states of entries, save them, and count that as part of this step. */
  apply(states: States): this {
    const edits = [...states].flatMap(([id, state]) => {
      const edit = editOf(id);
      if (edit) this.note(id, edit.mine, state);
      return edit ? changed(edit, state) : [];
    });
    const revived = edits.filter(({ base, mine }) => !mine.deleted && isDeleted(base.id));
    putEdits(edits);
    for (const user of usersOf(revived.map(({ base }) => base.id))) this.users.add(user);
    const page = states.get(useRoute.getState().entry ?? 0)?.page;
    if (page && page !== useRoute.getState().page) useRoute.setState({ page });
    saveSoon();
    return this;
  }

  /** Count a change that has been made as part of this step. */
  note(id: number, before: EntryState, after: EntryState): void {
    const changes = this.changes.get(id) ?? [];
    const last = changes.at(-1);
    const start = last && same(last.after, before) ? changes.pop()?.before : undefined;
    const change = { before: start ?? before, after, respelled: followRespellings(id) };
    this.changes.set(id, same(change.before, after) ? changes : [...changes, change]);
  }

  isEmpty = () => [...this.changes.values()].every((changes) => !changes.length);

  reverse(): Reversal {
    const states = new Map<number, EntryState>();
    let isPartial = false;
    for (const [id, changes] of this.changes) {
      const now = editOf(id)?.mine;
      if (!now) continue;
      const state = changes.reduceRight((left, change) => {
        const [back, isWhole] = takenBack(change, left);
        isPartial ||= !isWhole;
        return back;
      }, now);
      if (!same(state, now)) states.set(id, state);
    }
    const doomed = [...states.keys()].filter((id) => states.get(id)?.deleted && !isDeleted(id));
    if (usersOf(doomed).some((user) => !this.users.has(user) && !states.has(user))) {
      return { isPartial: true };
    }
    if (!states.size) return { isPartial };
    const step = new EntryStep().apply(states);
    const [visible] = [...states.keys()].filter((id) => !isDeleted(id));
    if (visible && !states.has(useRoute.getState().entry ?? 0)) openEntry(visible);
    return { step, isPartial };
  }
}

/** An entry without as much of a change as is still this tab's, and whether that was all of it. */
function takenBack(change: Change, now: EntryState): [EntryState, boolean] {
  const [before, after] = [change.respelled(change.before), change.respelled(change.after)];
  const deletes = before.deleted && !after.deleted;
  // Someone has deleted the entry, or has put work into one that would now be deleted.
  if ((now.deleted && !after.deleted) || (deletes && !same(now, after))) return [now, false];
  const back = stateOf(merge(after, before, now, "theirs"));
  if (!back.deleted && draft().pages.get(back.page)?.deleted) return [now, false];
  return [back, same(back, merge(after, before, now, "mine"))];
}

const isDeleted = (id: number) => draft().entries.get(id)?.deleted;

function usersOf(ids: number[]): number[] {
  const targets = ids.flatMap((id) => draft().entries.get(id) ?? []);
  return targets.length ? usesOf(targets).map(({ entry }) => entry.id) : [];
}
