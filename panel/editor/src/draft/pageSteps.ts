/** Changes to pages as steps that can be undone. */
import { api, ask, type Shapes } from "../hub/client";
import { type Fields, same } from "./json";
import { pull } from "./pulling";
import { draft, entriesOn, type Page, stateOf, useDraft, withKey } from "./store";
import { writeInTurn } from "./sync";
import type { Step } from "./undo";

export type PageChange = Omit<Shapes["PageEdit"], "version" | "holding">;

export function putPage(page: Page): Page {
  useDraft.setState({ pages: withKey(draft().pages, page.id, page) });
  return page;
}

/** Change a page as it was seen, and give the step that takes that back. */
export async function patchPage(
  page: Page,
  change: Omit<Shapes["PageEdit"], "version">,
  signal: AbortSignal,
): Promise<Step> {
  const [params, body] = [{ path: { id: page.id } }, { ...change, version: page.version }];
  const saved = await ask(api.PATCH("/api/v1/pages/{id}/", { params, body, signal }));
  const before = Object.entries(page).filter(([name]) => name in change);
  return pageStep(putPage(saved), Object.fromEntries(before));
}

/** A page's settings and entries, to tell whether anyone has worked on it. */
const contentsOf = (page: Page) => ({
  settings: { ...page, version: 0 },
  entries: Object.fromEntries(entriesOn(page.id).map((entry) => [entry.id, stateOf(entry)])),
});

/** The step that left a page as `after`, from these settings. */
export function pageStep(after: Page, before: PageChange): Step {
  const contents = contentsOf(after);
  return {
    reverse: () =>
      writeInTurn(async (signal) => {
        await pull();
        const now = draft().pages.get(after.id) ?? after;
        const deletes = before.deleted && !now.deleted;
        if (deletes && !same(contentsOf(now), contents)) return { isPartial: true };
        const wanted = Object.entries(before).filter(([name, was]) => !same(at(now, name), was));
        const own = wanted.filter(([name]) => same(at(now, name), at(after, name)));
        const holding = deletes ? Object.keys(contents.entries).map(Number) : undefined;
        const change = { ...Object.fromEntries(own), holding };
        const step = own.length ? await patchPage(now, change, signal) : undefined;
        return { step, isPartial: own.length < wanted.length };
      }),
  };
}

const at = (page: Page, name: string) => (page as Fields)[name];
