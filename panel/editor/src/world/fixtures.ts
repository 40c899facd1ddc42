/** Real levers, buttons, plates and frames: how they are shown, and which share a room. */
import type { Thing } from "../board/Scenery";
import type { Look } from "../board/Token";
import type { Kind } from "../board/toolset";
import { inWords } from "../draft/words";
import { type Blocks, type Fixture, kindAt, placeAt, type Spot, UNKNOWN } from "./blocks";

export type Sort = Fixture["sort"];
const GLYPHS = { lever: "lever", button: "button", plate: "plate", frame: "dial" } as const;
export const ALL_SORTS = Object.keys(GLYPHS) as Sort[];
export const FIXTURE_COLOUR = "#ffd84a";
/** How many layers up and down a fixture belongs to the floor that is shown. */
export const STOREY = 3;

export const lookOf = (sort: Sort): Look => ({
  glyph: GLYPHS[sort],
  colour: FIXTURE_COLOUR,
  round: true,
});

/** The fixtures that a kind of piece stands on. */
export function sortsFor(kind: Kind | undefined): Sort[] {
  if (!kind || kind.drawn) return [];
  if (kind.name === "Digit") return ["button", "lever"];
  return ALL_SORTS.filter((sort) => GLYPHS[sort] === kind.look.glyph);
}

export function asThing({ sort, cell, material, item }: Fixture, isWanted: boolean): Thing {
  const name = `Real ${inWords(material)}${item ? ` with ${inWords(item)}` : ""}`;
  return {
    cell,
    look: lookOf(sort),
    name: inWords(name),
    mood: isWanted ? "real wanted" : "real",
  };
}

const WAYS = [[1, 0], [-1, 0], [0, 1], [0, -1]] as const; // biome-ignore format: one table.
/** A gap of this many blocks, or fewer, is a doorway. */
const DOORWAY = 3;
const LONGEST_WALK = 48;

/** The fixtures that can be reached from a spot without going through a wall or a doorway. */
export function inRoomOf(blocks: Blocks, { x, y, z }: Spot): Fixture[] {
  const isOpen = (x: number, z: number, layer = y) =>
    placeAt(blocks, x, layer, z) !== UNKNOWN && !kindAt(blocks, x, layer, z).solid;
  function clearance(x: number, z: number, east: number, south: number): number {
    let far = 0;
    while (far < DOORWAY && isOpen(x + east * (far + 1), z + south * (far + 1))) far++;
    return far;
  }
  const isNarrow = (x: number, z: number) =>
    clearance(x, z, 1, 0) + clearance(x, z, -1, 0) < DOORWAY ||
    clearance(x, z, 0, 1) + clearance(x, z, 0, -1) < DOORWAY;

  // A walk may start in a niche or a corridor. Once it is in the open, it stays there.
  const walk = [{ x, z, steps: 0, narrow: isNarrow(x, z) }];
  const columns = new Set([`${x} ${z}`]);
  for (const from of walk) {
    for (const [east, south] of from.steps < LONGEST_WALK ? WAYS : []) {
      const [x, z] = [from.x + east, from.z + south];
      if (columns.has(`${x} ${z}`)) continue;
      columns.add(`${x} ${z}`);
      const narrow = isNarrow(x, z);
      if (isOpen(x, z) && (from.narrow || !narrow))
        walk.push({ x, z, narrow, steps: from.steps + 1 });
    }
  }
  function isOnStorey({ cell }: Fixture): boolean {
    // One that stands on a table or a pillar has no open column of its own.
    if (!isOpen(cell.x, cell.z)) return cell.y >= y && cell.y - y < STOREY;
    const [low, high] = [Math.min(y, cell.y), Math.max(y, cell.y)];
    const layers = Array.from({ length: high - low }, (_, n) => low + n);
    return layers.every((layer) => isOpen(cell.x, cell.z, layer));
  }
  return blocks.fixtures
    .filter(({ cell }) => columns.has(`${cell.x} ${cell.z}`))
    .filter(isOnStorey)
    .sort(({ cell: a }, { cell: b }) => a.z - b.z || a.x - b.x || b.y - a.y);
}
