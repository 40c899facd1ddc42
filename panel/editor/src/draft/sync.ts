/** Keeping this tab and the hub in step: autosave one way, other people's changes the other. */
import { api, ask, deadline, Refusal } from "../hub/client";
import { askCatalog, takeCatalog } from "./catalog";
import { same } from "./json";
import { pull, receive } from "./pulling";
import { hasEditsToSave, readAccount, saveAll } from "./saving";
import { findLeftovers, startStashing, takeLeftovers } from "./stash";
import { draft, may, useDraft } from "./store";

const PAUSE = 400;
const RETRY = 2000;

let timer: ReturnType<typeof setTimeout> | undefined;
let turn: Promise<unknown> = Promise.resolve();

/** Reads and saves take turns, so that each starts from what the last one learnt. */
function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const done = turn.then(job);
  turn = done.catch(() => {});
  return done;
}

export async function load(): Promise<void> {
  const [account, catalog] = await Promise.all([
    ask(api.GET("/api/v1/account/")),
    askCatalog(),
    pull(),
  ]);
  takeCatalog(catalog);
  useDraft.setState({ account });
  startStashing();
  if (await findLeftovers()) await recover().catch(noteTrouble);
  saveSoon();
}

/** Take over edits that closed tabs left unsaved. Resolves to whether there were any. */
async function recover(): Promise<boolean> {
  const arrivals = takeLeftovers();
  if (arrivals) await receive(arrivals);
  return Boolean(arrivals);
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
let recheck: ReturnType<typeof setTimeout> | undefined;
/** A check may wait for the solvers. */
const checkInTime = deadline(80_000);

const validate = unhurried(async () => {
  clearTimeout(recheck);
  recheck = undefined;
  const answer = await checkInTime((signal) => ask(api.GET("/api/v1/draft/problems/", { signal })));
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

const lookForLeftovers = unhurried(async () => {
  if (await findLeftovers()) saveSoon();
});

export const refresh = unhurried(async () => {
  await inTurn(pull);
  if (draft().trouble === "forbidden") await readAccount();
  if (may("edit") || !hasEditsToSave()) useDraft.setState({ trouble: null });
  // What arrived may have ended a clash, or given back the right to edit.
  if (timer === undefined && may("edit") && hasEditsToSave()) saveSoon();
  void validate();
  void lookForLeftovers();
});

const isDenial = (error: unknown) => error instanceof Refusal && [401, 403].includes(error.status);

async function noteTrouble(error: unknown): Promise<void> {
  if (!(error instanceof Refusal)) throw error;
  const trouble = isDenial(error)
    ? await readAccount().then(
        () => "forbidden" as const,
        (failure) => (isDenial(failure) ? "signed out" : "unreachable"),
      )
    : "unreachable";
  useDraft.setState({ trouble });
}

export function saveSoon(delay = PAUSE): void {
  clearTimeout(timer);
  timer = setTimeout(saveNow, delay);
}

/** Send every unsaved edit that is not held. Resolves to whether all is now saved. */
export async function saveNow(): Promise<boolean> {
  clearTimeout(timer);
  timer = undefined;
  try {
    await inTurn(async () => {
      do await saveAll(noteSave);
      while (await recover());
    });
  } catch (error) {
    await noteTrouble(error);
    if (may("edit") || draft().trouble !== "forbidden") saveSoon(RETRY);
  }
  return !draft().bases.size && !draft().rewordings.size;
}

/**
 * Make a write that cannot wait for autosave, after all that was typed before it. It may take long,
 * as an import does, so autosave does not wait for it.
 */
export async function write<T>(job: () => Promise<T>): Promise<T> {
  useDraft.setState({ writing: draft().writing + 1 });
  try {
    await saveNow();
    return await job();
  } finally {
    await refresh();
    useDraft.setState({ writing: draft().writing - 1 });
  }
}

const writeInTime = deadline();

/** Make a short write, which may put its answer in the store and is given up if none comes. */
export const writeInTurn = <T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> =>
  write(() => inTurn(() => writeInTime(job)));
