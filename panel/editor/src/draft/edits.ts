/** Every change that this tab makes to the draft. Each can be undone. */
import { api, ask, type Shapes } from "../hub/client";
import { type Home, homeBeside, newPageFor, pageFor } from "./homes";
import { type Fields, getAt, merge, same, setAt } from "./json";
import { renamed } from "./references";
import { openEntry, useRoute } from "./route";
import {
  blueprintOf,
  draft,
  type Entry,
  type EntryState,
  type EntryType,
  keyOf,
  liveEntries,
  may,
  type Page,
  stateOf,
  useDraft,
  withKey,
} from "./store";
import { BATCH, receive, saveSoon, write } from "./sync";
import { asOneStep, remember, type Step, useUndo } from "./undo";

type States = Map<number, EntryState>;
/** A pause this long, in milliseconds, ends a gesture. */
const GESTURE = 1500;
/** A symbol stands for one that ends by itself, such as a drag, however long it pauses. */
export type Gesture = string | symbol;
let last: { step: Step; after: States; gesture: Gesture; at: number } | undefined;

/**
 * Change an entry's data. Calls in quick succession that name the same `gesture`, such as the
 * keystrokes in one field or the moves of one drag, are undone together.
 */
export function changeEntry(id: number, change: (data: Fields) => Fields, gesture?: Gesture): void {
  const own = gesture && typeof gesture === "string" ? `${id}:${gesture}` : gesture;
  changeEntries([id], (state) => ({ data: change(state.data) }), own);
}

export function changeEntries(
  ids: readonly number[],
  change: (entry: Entry) => Partial<EntryState>,
  gesture: Gesture = "",
): void {
  const [before, after]: [States, States] = [new Map(), new Map()];
  for (const entry of ids.flatMap((id) => draft().entries.get(id) ?? [])) {
    const next = { ...stateOf(entry), ...change(entry) };
    if (same(next, stateOf(entry))) continue;
    before.set(entry.id, stateOf(entry));
    after.set(entry.id, next);
  }
  if (!after.size || !may("edit")) return;
  show(after);
  const { done, undone } = useUndo.getState();
  const goesOn = last?.gesture === gesture && last.step === done.at(-1) && !undone.length;
  if (
    gesture &&
    last &&
    goesOn &&
    (typeof gesture === "symbol" || Date.now() - last.at < GESTURE)
  ) {
    for (const [id, state] of after) last.after.set(id, state);
    last.at = Date.now();
  } else {
    last = { step: stepBetween(before, after), after, gesture, at: Date.now() };
    remember(last.step);
  }
}

function stepBetween(before: States, after: States): Step {
  // Merged, so that what someone else has changed since stays changed.
  const travel = (from: States, to: States) => {
    const states: States = new Map();
    for (const [id, state] of to) {
      const now = stateOf(draft().entries.get(id) ?? state);
      states.set(id, merge(from.get(id) ?? now, state, now));
    }
    show(states);
    const visible = [...states].filter(([, state]) => !state.deleted).map(([id]) => id);
    if (visible[0] && !states.has(useRoute.getState().entry ?? 0)) openEntry(visible[0]);
  };
  return { undo: () => travel(after, before), redo: () => travel(before, after) };
}

function show(states: States): void {
  const [entries, bases] = [new Map(draft().entries), new Map(draft().bases)];
  for (const [id, state] of states) {
    const entry = entries.get(id);
    if (!entry) continue;
    if (!bases.has(id)) bases.set(id, entry);
    entries.set(id, { ...entry, ...state });
  }
  useDraft.setState({ entries, bases });
  const page = states.get(useRoute.getState().entry ?? 0)?.page;
  if (page && page !== useRoute.getState().page) useRoute.setState({ page });
  saveSoon();
}

/** End a hold: send what was typed after all, or take the hub's side where they clash. */
export function settle(id: number, keep: "mine" | "theirs"): void {
  const { holds, bases } = draft();
  const [hold, base] = [holds.get(id), bases.get(id)];
  useDraft.setState({ holds: withKey(holds, id, undefined) });
  if (keep === "theirs" && hold && base) {
    changeEntries([id], (entry) =>
      hold.clashes.reduce((all, at) => setAt(all, at, getAt(stateOf(base), at)), stateOf(entry)),
    );
  }
  saveSoon(0);
}

