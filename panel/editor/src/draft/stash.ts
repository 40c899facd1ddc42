/** Unsaved edits are kept in the browser too, so that they outlive a closed tab. */
import { root } from "../hub/client";
import { type Draft, draft, type Entry, type Hold, keyOf, useDraft, withKey } from "./store";

type Rewording = NonNullable<ReturnType<Draft["rewordings"]["get"]>>;
type Stashed = { base: Entry; mine: Entry; hold?: Hold } | { key: string; rewording: Rewording };

const prefix = () => `puzzlehub:${root}:${encodeURIComponent(draft().account.name)}:unsaved:`;

/** Put stashed edits back, and return the hub's versions that must now be merged into them. */
export function restoreUnsaved(): Entry[] {
  const current: Entry[] = [];
  for (const [name, text] of stored()) {
    const stashed: Stashed = JSON.parse(text);
    const { entries, bases, holds, rewordings } = draft();
    if ("key" in stashed) {
      useDraft.setState({ rewordings: withKey(rewordings, stashed.key, stashed.rewording) });
      continue;
    }
    const { id } = stashed.base;
    const theirs = entries.get(id);
    // Another hub may since have been started at this address.
    if (!theirs || keyOf(theirs) !== keyOf(stashed.base)) {
      put(name, undefined);
      continue;
    }
    current.push(theirs);
    useDraft.setState({
      entries: withKey(entries, id, stashed.mine),
      bases: withKey(bases, id, stashed.base),
      holds: withKey(holds, id, stashed.hold),
    });
  }
  useDraft.subscribe(keepStashed);
  return current;
}

function keepStashed(now: Draft, before: Draft): void {
  if (now.entries !== before.entries || now.bases !== before.bases || now.holds !== before.holds) {
    for (const id of new Set([...before.bases.keys(), ...now.bases.keys()])) {
      const [base, mine, hold] = [now.bases.get(id), now.entries.get(id), now.holds.get(id)];
      put(`${prefix()}entry:${id}`, base && mine && { base, mine, hold });
    }
  }
  if (now.rewordings !== before.rewordings) {
    for (const key of new Set([...before.rewordings.keys(), ...now.rewordings.keys()])) {
      const rewording = now.rewordings.get(key);
      put(`${prefix()}snippet:${key}`, rewording && { key, rewording });
    }
  }
}

function stored(): [string, string][] {
  try {
    return Object.entries(localStorage).filter(([name]) => name.startsWith(prefix()));
  } catch {
    return [];
  }
}

function put(name: string, stashed: Stashed | undefined): void {
  try {
    if (stashed) localStorage.setItem(name, JSON.stringify(stashed));
    else localStorage.removeItem(name);
  } catch {
    // Storage is full or forbidden. The warning on leaving the page still guards the edit.
  }
}
