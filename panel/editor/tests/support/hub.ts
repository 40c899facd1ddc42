/** A stand-in for the draft's API. It follows panel/api and puzzles/content/actions. */
import { type Fields, isFields, same } from "../../src/draft/json";
import type { Entry, EntryState, Page } from "../../src/draft/store";
import type { Shapes } from "../../src/hub/client";

export const SNIPPET = "content.puzzle.solved";

class Refused extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

const stateOf = ({ page, data, enabled, deleted }: EntryState) => ({
  page,
  data,
  enabled,
  deleted,
});

export class Hub {
  readonly pages = new Map<number, Page>();
  readonly entries = new Map<number, Entry>();
  readonly revisions: (Entry & { author: string })[] = [];
  snippet: unknown = "Solved";
  /** The accounts that have lost the power to edit. */
  readonly viewers = new Set<string>();
  /** By page, the reason that a write to its entries gets a 403 with. */
  readonly barred = new Map<number, string>();
  /** What the editor's socket reports. */
  onWrite = () => {};

  constructor(...entries: Fields[]) {
    for (const name of ["first", "second"]) this.addPage({ name, type: "manifest" });
    this.add(
      entries.map((data) => ({ page: 1, data })),
      "test",
    );
  }

  data = (id = 1) => this.entries.get(id)?.data ?? {};

  answer(user: string, method: string, url: URL, body: unknown): Response {
    try {
      if (method !== "GET" && this.viewers.has(user)) throw new Refused(403, "You may not edit.");
      // Only half of a character is written as an escape.
      if (/\\ud[89a-f]/.test(JSON.stringify(body ?? ""))) throw new Refused(400, "Half an emoji.");
      const answer = this.route(user, method, url, body as never);
      return Response.json(answer, { status: method === "POST" ? 201 : 200 });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      return Response.json({ detail: error.message }, { status: error.status });
    }
  }

  private route(user: string, method: string, url: URL, body: never): unknown {
    const path = url.pathname.replace("/api/v1/", "");
    const id = Number(/\d+/.exec(path));
    const query = (name: string) => Number(url.searchParams.get(name));
    switch (`${method} ${path.replace(/\d+/, "N")}`) {
      case "GET account/":
        return {
          name: user,
          role: "editor",
          limits: null,
          powers: this.viewers.has(user) ? [] : ["edit"],
        };
      case "GET entry-types/":
        return { types: [], older_types: [], definitions: {}, values: [], variable_fields: {} };
      case "GET draft/problems/":
        return { problems: [], is_live: false, release: 0 };
      case "GET draft/": {
        const saved = new Set(this.revisions.slice(query("since")).map((row) => row.id));
        const entries = [...this.entries.values()].filter((entry) => saved.has(entry.id));
        return { cursor: this.revisions.length, pages: [...this.pages.values()], entries };
      }
      case "GET entries/N/history/":
        return this.revisions
          .filter((row) => row.id === id && row.version < query("before"))
          .map(({ version, author, ...row }) => ({ version, author, ...stateOf(row) }))
          .reverse();
      case "GET entries/N/lost-links/":
        return this.lostLinks(id);
      case "POST entries/":
        return this.add(body, user);
      case "PATCH entries/":
        return this.edit(body, user);
      case "POST pages/":
        return this.addPage(body);
      case "PATCH pages/N/":
        return this.editPage(id, body);
      case "GET snippets/":
        return [this.wording()];
      case "PATCH snippets/":
        return this.reword(body);
      default:
        throw new Error(`The stand-in has no ${method} ${path}`);
    }
  }

  private add(additions: Shapes["NewEntry"][], author: string): Entry[] {
    for (const { page } of additions) this.requirePage(page);
    return additions.map(({ page, data, enabled = true }) => {
      const row = { id: this.entries.size + 1, version: 0, position: this.lastOn(page) };
      return this.store(
        { ...row, page, data: withoutNulls(data), enabled, deleted: false },
        author,
      );
    });
  }

