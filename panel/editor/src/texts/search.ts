/** Which texts the Texts screen lists. */
import { create } from "zustand";
import { startsWith } from "../draft/json";
import { mayRewordOn, mayRewordSnippets } from "../draft/limits";
import { go } from "../draft/route";
import { draft, type Entry, liveEntries, nameOf, type Problem } from "../draft/store";
import { matcher, pathInWords, valueInWords, withoutTags } from "../draft/words";
import { type EntryText, textsOf } from "./entryTexts";

export interface Search {
  query: string;
  /** A page's number, `snippets`, or blank for all. */
  place: string;
}

/** An entry with the paths of its texts that match, or all if none are given; or a snippet. */
export type Hit = { entry: number; paths?: Set<string> } | { snippet: string };

export const useSearch = create<Search>(() => ({ query: "", place: "" }));

export function showTexts(page: number, entry?: Entry): void {
  useSearch.setState({ query: entry ? nameOf(entry) : "", place: String(page) });
  go({ screen: "texts" });
}

export const isAbout = (problem: Problem, { path }: EntryText) => startsWith(problem.path, path);

/** A word that a colour splits is found too. */
const withAndWithoutTags = (text: string) => `${text} ${withoutTags(text)}`;

/** Those with a problem come first, then those that the account may change. */
export function find({ query, place }: Search): Hit[] {
  const { pages, snippets, verdict } = draft();
  const matches = matcher(query);
  const problems = Map.groupBy(verdict?.problems ?? [], (each) => each.snippet ?? each.entry);
  const rank = (isFaulty: boolean, isOwn: boolean) => (isOwn ? 0 : 2) + (isFaulty ? 0 : 1);
  const ranked: [number, Hit][] = [];
  const entries = liveEntries().filter(({ page }) => !place || place === String(page));
  for (const entry of entries.sort((a, b) => a.page - b.page || a.position - b.position)) {
    const about = `${nameOf(entry)} ${pages.get(entry.page)?.name}`;
    const texts = textsOf(entry).filter(
      ({ path, text }) =>
        !query || matches(`${about} ${pathInWords(path)} ${withAndWithoutTags(text)}`),
    );
    if (!texts.length) continue;
    const isFaulty = texts.some((text) => problems.get(entry.id)?.some((p) => isAbout(p, text)));
    const paths = query ? new Set(texts.map(({ path }) => path.join("."))) : undefined;
    ranked.push([rank(isFaulty, mayRewordOn(entry.page)), { entry: entry.id, paths }]);
  }
  for (const { key, value } of !place || place === "snippets" ? snippets : []) {
    if (!matches(`${key} ${withAndWithoutTags(valueInWords(value))}`)) continue;
    ranked.push([rank(problems.has(key), mayRewordSnippets()), { snippet: key }]);
  }
  return ranked.sort(([a], [b]) => a - b).map(([, hit]) => hit);
}
