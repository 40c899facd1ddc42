/** Every change that this tab makes to the draft. Each can be undone. */
import { api, ask, Refusal, type Shapes } from "../hub/client";
import { EntryStep } from "./entrySteps";
import { type Home, homeBeside, newPageFor, pageFor } from "./homes";
import { newKey } from "./ids";
import { asFields, type Fields, same } from "./json";
import type { Side } from "./merge";
import { type PageChange, pageStep, patchPage, putPage } from "./pageSteps";
import { pull, receiveSaved } from "./pulling";
import { renamed } from "./references";
import { BATCH } from "./saving";
import { withUuids } from "./schema";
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
} from "./store";
import { saveSoon, writeInTurn } from "./sync";
import { asOneStep, forget, isLatest, remember, type Step } from "./undo";
import { editOf, holdFor, putEdits } from "./unsaved";

/** A pause this long, in milliseconds, ends a gesture. */
const GESTURE = 1500;
/** A symbol stands for one that ends by itself, such as a drag, however long it pauses. */
export type Gesture = string | symbol;
let last: { step: EntryStep; gesture: Gesture; at: number } | undefined;
let enclosing: symbol | undefined;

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
  named: Gesture = "",
): void {
  const states = new Map<number, EntryState>();
  for (const entry of ids.flatMap((id) => draft().entries.get(id) ?? [])) {
    const next = { ...stateOf(entry), ...change(entry) };
    if (!same(next, stateOf(entry))) states.set(entry.id, next);
  }
  if (!states.size || !may("edit")) return;
  const gesture = enclosing ?? named;
  const step = stepOf(gesture) ?? new EntryStep();
  if (!isLatest(step)) remember(step);
  if (step.apply(states).isEmpty()) forget(step);
  last = { step, gesture, at: Date.now() };
}

/** The step of a gesture that is still going on. */
function stepOf(gesture: Gesture): EntryStep | undefined {
  if (!gesture || last?.gesture !== gesture || !isLatest(last.step)) return undefined;
  return typeof gesture === "symbol" || Date.now() - last.at < GESTURE ? last.step : undefined;
}

/** Count whatever a job changes as part of a gesture. */
export function during(gesture: symbol, job: () => void): void {
  enclosing = gesture;
  try {
    job();
  } finally {
    enclosing = undefined;
  }
}

/** Take back a gesture that is still going on, as if it had never begun. */
export function abandon(gesture: symbol): void {
  const step = stepOf(gesture);
  if (!step) return;
  forget(step);
  step.reverse();
}

/** End a hold: send what was typed after all, or take the hub's side where they clash. */
export function settle(id: number, keep: Side): void {
  const edit = editOf(id);
  if (!edit?.hold) return;
  const theirs = edit.hold.theirs ?? stateOf(edit.base);
  putEdits([{ ...edit, hold: undefined }]);
  if (keep === "theirs") {
    const step = new EntryStep().apply(new Map([[id, theirs]]));
    remember(edit.hold.theirs ? givingWay(id, step) : step);
  } else if (edit.hold.theirs) {
    // Undo must bring their side back, and not the value from before both.
    const step = new EntryStep();
    step.note(id, theirs, edit.mine);
    remember(step);
  }
  saveSoon(0);
}

/** Undoing "Take theirs" brings the clash back, rather than saving over their side. */
function givingWay(id: number, step: Step, reopens = true): Step {
  return {
    async reverse() {
      const before = editOf(id);
      const { step: made, isPartial } = await step.reverse();
      const edit = editOf(id);
      if (made && reopens && before && edit) {
        putEdits([{ ...edit, hold: holdFor(edit.mine, before.hold?.theirs ?? before.mine) }]);
      }
      return { step: made && givingWay(id, made, !reopens), isPartial };
    },
  };
}

/** They are made only when it is their turn, so that they see the names of those added before. */
async function addEntries(make: () => Shapes["NewEntry"][]): Promise<Entry[]> {
  const [added, step]: [Entry[], EntryStep] = [[], new EntryStep()];
  try {
    await writeInTurn(async (signal) => {
      const all = make();
      for (let at = 0; at < all.length; at += BATCH) {
        for (const entry of await postEntries(all.slice(at, at + BATCH), signal)) {
          step.note(entry.id, { ...stateOf(entry), deleted: true }, stateOf(entry));
          added.push(entry);
        }
      }
    });
  } finally {
    if (added.length) remember(step);
  }
  return added;
}

async function postEntries(body: Shapes["NewEntry"][], signal: AbortSignal): Promise<Entry[]> {
  const known = draft().entries;
  try {
    const added = await ask(api.POST("/api/v1/entries/", { body, signal }));
    receiveSaved(added);
    return added;
  } catch (error) {
    if (!(error instanceof Refusal) || (error.status > 0 && error.status < 500)) throw error;
    // Perhaps only the answer was lost, and a second try would add them twice.
    await pull();
    const news = [...draft().entries.values()].filter(({ id }) => !known.has(id));
    const added = body.flatMap(({ data }) => news.find((row) => keyOf(row) === data.id) ?? []);
    if (added.length < body.length) throw error;
    return added;
  }
}

/** Add a blank entry to the page given, if its type belongs there, or else to one beside it. */
export const addEntry = (type: EntryType, near?: number): Promise<Entry> =>
  asOneStep(() => addAt(homeBeside(type.page_type, near), () => blankEntry(type)));

export const blankEntry = (type: EntryType): Fields => ({
  ...asFields(withUuids(type.blank, type.schema)),
  id: newKey(),
  name: freeName(type.title.toLowerCase().replaceAll(" ", "_")),
});

/** Add an entry to a page that runs on exactly these servers; null is all of them. */
export function addEntryFor(servers: string[] | null, data: Fields, near?: number): Promise<Entry> {
  const type = draft().types.get(blueprintOf(data))?.page_type ?? "static";
  return addAt({ ...homeBeside(type, near), servers }, () => data);
}

async function addAt(home: Home, make: () => Fields): Promise<Entry> {
  const page = pageFor(home) ?? (await addPage(newPageFor(home)));
  return (await addEntries(() => [{ page: page.id, data: make() }]))[0] as Entry;
}

/** Add copies with ids of their own. Links among the originals become links among the copies. */
export function addCopies(originals: readonly Entry[], page: number): Promise<Entry[]> {
  const keys = new Map(originals.map((entry) => [keyOf(entry), newKey()]));
  return addEntries(() => {
    const taken = takenNames();
    return originals.map((entry) => ({
      page,
      enabled: entry.enabled,
      data: {
        ...renamed(entry, keys),
        id: keys.get(keyOf(entry)),
        name: freeName(String(entry.data.name || "copy"), taken),
      },
    }));
  });
}

const takenNames = () => new Set(liveEntries().map((entry) => entry.data.name));

/** The name that it gives is taken from then on. */
function freeName(wanted: string, taken = takenNames()): string {
  let name = wanted;
  for (let n = 2; taken.has(name); n++) name = `${wanted.replace(/_\d+$/, "")}_${n}`;
  taken.add(name);
  return name;
}

export function addPage(body: Shapes["NewPage"]): Promise<Page> {
  return writeInTurn(async (signal) => {
    const page = putPage(await ask(api.POST("/api/v1/pages/", { body, signal })));
    remember(pageStep(page, { deleted: true }));
    return page;
  });
}

export async function changePage(page: Page, change: PageChange): Promise<void> {
  remember(await writeInTurn((signal) => patchPage(page, change, signal)));
}
