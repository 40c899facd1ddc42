/**
 * Sending unsaved edits. A save that had no answer is sent again as it was, before anything newer,
 * so there is never more than one in doubt. The hub takes a repeat of what it has as no change.
 */
import { api, ask, deadline, Refusal } from "../hub/client";
import { same } from "./json";
import { pull, receiveSaved } from "./pulling";
import { draft, may, useDraft } from "./store";
import { editOf, putEdits, putRewording } from "./unsaved";

/** The most entries that the API takes in one write. */
export const BATCH = 500;

const inTime = deadline();

/** Deletions go first, so that the hub can tell which links were removed with them. */
function entriesToSave(): number[] {
  const { bases, holds, entries } = draft();
  const rank = (id: number) => (entries.get(id)?.deleted ? 0 : 1);
  return [...bases.keys()].filter((id) => !holds.has(id)).sort((a, b) => rank(a) - rank(b));
}

const snippetsToSave = () =>
  [...draft().rewordings].flatMap(([key, edit]) => (edit.refusal ? [] : key));

export const hasEditsToSave = () => entriesToSave().length + snippetsToSave().length > 0;

/** Send every edit that is not held, and call `onSave` for each answer that stored some. */
export async function saveAll(onSave: () => void): Promise<void> {
  const [ids, keys] = [entriesToSave(), snippetsToSave()];
  for (let at = 0; at < ids.length; at += BATCH) {
    await saveEntries(ids.slice(at, at + BATCH), onSave);
  }
  for (const key of keys) await saveSnippet(key, onSave);
}

async function saveEntries(ids: number[], onSave: () => void): Promise<void> {
  const edits = ids
    .flatMap((id) => (draft().bases.has(id) && !draft().holds.has(id) && editOf(id)) || [])
    .map((edit) => ({ ...edit, sent: edit.sent ?? edit.mine }));
  if (!edits.length) return;
  putEdits(edits);
  const body = edits.map(({ base: { id, version }, sent }) => ({ id, version, ...sent }));
  try {
    const saved = await inTime((signal) => ask(api.PATCH("/api/v1/entries/", { body, signal })));
    onSave();
    receiveSaved(saved);
  } catch (error) {
    const { status, message } = await refusalIn(error);
    const isOvertaken = () => body.some(({ id, version }) => version !== editOf(id)?.base.version);
    await pull();
    // A hub that was restored from a backup has older versions, which no cursor brings.
    if (status === 409 && !isOvertaken()) await pull(true);
    if (isOvertaken()) return saveEntries(ids, onSave);
    if (body.length === 1) return refuse(body[0]?.id ?? 0, message, onSave);
    const half = Math.ceil(ids.length / 2);
    await saveEntries(ids.slice(0, half), onSave);
    return saveEntries(ids.slice(half), onSave);
  }
  if (edits.some(({ mine, sent }) => !same(mine, sent))) await saveEntries(ids, onSave);
}

/** Hold an entry, unless it has been changed since the save that was refused. */
async function refuse(id: number, refusal: string, onSave: () => void): Promise<void> {
  const edit = editOf(id);
  if (!edit) return;
  const hold = same(edit.mine, edit.sent) ? { refusal } : edit.hold;
  putEdits([{ ...edit, sent: undefined, hold }]);
  await saveEntries([id], onSave);
}

async function saveSnippet(key: string, onSave: () => void): Promise<void> {
  const edit = draft().rewordings.get(key);
  if (!edit || edit.refusal) return;
  const body = { key, was: edit.was, value: edit.sent ?? edit.value };
  const latest = () => draft().rewordings.get(key)?.value ?? body.value;
  putRewording(key, { ...edit, sent: body.value });
  try {
    const saved = await inTime((signal) => ask(api.PATCH("/api/v1/snippets/", { body, signal })));
    onSave();
    const snippets = draft().snippets.map((snippet) => (snippet.key === key ? saved : snippet));
    useDraft.setState({ snippets });
    putRewording(key, { was: saved.value, value: latest() });
  } catch (error) {
    const { message } = await refusalIn(error);
    await pull();
    if (draft().rewordings.get(key)?.sent !== undefined) {
      // What has been typed since may have mended it.
      const refusal = same(latest(), body.value) ? message : undefined;
      putRewording(key, { was: edit.was, value: latest(), refusal });
    }
  }
  if (!same(edit.value, body.value)) await saveSnippet(key, onSave);
}

/** The hub's "no" to this very edit. Any other failure is thrown, since trying again may help. */
async function refusalIn(error: unknown): Promise<Refusal> {
  if (!(error instanceof Refusal)) throw error;
  if (error.status === 403) await readAccount();
  const isFinal = error.status === 403 ? may("edit") : [400, 409, 413].includes(error.status);
  if (!isFinal) throw error;
  return error;
}

const accountInTime = deadline();

export async function readAccount(): Promise<void> {
  const account = await accountInTime((signal) => ask(api.GET("/api/v1/account/", { signal })));
  if (!same(account, draft().account)) useDraft.setState({ account });
}