async function addEntries(body: Shapes["NewEntry"][]): Promise<Entry[]> {
  const added: Entry[] = [];
  await write(async () => {
    for (let at = 0; at < body.length; at += BATCH) {
      added.push(
        ...(await ask(api.POST("/api/v1/entries/", { body: body.slice(at, at + BATCH) }))),
      );
      receive(added);
    }
  });
  const states = (deleted: boolean): States =>
    new Map(added.map((entry) => [entry.id, { ...stateOf(entry), deleted }]));
  remember(stepBetween(states(true), states(false)));
  return added;
}

/** Add a blank entry to the page given, if its type belongs there, or else to one beside it. */
export const addEntry = (type: EntryType, near?: number): Promise<Entry> =>
  asOneStep(() => addAt(homeBeside(type.page_type, near), () => blankEntry(type)));

export function blankEntry(type: EntryType): Fields {
  const data: Fields = {
    ...type.blank,
    id: newKey(),
    name: freeName(type.title.toLowerCase().replaceAll(" ", "_")),
  };
  for (const [field, hints] of Object.entries(type.schema.properties as Record<string, Fields>)) {
    if (hints["x-widget"] === "uuid") data[field] = newUuid();
  }
  return data;
}

/** Add an entry to a page that runs on exactly these servers; null is all of them. */
export function addEntryFor(servers: string[] | null, data: Fields, near?: number): Promise<Entry> {
  const type = draft().types.get(blueprintOf(data))?.page_type ?? "static";
  return addAt({ ...homeBeside(type, near), servers }, () => data);
}

async function addAt(home: Home, make: () => Fields): Promise<Entry> {
  const page = pageFor(home) ?? (await addPage(newPageFor(home)));
  return (await addEntries([{ page: page.id, data: make() }]))[0] as Entry;
}

/** Add copies with ids of their own. Links among the originals become links among the copies. */
export function addCopies(originals: readonly Entry[], page: number): Promise<Entry[]> {
  const keys = new Map(originals.map((entry) => [keyOf(entry), newKey()]));
  return addEntries(
    originals.map((entry) => ({
      page,
      enabled: entry.enabled,
      data: {
        ...renamed(entry, keys),
        id: keys.get(keyOf(entry)),
        name: freeName(String(entry.data.name || "copy")),
      },
    })),
  );
}

function freeName(wanted: string): string {
  const taken = new Set(liveEntries().map((entry) => entry.data.name));
  let name = wanted;
  for (let n = 2; taken.has(name); n++) name = `${wanted.replace(/_\d+$/, "")}_${n}`;
  return name;
}

const randomBytes = (count: number) => [...crypto.getRandomValues(new Uint8Array(count))];

/** An id of the kind that Typewriter's panel makes. */
function newKey(): string {
  const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  return randomBytes(15)
    .map((byte) => letters[byte % letters.length])
    .join("");
}

/** `crypto.randomUUID` needs HTTPS, which a hub on a home network may not have. */
function newUuid(): string {
  const digits = randomBytes(31).map((byte) => (byte % 16).toString(16));
  return "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx".replace(/x/g, () => digits.pop() ?? "0");
}

type PageChange = Omit<Shapes["PageEdit"], "version">;

function patchPage(id: number, change: PageChange, version?: number): Promise<Page> {
  return write(() => {
    const body = { ...change, version: version ?? draft().pages.get(id)?.version ?? 0 };
    return ask(api.PATCH("/api/v1/pages/{id}/", { params: { path: { id } }, body }));
  });
}

export async function addPage(body: Shapes["NewPage"]): Promise<Page> {
  const page = await write(() => ask(api.POST("/api/v1/pages/", { body })));
  remember({
    undo: () => patchPage(page.id, { deleted: true }),
    redo: () => patchPage(page.id, { deleted: false }),
  });
  return page;
}

export async function changePage(page: Page, change: PageChange): Promise<void> {
  await patchPage(page.id, change, page.version);
  const before = Object.fromEntries(Object.entries(page).filter(([name]) => name in change));
  remember({ undo: () => patchPage(page.id, before), redo: () => patchPage(page.id, change) });
}
