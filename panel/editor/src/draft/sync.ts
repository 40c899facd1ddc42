/** Keeping this tab and the hub in step: autosave one way, other people's changes the other. */
import { api, ask, Refusal } from "../hub/client";
import { merge, type Path, same } from "./json";
import { restoreUnsaved } from "./stash";
import { draft, type Entry, type EntryState, stateOf, useDraft, withKey } from "./store";

const PAUSE = 400;
const RETRY = 2000;
/** The most entries that the API takes in one write. */
export const BATCH = 500;

let cursor: number | undefined;
let timer: number | undefined;
let turn: Promise<unknown> = Promise.resolve();
/** Saves whose answer never came, so that one is not later taken for someone else's. */
const unanswered = new Map<number, EntryState[]>();

/** Reads and writes take turns, so that each starts from what the last one learnt. */
function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const done = turn.then(job);
  turn = done.catch(() => {});
  return done;
}

export async function load(): Promise<void> {
  const [account, catalog] = await Promise.all([
    ask(api.GET("/api/v1/account/")),
    ask(api.GET("/api/v1/entry-types/")),
    pull(),
  ]);
  const types = new Map(catalog.types.map((type) => [type.blueprint, type]));
  useDraft.setState({ account, types, definitions: catalog.definitions });
  receive(restoreUnsaved());
  saveSoon();
}

/** Take in what the hub has, keeping every unsaved edit on top of it. */
export function receive(arrivals: readonly Entry[]): void {
  if (!arrivals.length) return;
  const entries = new Map(draft().entries);
  const bases = new Map(draft().bases);
  const holds = new Map(draft().holds);
  for (const theirs of arrivals) {
    const { id } = theirs;
    const [shown, base] = [entries.get(id), bases.get(id)];
    if (shown && theirs.version <= (base ?? shown).version) continue;
    if (!shown || !base) {
      entries.set(id, theirs);
      continue;
    }
    const isMine = unanswered.get(id)?.some((sent) => same(sent, stateOf(theirs)));
    unanswered.delete(id);
    const clashes: Path[] = [...(holds.get(id)?.clashes ?? [])];
    let merged = merge(stateOf(isMine ? theirs : base), stateOf(shown), stateOf(theirs), clashes);
    if (merged.deleted && !shown.deleted) {
      // What is being typed must not vanish into the bin.
      merged = { ...merged, deleted: false };
      clashes.push(["deleted"]);
    }
    entries.set(id, { ...theirs, ...merged });
    if (same(merged, stateOf(theirs))) {
      bases.delete(id);
      holds.delete(id);
    } else {
      bases.set(id, theirs);
      if (clashes.length) holds.set(id, { clashes });
    }
  }
  useDraft.setState({ entries, bases, holds });
}

async function pull(): Promise<void> {
  const [news, snippets] = await Promise.all([
    ask(api.GET("/api/v1/draft/", { params: { query: { since: cursor } } })),
    ask(api.GET("/api/v1/snippets/")),
  ]);
  cursor = news.cursor;
  if (!same(news.pages, [...draft().pages.values()])) {
    useDraft.setState({ pages: new Map(news.pages.map((page) => [page.id, page])) });
  }
  if (!same(snippets, draft().snippets)) useDraft.setState({ snippets });
  receive(news.entries);
}

/** Runs a job, and once more afterwards however often it was asked for meanwhile. */
function unhurried(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve();
  let waiting: Promise<void> | undefined;
  return () => {
    waiting ??= running.then(() => {
      waiting = undefined;
      running = job().catch(noteTrouble);
      return running;
    });
    return waiting;
  };
}

/** Set from a save until the draft is next checked. */
let recheck: number | undefined;

const validate = unhurried(async () => {
  clearTimeout(recheck);
  recheck = undefined;
  const answer = await ask(api.GET("/api/v1/draft/problems/"));
  const verdict = { ...answer, is_live: answer.is_live && recheck === undefined };
  if (!same(verdict, draft().verdict)) useDraft.setState({ verdict });
});

/** The socket reports a save, which starts a check; the timer is for one that changed nothing. */
function noteSave(): void {
  const { verdict } = draft();
  useDraft.setState({ trouble: null, verdict: verdict && { ...verdict, is_live: false } });
  clearTimeout(recheck);
  recheck = setTimeout(validate, RETRY);
}

