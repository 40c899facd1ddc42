/** Taking in what the hub has, with every unsaved edit kept on top of it. */
import { api, ask, deadline } from "../hub/client";
import { same } from "./json";
import { noteRespelling } from "./respellings";
import { fingerprint } from "./rows";
import { draft, type Entry, type EntryState, type Snippet, stateOf, useDraft } from "./store";
import { acknowledged, type Edit, editOf, putEdits, putRewording, rebased } from "./unsaved";

const inTime = deadline();
let cursor: number | undefined;

/** Fetch what has changed since the last pull, or everything. */
export async function pull(everything = false): Promise<void> {
  const query = { since: everything ? undefined : cursor };
  const fetchBoth = (signal?: AbortSignal) =>
    Promise.all([
      ask(api.GET("/api/v1/draft/", { params: { query }, signal })),
      ask(api.GET("/api/v1/snippets/", { signal })),
    ]);
  // The first is large, nothing waits behind it, and nothing would try it again.
  const [news, snippets] = await (cursor === undefined ? fetchBoth() : inTime(fetchBoth));
  const landed = await savesBehind(news.entries);
  cursor = news.cursor;
  if (!same(news.pages, [...draft().pages.values()])) {
    useDraft.setState({ pages: new Map(news.pages.map((page) => [page.id, page])) });
  }
  receiveSnippets(snippets);
  receiveSaved(landed);
  receiveOthers(news.entries);
}

/** Merge versions of entries that may hold this tab's unanswered saves. */
export async function receive(arrivals: readonly Entry[]): Promise<void> {
  receiveSaved(await savesBehind(arrivals));
  receiveOthers(arrivals);
}

/** Take entries as this tab's saves left them. */
export function receiveSaved(saved: readonly Entry[]): void {
  putEdits(
    saved.map((stored) => {
      const edit = editOf(stored.id) ?? unedited(stored);
      if (edit.sent) noteRespelling(stored.id, edit.sent, stateOf(stored));
      return acknowledged(edit, stored);
    }),
  );
}

function receiveOthers(arrivals: readonly Entry[]): void {
  putEdits(
    arrivals.flatMap((arrival) => {
      const edit = editOf(arrival.id);
      if (!edit) return unedited(arrival);
      return same(edit.base, arrival) ? [] : rebased(edit, arrival);
    }),
  );
}

const unedited = (base: Entry): Edit => ({ base, mine: stateOf(base) });

/** The unanswered saves that reached the hub. Such a save is the version after its base. */
async function savesBehind(arrivals: readonly Entry[]): Promise<Entry[]> {
  const landed: Entry[] = [];
  for (const arrival of arrivals) {
    const { base, sent } = editOf(arrival.id) ?? {};
    if (!base || !sent || arrival.version <= base.version) continue;
    const next = await versionOf(arrival, base.version + 1);
    if (next && withoutNulls(next) === withoutNulls(sent)) landed.push(next);
  }
  return landed;
}

async function versionOf(entry: Entry, version: number): Promise<Entry | undefined> {
  if (entry.version === version) return entry;
  const params = { path: { id: entry.id }, query: { before: version + 1 } };
  const [revision] = await inTime((signal) =>
    ask(api.GET("/api/v1/entries/{id}/history/", { params, signal })),
  );
  return revision && { ...entry, ...stateOf(revision), version };
}

/** The hub leaves out a null that Typewriter would fail on. */
const withoutNulls = (state: EntryState) =>
  fingerprint(JSON.parse(JSON.stringify(stateOf(state)), (_, value) => value ?? undefined));

function receiveSnippets(snippets: readonly Snippet[]): void {
  if (!same(snippets, draft().snippets)) useDraft.setState({ snippets });
  for (const [key, edit] of draft().rewordings) {
    const was = snippets.find((snippet) => snippet.key === key)?.value;
    if (same(was, edit.sent ?? edit.value)) putRewording(key, { was, value: edit.value });
  }
}
