/** What an editor who is held to chapters or to texts may change. The hub enforces the same. */
import { draft, may } from "./store";

const limits = () => draft().account.limits;

export const partsOf = (chapter: string) => chapter.split(".").flatMap((part) => part.trim() || []);

/** Whether a page in this chapter is one of the account's own. */
export function covers(chapter: string): boolean {
  const [parts, chapters] = [partsOf(chapter), limits()?.chapters ?? []];
  const isAbove = (own: string) => partsOf(own).every((part, index) => part === parts[index]);
  return !chapters.length || chapters.some(isAbove);
}

/** Where a new page goes if nothing else decides. */
export const ownChapter = () => limits()?.chapters[0] ?? "";

/** For what reaches beyond any chapter, such as an import or a painted wall. */
export const mayEditAll = () => may("edit") && !limits();
/** Whether it may change more than texts, at least somewhere. */
export const mayBuild = () => may("edit") && !limits()?.texts_only;
export const mayRewordSnippets = () => may("edit") && !limits()?.chapters.length;
export const mayRewordOn = (page: number) =>
  may("edit") && covers(draft().pages.get(page)?.chapter ?? "");
export const mayBuildOn = (page: number) => mayBuild() && mayRewordOn(page);
