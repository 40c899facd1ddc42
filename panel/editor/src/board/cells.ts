/** Blocks of the world, and the directions between them. East is +x and south is +z. */
import { asFields, asText, type Fields, isVariable } from "../draft/json";
import { positionOf } from "../form/positions";

export interface Cell {
  world: string;
  x: number;
  y: number;
  z: number;
}
export type Step = Partial<Pick<Cell, "x" | "y" | "z">>;

/** Where a view starts when nothing tells it of a better place. */
export const NOWHERE: Cell = { world: "world", x: 0, y: 64, z: 0 };

export const idOf = ({ x, y, z }: Omit<Cell, "world">) => `${x} ${y} ${z}`;
export const sameColumn = (a: Cell, b: Cell) => a.x === b.x && a.z === b.z;
export const sameCell = (a: Cell, b: Cell) => sameColumn(a, b) && a.y === b.y;

export function shifted(cell: Cell, { x = 0, y = 0, z = 0 }: Step): Cell {
  return { world: cell.world, x: cell.x + x, y: cell.y + y, z: cell.z + z };
}

export const stepTo = (from: Cell, to: Cell) => ({
  x: to.x - from.x,
  y: to.y - from.y,
  z: to.z - from.z,
});

/** A stored position's block. Typewriter leaves one that is not set in block 0, 0, 0. */
export function cellOf(stored: unknown): Cell | undefined {
  const { world, x, y, z } = positionOf(stored);
  const cell = { world, x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) };
  return !isVariable(stored) && (cell.x || cell.y || cell.z) ? cell : undefined;
}

/** A stored position put in another block, at the same place within it. */
export function movedTo(stored: unknown, cell: Cell): Fields {
  const old = positionOf(stored);
  const along = (axis: "x" | "y" | "z") =>
    Number((cell[axis] + old[axis] - Math.floor(old[axis])).toFixed(6));
  const moved = { world: cell.world, x: along("x"), y: along("y"), z: along("z") };
  return { ...asFields(stored), ...old, ...moved };
}

export function boundsOf(cells: readonly Cell[]) {
  const [xs, zs] = [cells.map(({ x }) => x), cells.map(({ z }) => z)];
  return {
    west: Math.min(...xs),
    east: Math.max(...xs),
    north: Math.min(...zs),
    south: Math.max(...zs),
  };
}

/** Of things in one column, the one nearest to a cell's layer; of equals, the last. */
export function nearestIn<T extends { cell: Cell }>(things: readonly T[], at: Cell): T | undefined {
  const away = (thing: T) => Math.abs(thing.cell.y - at.y);
  const column = things.filter((thing) => sameColumn(thing.cell, at));
  return column.toReversed().sort((a, b) => away(a) - away(b))[0];
}

export const COMPASS = { NORTH: { z: -1 }, EAST: { x: 1 }, SOUTH: { z: 1 }, WEST: { x: -1 } };
export type Way = keyof typeof COMPASS;

/** Bukkit's level directions, clockwise. */
const ROSE = `NORTH NORTH_NORTH_EAST NORTH_EAST EAST_NORTH_EAST
  EAST EAST_SOUTH_EAST SOUTH_EAST SOUTH_SOUTH_EAST
  SOUTH SOUTH_SOUTH_WEST SOUTH_WEST WEST_SOUTH_WEST
  WEST WEST_NORTH_WEST NORTH_WEST NORTH_NORTH_WEST`.split(/\s+/);

/** An enum's stored value, which may be in any case, or missing. */
export const constantOf = (stored: unknown, usual: string) =>
  asText(stored).trim().toUpperCase().replace("MINECRAFT:", "").replaceAll(" ", "_") || usual;

/** Degrees clockwise from north. Up and down have none. */
export function angleOf(direction: string): number | undefined {
  return ROSE.includes(direction) ? (ROSE.indexOf(direction) * 360) / ROSE.length : undefined;
}

/** A stored direction after a quarter turn clockwise. */
export function quarterTurned(stored: unknown): unknown {
  const at = isVariable(stored) ? -1 : ROSE.indexOf(constantOf(stored, "NORTH"));
  return at < 0 ? stored : ROSE[(at + ROSE.length / 4) % ROSE.length];
}

export function wayFrom(from: Cell, to: Cell): Way {
  const { x, z } = stepTo(from, to);
  if (Math.abs(x) > Math.abs(z)) return x > 0 ? "EAST" : "WEST";
  return z > 0 ? "SOUTH" : "NORTH";
}

/** A quick drag skips cells, which a brush must not. */
export function cellsAlong(from: Cell, to: Cell): Cell[] {
  const { x, z } = stepTo(from, to);
  const count = Math.max(Math.abs(x), Math.abs(z), 1);
  return Array.from({ length: count + 1 }, (_, n) =>
    shifted(from, { x: Math.round((x * n) / count), z: Math.round((z * n) / count) }),
  );
}
