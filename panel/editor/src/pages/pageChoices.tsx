import type { Choice } from "../controls/Chooser";
import { PageMark } from "../controls/marks";
import { livePages, type Page } from "../draft/store";
import { matcher } from "../draft/words";

export function pageChoices(
  query: string,
  choose: (page: Page) => unknown,
  pages = livePages(),
): Choice[] {
  const matches = matcher(query);
  return pages
    .filter((page) => matches(`${page.name} ${page.chapter}`))
    .map((page) => ({
      label: page.name,
      detail: `${page.type} page${page.chapter && ` in ${page.chapter}`}`,
      mark: <PageMark type={page.type} />,
      choose: () => choose(page),
    }));
}
