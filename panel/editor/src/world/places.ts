/** Where entries stand in the world. */
import { type Cell, cellOf } from "../board/cells";
import type { Thing } from "../board/Scenery";
import { piecesOf } from "../board/toolset";
import { toolsetOf } from "../board/toolsetOf";
import { type Fields, isFields, isVariable, type Path } from "../draft/json";
import { linksOf } from "../draft/references";
import { draft, type Entry, entryWithKey, liveEntries, nameOf } from "../draft/store";
import { pathInWords } from "../draft/words";
import { type Blocks, holds } from "./blocks";
import { relativesOf, sameWorld } from "./worlds";

/** One of an entry's pieces, or another position of it, such as a door's block. */
export type Place = Thing & { entry: Entry };

const MARKER = { colour: "#ff9d5c", glyph: "upright", round: true } as const;
const found = new WeakMap<Entry, Place[]>();

function positionsIn(value: unknown, path: Path = []): { cell: Cell; path: Path }[] {
  if (isVariable(value) || !(isFields(value) || Array.isArray(value))) return [];
  if ("world" in value && "x" in value && "z" in value) {
    const cell = cellOf(value);
    return cell ? [{ cell, path }] : [];
  }
  return Object.entries(value as Fields).flatMap(([key, item]) =>
    positionsIn(item, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

export function placesOf(entry: Entry): Place[] {
  let places = found.get(entry);
  if (!places) {
    const toolset = toolsetOf(entry);
    const things = toolset
      ? piecesOf(toolset, entry.data)
      : positionsIn(entry.data).map(({ cell, path }) => {
          return { cell, look: MARKER, name: pathInWords(path) };
        });
    places = things.map(({ cell, look, name }) => {
      return { entry, cell, look, name: `${nameOf(entry)}: ${name}` };
    });
    found.set(entry, places);
  }
  return places;
}

/** Where an entry is, or else the puzzle that it belongs to, or else another of its page. */
export function placeNear(entry: Entry): Cell | undefined {
  for (const each of relativesOf(entry)) {
    const [first] = placesOf(each);
    if (first?.cell.world) return first.cell;
  }
  return undefined;
}

/** The entries that run on any of a page's servers. */
export function entriesBeside(page: number): Entry[] {
  const { pages } = draft();
  const own = pages.get(page)?.servers;
  return liveEntries().filter((entry) => {
    const theirs = pages.get(entry.page)?.servers;
    return entry.page === page || !own || !theirs || theirs.some((name) => own.includes(name));
  });
}

/** What other entries have in a box. */
export function neighboursIn(blocks: Blocks, page: number, shown: readonly number[]): Place[] {
  return entriesBeside(page)
    .flatMap((entry) => (shown.includes(entry.id) ? [] : placesOf(entry)))
    .filter(({ cell }) => holds(blocks, cell.x, cell.y, cell.z))
    .filter(({ cell }) => sameWorld(page, cell.world, blocks.world));
}

/** These entries, and all that they lead to, such as a chain's puzzles and their doors. */
export function reachedFrom(entries: readonly Entry[]): Entry[] {
  const reached = new Set(entries);
  for (const entry of reached) {
    for (const { key } of linksOf(entry).references) {
      const next = entryWithKey(key, entry.page);
      if (next) reached.add(next);
    }
  }
  return [...reached];
}
