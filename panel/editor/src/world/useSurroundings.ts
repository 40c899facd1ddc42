/** What a view shows besides its subject: real fixtures, other entries' pieces, and their names. */
import { useMemo } from "react";
import { boundsOf, idOf } from "../board/cells";
import type { Thing, Title } from "../board/Scenery";
import { type Entry, nameOf, useDraft } from "../draft/store";
import type { Spot } from "./blocks";
import { asThing, type Sort, STOREY } from "./fixtures";
import { neighboursIn, type Place } from "./places";
import type { Walls } from "./useWalls";

export interface Subject {
  walls: Walls;
  /** Those that say whose they are get that entry's name over them. */
  things: readonly (Thing | Place)[];
  /** The entries whose pieces are among the things. Without it, no others are shown. */
  shown?: readonly number[];
  /** The sorts of fixture that a click goes to, whatever their layer. */
  wanted?: readonly Sort[];
  titleOf?(entry: Entry): string;
}

/** A redstone works can have thousands, so only the nearest are marked. */
const MOST_MARKED = 200;

export function useSurroundings(subject: Subject, layer: number) {
  const { walls, things, shown, wanted = [], titleOf = nameOf } = subject;
  const { blocks, page, focus = { x: 0, z: 0 } } = walls;
  const entries = useDraft((state) => state.entries);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the entries are read from the store.
  const neighbours = useMemo(
    () => (blocks && shown ? neighboursIn(blocks, page, shown) : []),
    [blocks, page, entries, shown?.join()],
  );
  const taken = new Set(things.map(({ cell }) => idOf(cell)));
  const theirs = new Map(neighbours.map((place) => [idOf(place.cell), place]));
  const away = ({ x, z }: Spot) => Math.hypot(x - focus.x, z - focus.z);
  const real = (blocks?.fixtures ?? [])
    .filter(({ cell }) => !taken.has(idOf(cell)))
    .filter(
      ({ cell, sort }) =>
        wanted.includes(sort) || (Math.abs(cell.y - layer) <= STOREY && !theirs.has(idOf(cell))),
    )
    .sort((a, b) => away(a.cell) - away(b.cell))
    .slice(0, MOST_MARKED)
    .map((fixture) => {
      // One that another puzzle uses can still be picked, and shows whose it is.
      const { look, name } = theirs.get(idOf(fixture.cell)) ?? {};
      return {
        ...asThing(fixture, wanted.includes(fixture.sort)),
        ...(look && { look, name }),
      } as Thing;
    });
  for (const { cell } of real) taken.add(idOf(cell));
  const owned = [...things.filter((thing) => "entry" in thing), ...neighbours];
  const titles = [...Map.groupBy(owned, ({ entry }) => entry)].flatMap(
    ([entry, places]): Title[] => {
      // A door of twelve blocks is twelve entries, whose names would bury it.
      if (places.length === 1 && places[0]?.look.glyph === "upright") return [];
      const { west, east, north } = boundsOf(places.map(({ cell }) => cell));
      const y = Math.max(...places.map(({ cell }) => cell.y));
      return [{ text: titleOf(entry), x: (west + east + 1) / 2, y, z: north }];
    },
  );
  return { real, titles, neighbours: neighbours.filter(({ cell }) => !taken.has(idOf(cell))) };
}
