/** Ctrl+K, and the lists of entries and types that other pickers share with it. */
import { Plus } from "lucide-react";
import { type Choice, Chooser, MOST_CHOICES } from "../controls/Chooser";
import { showDialog } from "../controls/Dialog";
import { focusInspector } from "../controls/Link";
import { EntryMark } from "../controls/marks";
import { addEntry } from "../draft/edits";
import { homeInWords } from "../draft/homes";
import { mayBuild } from "../draft/limits";
import { go, openEntry, useRoute } from "../draft/route";
import {
  draft,
  type Entry,
  type EntryType,
  keyOf,
  liveEntries,
  nameOf,
  typeOf,
} from "../draft/store";
import { inWords, matcher, titleOf } from "../draft/words";
import { HOSTED_ONLY } from "../form/HostedOnly";
import { askForPage } from "../pages/PageDialog";
import { pageChoices } from "../pages/pageChoices";
import { SCREENS } from "./Sidebar";

export function entryChoices(
  entries: Entry[],
  query: string,
  choose: (entry: Entry) => unknown,
): Choice[] {
  const matches = matcher(query);
  const detail = (entry: Entry) => `${titleOf(entry)} on ${draft().pages.get(entry.page)?.name}`;
  const startsWord = (name: string) =>
    ` ${inWords(name)}`.toLowerCase().includes(` ${inWords(query)}`.toLowerCase());
  const rank = (entry: Entry) => {
    const name = nameOf(entry);
    return name.length + (startsWord(name) ? 0 : matches(name) ? 1000 : 2000);
  };
  const found = entries.filter(
    (entry) => keyOf(entry) === query || matches(`${nameOf(entry)} ${detail(entry)}`),
  );
  const ranks = new Map(found.map((entry) => [entry, query ? rank(entry) : 0]));
  found.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
  return found.slice(0, MOST_CHOICES).map((entry) => ({
    label: nameOf(entry),
    detail: detail(entry),
    mark: <EntryMark type={typeOf(entry)} />,
    choose: () => choose(entry),
  }));
}

/** The types that can be added: those for this page first, and of those the puzzles. */
export function typeChoices(
  query: string,
  page: number | undefined,
  role: string,
  choose: (type: EntryType) => unknown,
): Choice[] {
  const matches = matcher(query);
  const here = draft().pages.get(page ?? 0)?.type ?? "manifest";
  const rank = (type: EntryType) =>
    (matches(`new add ${type.title}`) ? 0 : 4) +
    (type.page_type === here ? 0 : 2) +
    (type.roles.includes("puzzle") ? 0 : 1);
  return [...draft().types.values()]
    .filter((type) => !role || type.roles.includes(role))
    .filter((type) => matches(`new add ${type.title} ${type.description}`))
    .sort((a, b) => rank(a) - rank(b))
    .map((type) => {
      const where = ` ${homeInWords(type.page_type, page)}`.trimEnd();
      return {
        label: `New ${type.title}`,
        detail: (type.hub_only ? `${HOSTED_ONLY}. ` : "") + type.description + where,
        mark: <EntryMark type={type} />,
        choose: () => choose(type),
      };
    });
}

function additions(query: string): Choice[] {
  const { page } = useRoute.getState();
  return typeChoices(query, page, "", async (type) => {
    openEntry((await addEntry(type, page)).id);
    requestAnimationFrame(() => document.querySelector<HTMLInputElement>("input.name")?.select());
  });
}

export const askToAddEntry = () => showDialog(<Chooser title="Add an entry" search={additions} />);

export function openPalette(): void {
  const commands: Choice[] = [
    ...(mayBuild() ? [{ label: "New page", mark: <Plus />, choose: () => askForPage() }] : []),
    ...SCREENS.map(({ screen, label, icon: Icon }) => ({
      label,
      mark: <Icon />,
      choose: () => go({ screen }),
    })),
  ];
  function open(entry: Entry) {
    openEntry(entry.id);
    focusInspector();
  }
  const search = (query: string) => [
    ...entryChoices(liveEntries(), query, open).slice(0, query ? undefined : 8),
    ...pageChoices(query, ({ id }) => go({ page: id })).slice(0, 10),
    ...commands.filter(({ label }) => matcher(query)(label)),
    ...(mayBuild() ? additions(query) : []),
  ];
  showDialog(<Chooser title="Find or add" search={search} />);
}
