/** Ctrl+K, and the lists of entries and types that other pickers share with it. */
import { Plus } from "lucide-react";
import { type Choice, Chooser, MOST_CHOICES } from "../controls/Chooser";
import { showDialog } from "../controls/Dialog";
import { focusInspector } from "../controls/Link";
import { EntryMark } from "../controls/marks";
import { addEntry } from "../draft/edits";
import { homeInWords } from "../draft/homes";
import { mayBuild } from "../draft/limits";
import { runsOnAny } from "../draft/references";
import { go, openEntry, useRoute } from "../draft/route";
import {
  draft,
  type Entry,
  type EntryType,
  keyOf,
  liveEntries,
  nameOf,
  typeOf,
  typeOn,
} from "../draft/store";
import { canGive, giving, type ValueKind } from "../draft/variables";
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

/** Every type, as a page's servers have it. One that may be on that page is set to go there. */
export function typesFor(page: number | undefined): EntryType[] {
  const here = draft().pages.get(page ?? 0)?.type;
  return [...draft().types.values()].map((newest) => {
    const type = typeOn(page ?? 0, newest.blueprint) ?? newest;
    return here && type.page_types.includes(here) ? { ...type, page_type: here } : type;
  });
}

/** The types that match: those for this page first, and of those the puzzles. */
export function typeChoices(
  types: EntryType[],
  query: string,
  page: number | undefined,
  choose: (type: EntryType) => unknown,
): Choice[] {
  const matches = matcher(query);
  const here = draft().pages.get(page ?? 0)?.type ?? "manifest";
  const named = query.toLowerCase().replace(/^(new|add) /, "");
  const rank = (type: EntryType) =>
    (type.title.toLowerCase() === named ? 0 : 32) +
    (matches(`new add ${type.title}`) ? 0 : 16) +
    (runsOnAny(page, type.servers) ? 0 : 8) +
    (type.deprecated === null ? 0 : 4) +
    (type.page_type === here ? 0 : 2) +
    (type.roles.includes("puzzle") ? 0 : 1);
  return types
    .filter((type) => matches(`new add ${type.title} ${type.description} ${type.extension}`))
    .map((type) => ({ type, rank: rank(type) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_CHOICES * 2)
    .map(({ type }) => ({
      label: `New ${type.title}`,
      detail: detailOf(type, page),
      mark: <EntryMark type={type} />,
      choose: () =>
        type.gives && !type.blank._genericBlueprint ? askForKind(type, choose) : choose(type),
    }));
}

function detailOf(type: EntryType, page: number | undefined): string {
  const sentences = [
    type.hub_only && `${HOSTED_ONLY}.`,
    type.deprecated !== null && "Deprecated.",
    !runsOnAny(page, type.servers) && `This page's servers lack the ${type.extension} extension.`,
    type.description,
    homeInWords(type.page_type, page),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** A generic variable is made for one kind of value. */
function askForKind(type: EntryType, choose: (type: EntryType) => unknown): unknown {
  // The plainest of each name, since the others differ only in what one field asks of them.
  const size = (kind: ValueKind) => JSON.stringify(kind.blueprint).length;
  const fitting = draft().catalog.values.filter((kind) => canGive(type, kind));
  const kinds = [...Map.groupBy(fitting, ({ title, shape }) => title + shape).values()]
    .flatMap((alike) => alike.toSorted((a, b) => size(a) - size(b)).slice(0, 1))
    .sort((a, b) => a.title.localeCompare(b.title));
  if (kinds.length < 2) return choose(kinds[0] ? giving(type, kinds[0]) : type);
  const search = (query: string) =>
    kinds
      .filter(({ title }) => matcher(query)(title))
      .map((kind) => ({ label: kind.title, choose: () => choose(giving(type, kind)) }));
  return showDialog(<Chooser title={`What should this ${type.title} give?`} search={search} />);
}

function additions(query: string): Choice[] {
  const { page } = useRoute.getState();
  return typeChoices(typesFor(page), query, page, async (type) => {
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
