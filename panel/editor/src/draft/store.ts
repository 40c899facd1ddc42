/** The draft as this tab shows it: what the hub has, with what is not saved yet on top. */
import { create } from "zustand";
import type { Shapes } from "../hub/client";
import { asText, type Fields } from "./json";

export type Entry = Shapes["Entry"];
export type Page = Shapes["Page"];
export type Problem = Shapes["Problem"];
export type EntryType = Shapes["EntryType"];
export type Snippet = Shapes["Snippet"];
export type Power = Shapes["Account"]["powers"][number];
/** The parts of an entry that an edit can change. */
export type EntryState = Pick<Entry, "page" | "data" | "enabled" | "deleted">;

/** Why an edit is not being sent, until its author decides. */
export interface Hold {
  /** The entry with someone else's values, wherever they and this tab changed the same thing. */
  theirs?: EntryState;
  /** Instead, the hub's reason for refusing it. */
  refusal?: string;
}

/** An unsaved change to a snippet. */
export interface Rewording {
  /** The value that it was typed over. */
  was: unknown;
  value: unknown;
  /** The value in a save that has had no answer. */
  sent?: unknown;
  refusal?: string;
}

export interface Colleague {
  name: string;
  page: number | null;
  entry: number | null;
  seen: number;
}

export interface Draft {
  account: Shapes["Account"];
  types: ReadonlyMap<string, EntryType>;
  /** Types as the servers with other versions of their extensions have them, the newest first. */
  olderTypes: ReadonlyMap<string, EntryType[]>;
  definitions: Fields;
  catalog: Omit<Shapes["Catalog"], "types" | "older_types" | "definitions">;
  /** Deleted ones too. */
  pages: ReadonlyMap<number, Page>;
  /** Deleted ones too. */
  entries: ReadonlyMap<number, Entry>;
  /** For each entry with unsaved edits, the hub's version that they were made on. */
  bases: ReadonlyMap<number, Entry>;
  holds: ReadonlyMap<number, Hold>;
  /** What was sent in saves that have had no answer. The hub may or may not have them. */
  unanswered: ReadonlyMap<number, EntryState>;
  rewordings: ReadonlyMap<string, Rewording>;
  snippets: readonly Snippet[];
  /** How many writes other than autosave are under way. */
  writing: number;
  trouble: "unreachable" | "signed out" | "forbidden" | null;
  verdict: Shapes["Verdict"] | null;
  colleagues: ReadonlyMap<string, Colleague>;
  /** Grows whenever the hub may have new blocks, so that what shows them can ask again. */
  blocksHeard: number;
}

export const useDraft = create<Draft>(() => ({
  account: { name: "", role: "", powers: [], limits: null },
  types: new Map(),
  olderTypes: new Map(),
  definitions: {},
  catalog: { values: [], variable_fields: {}, global_keys: [], extensions: "" },
  pages: new Map(),
  entries: new Map(),
  bases: new Map(),
  holds: new Map(),
  unanswered: new Map(),
  rewordings: new Map(),
  snippets: [],
  writing: 0,
  trouble: null,
  verdict: null,
  colleagues: new Map(),
  blocksHeard: 0,
}));

export const draft = useDraft.getState;

/** An editor with limits may edit too. `limits.ts` says what. */
export const may = (power: Power) =>
  draft().account.powers.includes(power) || (power === "edit" && !!draft().account.limits);
export const keyOf = (entry: Entry) => asText(entry.data.id);
export const blueprintOf = (data: Fields) => asText(data.blueprintId || data.type);
/** Undefined for the entry of an extension that the hub has not read. */
export const typeOf = (entry: Entry) => typeOn(entry.page, blueprintOf(entry.data));
export const nameOf = (entry: Entry) => asText(entry.data.name) || keyOf(entry);
export const stateOf = ({ page, data, enabled, deleted }: EntryState): EntryState => ({
  page,
  data,
  enabled,
  deleted,
});

/** The newest version of a type that any of a page's servers has, or else the newest of all. */
export function typeOn(page: number, blueprint: string): EntryType | undefined {
  const [newest, older] = [draft().types.get(blueprint), draft().olderTypes.get(blueprint)];
  const servers = older && draft().pages.get(page)?.servers;
  if (!newest || !servers) return newest;
  const isThere = (type: EntryType) => servers.some((name) => type.servers?.includes(name) ?? true);
  return [newest, ...older].find(isThere) ?? newest;
}

export const isLive = (entry: Entry) => !entry.deleted && !draft().pages.get(entry.page)?.deleted;
export const liveEntries = () => [...draft().entries.values()].filter(isLive);
export const livePages = () => [...draft().pages.values()].filter((page) => !page.deleted);

let listed: { entries: unknown; page: number; found: Entry[] } | undefined;

export function entriesOn(page: number): Entry[] {
  const { entries } = draft();
  if (listed?.entries !== entries || listed.page !== page) {
    const found = [...entries.values()]
      .filter((entry) => entry.page === page && !entry.deleted)
      .sort((a, b) => a.position - b.position || a.id - b.id);
    listed = { entries, page, found };
  }
  return listed.found;
}

let index: { entries: unknown; pages: unknown; byKey: Map<string, Entry[]> } | undefined;

/** The entry with one of Typewriter's ids. Servers' pages may share ids, so `page` is preferred. */
export function entryWithKey(key: string, page?: number): Entry | undefined {
  const { entries, pages } = draft();
  if (index?.entries !== entries || index.pages !== pages) {
    index = { entries, pages, byKey: Map.groupBy(liveEntries(), keyOf) };
  }
  const found = index.byKey.get(key) ?? [];
  if (found.length < 2 || page === undefined) return found[0];
  const servers = pages.get(page)?.servers;
  const runsBeside = (entry: Entry) =>
    pages.get(entry.page)?.servers?.some((name) => servers?.includes(name));
  return found.find((entry) => entry.page === page) ?? found.find(runsBeside) ?? found[0];
}

/** A copy of a map with one key set, or removed if the value is undefined. */
export function withKey<K, V>(map: ReadonlyMap<K, V>, key: K, value: V | undefined): Map<K, V> {
  const copy = new Map(map);
  if (value === undefined) copy.delete(key);
  else copy.set(key, value);
  return copy;
}
