/** Keeping a new puzzle off the others, and out of the walls. */
import { type Entry, liveEntries } from "../draft/store";
import type { Blocks } from "../world/blocks";
import { boundsOf, type Cell, type Step, shifted } from "./cells";
import { stepToOpenFloor } from "./floor";
import { piecesOf } from "./toolset";
import { toolsetOf } from "./toolsetOf";

/** Puzzles this many layers apart are on different storeys. */
const STOREY = 4;
/** The blocks between a new puzzle's first cell and any other puzzle. */
const ELBOW_ROOM = 6;

export const freeSiteNear = (entry: Entry, cell: Cell) =>
  shifted(cell, clearOfOthers(entry, [cell], ELBOW_ROOM));

/** The step to the nearest known floor that has room for these cells and no other puzzle. */
export const toFreeFloor = (entry: Entry, cells: readonly Cell[], blocks: Blocks) =>
  stepToOpenFloor(blocks, cells, (moved) => !clearOfOthers(entry, moved, 1).x);

/** How far east these cells must go to be more than `gap` blocks from every other puzzle. */
export function clearOfOthers(entry: Entry, cells: readonly Cell[], gap: number): Step {
  const [first, own] = [cells[0], boundsOf(cells)];
  const taken = liveEntries().flatMap((other) => {
    const toolset = other.id !== entry.id && toolsetOf(other);
    const near = (toolset ? piecesOf(toolset, other.data) : [])
      .filter(({ kind, cell }) => !kind.aloof && cell.world === first?.world)
      .map(({ cell }) => cell)
      .filter(({ y }) => Math.abs(y - (first?.y ?? 0)) < STOREY);
    return near.length ? boundsOf(near) : [];
  });
  let x = 0;
  for (const { west, east, north, south } of taken.sort((a, b) => a.west - b.west)) {
    const isInLine = own.north <= south + gap && own.south >= north - gap;
    if (isInLine && own.west + x <= east + gap && own.east + x >= west - gap) {
      x = east + gap + 1 - own.west;
    }
  }
  return { x };
}
