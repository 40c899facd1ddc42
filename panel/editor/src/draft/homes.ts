/** Which page a new entry goes on: one in the chapter, and on the servers, where it is wanted. */
import type { Shapes } from "../hub/client";
import { same } from "./json";
import { covers, ownChapter, partsOf } from "./limits";
import { linksOf, runsBeside } from "./references";
import { useRoute } from "./route";
import { fieldsOf, resolve } from "./schema";
import { draft, entriesOn, entryWithKey, livePages, type Page } from "./store";

/** The settings of a page to add to, and the page that work is under way on. */
export interface Home extends Pick<Page, "type" | "chapter" | "servers"> {
  here?: Page;
}

const NAMES = {
  manifest: "puzzles",
  sequence: "actions",
  static: "facts",
  cinematic: "cinematics",
};

/** A page of this type beside another, unless the account may not add to that one's chapter. */
export function homeBeside(type: Page["type"], near = 0): Home {
  const page = draft().pages.get(near);
  const here = page && !page.deleted && covers(page.chapter) ? page : undefined;
  return { type, chapter: here?.chapter ?? ownChapter(), servers: here?.servers ?? null, here };
}

/** Of the pages with these settings, the one that work is under way on, or that it links to most. */
export function pageFor({ type, chapter, servers, here }: Home): Page | undefined {
  if (type === "cinematic") return here?.type === type ? here : cinematicOfOpenEntry();
  const fitting = livePages().filter(
    (page) =>
      page.type === type &&
      (here ? same(partsOf(page.chapter), partsOf(chapter)) : covers(page.chapter)) &&
      same(page.servers?.toSorted(), servers?.toSorted()),
  );
  if (!here || fitting.length < 2) return fitting[0];
  const rank = (page: Page) => (page === here ? Infinity : (linksFrom(here).get(page.id) ?? 0));
  return fitting.reduce((best, page) => (rank(page) > rank(best) ? page : best));
}

/** A cinematic page plays as one scene, so a new entry must not stray into one that merely fits. */
function cinematicOfOpenEntry(): Page | undefined {
  const entry = draft().entries.get(useRoute.getState().entry ?? 0);
  if (!entry) return undefined;
  const keys = Object.entries(fieldsOf(entry))
    .filter(([, field]) => resolve(field)["x-widget"] === "page")
    .map(([name]) => entry.data[name]);
  return livePages().find(
    ({ id, key, type, chapter }) =>
      type === "cinematic" && keys.includes(key) && covers(chapter) && runsBeside(entry.page, id),
  );
}

export function newPageFor({ type, chapter, servers }: Home): Shapes["NewPage"] {
  const owner = partsOf(chapter).at(-1) ?? (servers?.length === 1 && servers[0]);
  const name = owner ? `${owner}_${NAMES[type]}`.slice(-200) : NAMES[type];
  return { name, type, chapter, servers };
}

/** Where a picker says that a new entry will go. Blank if that is the page itself. */
export function homeInWords(type: Page["type"], near?: number): string {
  const home = homeBeside(type, near);
  const page = pageFor(home);
  if (!page) return `Goes on a new page, ${newPageFor(home).name}.`;
  return page.id === near ? "" : `Goes on ${page.name}.`;
}

/** A picker asks once for each of hundreds of types. */
const linkCounts = new WeakMap<object, Map<number, number>>();

/** By page, how many links lead there from this one. */
function linksFrom({ id }: Page): Map<number, number> {
  const entries = entriesOn(id);
  let counts = linkCounts.get(entries);
  if (!counts) {
    const keys = entries.flatMap((entry) => linksOf(entry).references.map(({ key }) => key));
    const targets = Map.groupBy(keys, (key) => entryWithKey(key, id)?.page ?? 0);
    counts = new Map([...targets].map(([page, links]) => [page, links.length]));
    linkCounts.set(entries, counts);
  }
  return counts;
}