  /** All or none. An edit that changes nothing passes whatever its version, and makes none. */
  edit(edits: Shapes["EntryEdit"][], author: string): Entry[] {
    const changed = edits.flatMap(({ version, ...edit }) => {
      const entry = this.entries.get(edit.id) as Entry;
      const reason = this.barred.get(entry.page);
      if (reason) throw new Refused(403, reason);
      const next = { ...entry, ...edit, data: withoutNulls(edit.data ?? entry.data) };
      if (same(next, entry)) return [];
      if (version !== entry.version) throw new Refused(409, "Someone changed it first.");
      if (next.page === entry.page) return next;
      this.requirePage(next.page);
      const former = this.revisions.findLast(
        ({ id, page }) => id === next.id && page === next.page,
      );
      return { ...next, position: former?.position ?? this.lastOn(next.page) };
    });
    for (const entry of changed) this.store(entry, author);
    return edits.map(({ id }) => this.entries.get(id) as Entry);
  }

  private store(entry: Entry, author: string): Entry {
    const stored = { ...entry, version: entry.version + 1 };
    this.entries.set(entry.id, stored);
    this.revisions.push({ ...stored, author });
    this.onWrite();
    return stored;
  }

  private lastOn(page: number): number {
    const there = [...this.entries.values()].filter((entry) => entry.page === page);
    return Math.max(-1, ...there.map(({ position }) => position)) + 1;
  }

  private requirePage(id: number): void {
    if (this.pages.get(id)?.deleted !== false) throw new Refused(400, `There is no page ${id}.`);
  }

  private lostLinks(id: number) {
    const at = this.revisions.findLastIndex((row) => row.id === id);
    const mentions = ({ data }: Entry) =>
      JSON.stringify(data).split(`"${this.data(id).id}"`).length;
    return this.revisions.slice(at + 1).flatMap((save) => {
      const old = this.revisions.find(
        (row) => row.id === save.id && row.version === save.version - 1,
      );
      const isLost = old && mentions(old) > mentions(save);
      return isLost && save.author === this.revisions[at]?.author
        ? { entry: old.id, data: old.data }
        : [];
    });
  }

  private addPage(fields: Shapes["NewPage"]): Page {
    const id = this.pages.size + 1;
    const blank = { id, key: `page${id}`, version: 0, chapter: "", priority: 0, servers: null };
    return this.storePage({ ...blank, deleted: false, ...fields });
  }

  private editPage(id: number, { version, holding, ...fields }: Shapes["PageEdit"]): Page {
    const page = this.pages.get(id) as Page;
    if (same({ ...page, ...fields }, page)) return page;
    const held = [...this.entries.values()].filter((row) => row.page === id && !row.deleted);
    if (version !== page.version) throw new Refused(409, "Someone changed the page first.");
    if (holding && held.some((row) => !holding.includes(row.id))) {
      throw new Refused(409, "Someone has put an entry on the page.");
    }
    return this.storePage({ ...page, ...fields });
  }

  private storePage(page: Page): Page {
    const stored = { ...page, version: page.version + 1 };
    this.pages.set(page.id, stored);
    this.onWrite();
    return stored;
  }

  private wording = () => ({ key: SNIPPET, value: this.snippet, default: "Solved" });

  /** A snippet has no version: an edit names the text that it was made on. */
  private reword({ was, value }: Shapes["SnippetEdit"]) {
    if (value !== this.snippet) {
      if (was !== this.snippet) throw new Refused(409, "Someone changed the snippet first.");
      this.snippet = value;
      this.onWrite();
    }
    return this.wording();
  }
}

/** As `as_typewriter_reads` does: what is stored is not always what was sent. */
export function withoutNulls<T>(value: T): T {
  if (Array.isArray(value)) return value.map(withoutNulls) as T;
  if (!isFields(value)) return value;
  const kept = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(kept.map(([name, item]) => [name, withoutNulls(item)])) as T;
}
