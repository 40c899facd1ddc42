/**
 * Unsaved edits are kept in the browser too, so that they outlive a closed tab. Each tab keeps its
 * own, and takes over those of a tab that no longer answers.
 */
import { root } from "../hub/client";
import { getAt, isFields, isPosition, type Path, setAt } from "./json";
import { type Draft, draft, type Entry, keyOf, type Rewording, stateOf, useDraft } from "./store";
import { type Edit, editOf, putEdits, putRewording } from "./unsaved";

type Unsaved = Edit | { key: string; rewording: Rewording };
/** The first release's have no tab. */
type Stashed = Unsaved & { tab?: string };

/** How long the other tabs have to say that they are open, in milliseconds. */
const ROLL_CALL = 300;
const TAB = crypto.getRandomValues(new Uint32Array(2)).join("-");

let prefix = "";
let channel: BroadcastChannel | undefined;
let closed = new Set<string | undefined>();
const heard = new Set<string | undefined>();

export function startStashing(): void {
  prefix = `puzzlehub:${root}:${encodeURIComponent(draft().account.name)}:unsaved:`;
  channel = new BroadcastChannel(prefix);
  channel.onmessage = ({ data }) => {
    if (data.here) heard.add(data.here);
    else channel?.postMessage({ here: TAB });
  };
  for (const [name, stashed] of ofOtherTabs()) {
    // Another hub may since have been started at this address.
    if ("base" in stashed && !entryFor(stashed)) put(name, undefined);
  }
  useDraft.subscribe(keepStashed);
}

/** Find out which tabs are closed. Resolves to whether they left edits that can be taken now. */
export async function findLeftovers(): Promise<boolean> {
  const tabs = ofOtherTabs().map(([, { tab }]) => tab);
  heard.clear();
  if (tabs.some(Boolean)) {
    channel?.postMessage({});
    await new Promise((resolve) => setTimeout(resolve, ROLL_CALL));
  }
  closed = new Set(tabs.filter((tab) => !heard.has(tab)));
  return ofOtherTabs().some(([, stashed]) => canTake(stashed));
}

/** One edit of a thing at a time: the next is merged with it once it is saved, like a colleague's. */
function canTake(stashed: Stashed): boolean {
  if (!closed.has(stashed.tab)) return false;
  if ("key" in stashed) return !draft().rewordings.has(stashed.key);
  return Boolean(entryFor(stashed)) && !draft().bases.has(stashed.base.id);
}

/** Put closed tabs' edits in this one. If there are any, gives the versions to merge them with. */
export function takeLeftovers(): Entry[] | undefined {
  let arrivals: Entry[] | undefined;
  for (const [name, stashed] of closed.size ? ofOtherTabs() : []) {
    if (!canTake(stashed)) continue;
    arrivals ??= [];
    put(name, undefined);
    if ("key" in stashed) {
      putRewording(stashed.key, stashed.rewording);
    } else {
      arrivals.push(entryFor(stashed) as Entry);
      putEdits([upgraded(stashed)]);
    }
  }
  return arrivals;
}

function entryFor({ base }: Edit): Entry | undefined {
  const entry = draft().entries.get(base.id);
  return entry && keyOf(entry) === keyOf(base) ? entry : undefined;
}

/** The first release held a clash as a list of paths, some of them to one part of a position. */
function upgraded(edit: Edit): Edit {
  const { clashes, refusal } = { ...edit.hold } as { clashes?: Path[]; refusal?: string };
  if (!clashes || refusal) return edit;
  const base = stateOf(edit.base);
  const theirs = clashes
    .map((path) => (isPosition(getAt(base, path.slice(0, -1))) ? path.slice(0, -1) : path))
    .reduce((all, path) => setAt(all, path, getAt(base, path)), stateOf(edit.mine));
  return { ...edit, hold: { theirs } };
}

function keepStashed(now: Draft, before: Draft): void {
  const parts = ["entries", "bases", "holds", "unanswered"] as const;
  for (const id of new Set([...before.bases.keys(), ...now.bases.keys()])) {
    if (parts.every((part) => now[part].get(id) === before[part].get(id))) continue;
    put(`${prefix}entry:${id}:${TAB}`, now.bases.has(id) ? editOf(id, now) : undefined);
  }
  for (const key of new Set([...before.rewordings.keys(), ...now.rewordings.keys()])) {
    const rewording = now.rewordings.get(key);
    if (rewording === before.rewordings.get(key)) continue;
    put(`${prefix}snippet:${key}:${TAB}`, rewording && { key, rewording });
  }
}

function ofOtherTabs(): [string, Stashed][] {
  try {
    return Object.keys(localStorage)
      .filter((name) => name.startsWith(prefix) && !name.endsWith(TAB))
      .flatMap((name): [string, Stashed][] => {
        const stashed = read(name);
        return stashed ? [[name, stashed]] : [];
      });
  } catch {
    return [];
  }
}

/** One that is damaged must not keep the editor from opening, or the others from being read. */
function read(name: string): Stashed | undefined {
  try {
    const stashed = JSON.parse(localStorage.getItem(name) ?? "");
    const parts = "key" in stashed ? [stashed.rewording] : [stashed.base.data, stashed.mine.data];
    return parts.every(isFields) ? stashed : undefined;
  } catch {
    return undefined;
  }
}

function put(name: string, unsaved: Unsaved | undefined): void {
  try {
    if (unsaved) localStorage.setItem(name, JSON.stringify({ ...unsaved, tab: TAB }));
    else localStorage.removeItem(name);
  } catch {
    // Storage is full or forbidden. The warning on leaving the page still guards the edit.
  }
}
