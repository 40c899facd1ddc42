/** Filling the store directly, for code that only reads it. */
import type { Fields } from "../../src/draft/json";
import type { Schema } from "../../src/draft/schema";
import { type EntryType, type Page, useDraft } from "../../src/draft/store";

type Given = Partial<Page> & { name: string; entries?: Fields[] };

/** Pages and entries are numbered from 1, in the order given. `fields` are those of the type `t`. */
export function setDraft(given: Given[], fields: Record<string, Schema> = {}): void {
  const blank = { version: 1, deleted: false };
  const pages = given.map(({ entries: _, ...page }, index): Page => {
    const settings = { key: `key${index + 1}`, chapter: "", priority: 0, servers: null };
    return { ...blank, ...settings, id: index + 1, type: "sequence", ...page };
  });
  const entries = given
    .flatMap(({ entries = [] }, index) => entries.map((data) => ({ page: index + 1, data })))
    .map((entry, index) => ({ ...blank, ...entry, id: index + 1, position: index, enabled: true }));
  const type = { blueprint: "t", schema: { properties: fields } as Fields } as EntryType;
  useDraft.setState({
    ...useDraft.getInitialState(),
    pages: new Map(pages.map((page) => [page.id, page])),
    entries: new Map(entries.map((entry) => [entry.id, entry])),
    types: new Map([["t", type]]),
  });
}