export const refresh = unhurried(async () => {
  await inTurn(pull);
  const stuck = draft().trouble === "forbidden" && draft().bases.size > 0;
  if (!stuck) useDraft.setState({ trouble: null });
  void validate();
});

async function noteTrouble(error: unknown): Promise<void> {
  if (!(error instanceof Refusal)) throw error;
  if (error.status === 401 || error.status === 403) {
    const account = await ask(api.GET("/api/v1/account/")).catch(() => null);
    useDraft.setState(account ? { trouble: "forbidden", account } : { trouble: "signed out" });
  } else {
    useDraft.setState({ trouble: "unreachable" });
  }
}

export function saveSoon(delay = PAUSE): void {
  clearTimeout(timer);
  timer = setTimeout(saveNow, delay);
}

/** Send every unsaved edit that is not held. Resolves to whether all is now saved. */
export async function saveNow(): Promise<boolean> {
  clearTimeout(timer);
  try {
    await inTurn(async () => {
      const ids = [...draft().bases.keys()].filter((id) => !draft().holds.has(id));
      const keys = [...draft().rewordings].flatMap(([key, edit]) => (edit.refusal ? [] : key));
      for (let at = 0; at < ids.length; at += BATCH) await saveEntries(ids.slice(at, at + BATCH));
      for (const key of keys) await saveSnippet(key);
    });
  } catch (error) {
    saveSoon(RETRY);
    await noteTrouble(error);
  }
  return !draft().bases.size && !draft().rewordings.size;
}

async function saveEntries(ids: number[]): Promise<void> {
  const body = ids.flatMap((id) => {
    const [shown, base] = [draft().entries.get(id), draft().bases.get(id)];
    if (!shown || !base || draft().holds.has(id)) return [];
    unanswered.set(id, [...(unanswered.get(id) ?? []).slice(-20), stateOf(shown)]);
    return { id, version: base.version, ...stateOf(shown) };
  });
  try {
    const saved = await ask(api.PATCH("/api/v1/entries/", { body }));
    noteSave();
    receive(saved);
    const bases = new Map(draft().bases);
    // An edit that was taken back before it was sent makes no new version.
    for (const entry of saved) {
      const shown = draft().entries.get(entry.id);
      if (shown && same(stateOf(shown), stateOf(entry))) bases.delete(entry.id);
    }
    useDraft.setState({ bases });
  } catch (error) {
    if (!(error instanceof Refusal) || ![400, 409, 413].includes(error.status)) throw error;
    await pull();
    const [id] = ids;
    if (body.some((edit) => edit.version !== draft().bases.get(edit.id)?.version)) {
      await saveEntries(ids);
    } else if (ids.length > 1) {
      for (const one of ids) await saveEntries([one]);
    } else if (id !== undefined) {
      const hold = { clashes: [[]], refusal: error.message };
      useDraft.setState({ holds: withKey(draft().holds, id, hold) });
    }
  }
}

async function saveSnippet(key: string): Promise<void> {
  const sent = draft().rewordings.get(key);
  if (!sent) return;
  try {
    const saved = await ask(api.PATCH("/api/v1/snippets/", { body: { key, ...sent } }));
    noteSave();
    const { rewordings, snippets } = draft();
    const value = rewordings.get(key)?.value ?? saved.value;
    const left = same(value, saved.value) ? undefined : { was: saved.value, value };
    useDraft.setState({
      snippets: snippets.map((snippet) => (snippet.key === key ? saved : snippet)),
      rewordings: withKey(rewordings, key, left),
    });
  } catch (error) {
    if (!(error instanceof Refusal) || ![400, 409].includes(error.status)) throw error;
    await pull();
    const held = { ...(draft().rewordings.get(key) ?? sent), refusal: error.message };
    useDraft.setState({ rewordings: withKey(draft().rewordings, key, held) });
  }
}

/** Make a write that cannot wait for autosave, after all that was typed before it. */
export async function write<T>(job: () => Promise<T>): Promise<T> {
  useDraft.setState({ writing: draft().writing + 1 });
  try {
    await saveNow();
    return await inTurn(job);
  } finally {
    await refresh();
    useDraft.setState({ writing: draft().writing - 1 });
  }
}
