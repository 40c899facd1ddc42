/** The hub stores some values as Typewriter needs them. Undo must still know them as this tab's. */
import { same } from "./json";
import { merge } from "./merge";
import type { EntryState } from "./store";

const noted: { id: number; sent: EntryState; stored: EntryState }[] = [];

export function noteRespelling(id: number, sent: EntryState, stored: EntryState): void {
  if (!same(sent, stored)) noted.push({ id, sent, stored });
}

/** Gives a function that respells a state of an entry as the hub will have from now until then. */
export function followRespellings(id: number): (state: EntryState) => EntryState {
  const start = noted.length;
  return (state) =>
    noted
      .slice(start)
      .filter((each) => each.id === id)
      .reduce((all, { sent, stored }) => merge(sent, all, stored, "mine"), state);
}
