/** Finding room for a new puzzle among the real blocks. */
import { AIR, type Blocks, kindAt, placeAt, UNKNOWN } from "../world/blocks";
import { boundsOf, type Cell, COMPASS, idOf, type Step, shifted, stepTo } from "./cells";

/** How far below a lever or the cursor its floor is looked for. */
const LONGEST_DROP = 4;
const LONGEST_WALK = 32;

/**
 * The step that puts these cells on the floor that is the shortest walk away, with air all around
 * them. There is none if no such floor is known, or `isFree` refuses all of it.
 */
export function stepToOpenFloor(
  blocks: Blocks,
  cells: readonly Cell[],
  isFree: (cells: Cell[]) => boolean,
): Step | undefined {
  const [lowest] = cells.toSorted((a, b) => a.y - b.y);
  if (!lowest) return undefined;
  const isSolid = ({ x, y, z }: Cell) => kindAt(blocks, x, y, z).solid;
  const isOnFloor = (cell: Cell) => isSolid(shifted(cell, { y: -1 }));
  function hasRoom(moved: Cell[], y: number): boolean {
    const { west, east, north, south } = boundsOf(moved);
    for (let x = west - 1; x <= east + 1; x++) {
      for (let z = north - 1; z <= south + 1; z++) {
        if (placeAt(blocks, x, y, z) !== AIR || !kindAt(blocks, x, y - 1, z).solid) return false;
      }
    }
    return !moved.some(isSolid);
  }

  const below = Array.from({ length: LONGEST_DROP + 1 }, (_, n) => shifted(lowest, { y: -n }));
  const start = below.find((cell) => !isSolid(cell) && isOnFloor(cell)) ?? lowest;
  const [walk, seen] = [[{ at: start, steps: 0 }], new Set([idOf(start)])];
  for (const { at, steps } of walk) {
    const step = stepTo(lowest, at);
    const moved = cells.map((cell) => shifted(cell, step));
    if (hasRoom(moved, at.y) && isFree(moved)) return step;
    for (const way of steps < LONGEST_WALK ? Object.values(COMPASS) : []) {
      const next = shifted(at, way);
      if (seen.has(idOf(next)) || placeAt(blocks, next.x, next.y, next.z) === UNKNOWN) continue;
      // A walk that starts in a wall may leave it.
      if (isSolid(next) && !isSolid(at)) continue;
      seen.add(idOf(next));
      walk.push({ at: next, steps: steps + 1 });
    }
  }
  return undefined;
}
