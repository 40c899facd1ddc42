/** A box of the real world, as the hub knows it. */
import type { Cell } from "../board/cells";
import type { Shapes } from "../hub/client";

export type Spot = Omit<Cell, "world">;
export type BlockKind = Shapes["BlockKind"];

/** A real thing that players work, and so that a puzzle can be built on. */
export interface Fixture {
  sort: "lever" | "button" | "plate" | "frame";
  cell: Cell;
  material: string;
  /** As a block state's: floor, wall or ceiling, and the way that it looks. */
  face: string;
  facing: string;
  /** What a frame holds. */
  item?: string | null;
}

export interface Blocks extends Pick<Shapes["Volume"], "from" | "to" | "palette" | "version"> {
  world: string;
  /** Each block's place in the palette, in y, z, x order. */
  cells: Uint16Array;
  fixtures: Fixture[];
}

/** The first two places of every palette. */
export const [UNKNOWN, AIR] = [0, 1];

export const holds = ({ from, to }: { from: Spot; to: Spot }, x: number, y: number, z: number) =>
  x >= from.x && x <= to.x && y >= from.y && y <= to.y && z >= from.z && z <= to.z;

/** A block's place in the palette. Outside the box it is unknown. */
export function placeAt(blocks: Blocks, x: number, y: number, z: number): number {
  if (!holds(blocks, x, y, z)) return UNKNOWN;
  const { from, to } = blocks;
  const row = (y - from.y) * (to.z - from.z + 1) + z - from.z;
  return blocks.cells[row * (to.x - from.x + 1) + x - from.x] as number;
}

export const kindAt = (blocks: Blocks, x: number, y: number, z: number) =>
  blocks.palette[placeAt(blocks, x, y, z)] as BlockKind;

export function sortOf(material: string): Fixture["sort"] | undefined {
  if (material === "LEVER") return "lever";
  if (material.endsWith("_BUTTON")) return "button";
  return material.endsWith("_PRESSURE_PLATE") ? "plate" : undefined;
}

export function decoded(volume: Shapes["Volume"], world: string): Blocks {
  const { from, to, palette, version } = volume;
  const bytes = atob(volume.cells);
  const cells = new Uint16Array(bytes.length / 2);
  const [width, length] = [to.x - from.x + 1, to.z - from.z + 1];
  const sorts = palette.map(({ material }) => sortOf(material));
  const fixtures: Fixture[] = [];
  for (let at = 0; at < cells.length; at++) {
    const place = bytes.charCodeAt(2 * at) | (bytes.charCodeAt(2 * at + 1) << 8);
    cells[at] = place;
    const sort = sorts[place];
    if (!sort) continue;
    const { material, properties } = palette[place] as BlockKind;
    const { face = "floor", facing = "north" } = properties;
    const row = Math.floor(at / width);
    const [x, y, z] = [at % width, Math.floor(row / length), row % length];
    const cell = { world, x: from.x + x, y: from.y + y, z: from.z + z };
    fixtures.push({ sort, cell, material, face, facing });
  }
  for (const { x, y, z, item, ...frame } of volume.frames) {
    const facing = frame.facing.toLowerCase();
    const face = { up: "floor", down: "ceiling" }[facing] ?? "wall";
    const cell = { world, x, y, z };
    fixtures.push({ sort: "frame", cell, material: "ITEM_FRAME", face, facing, item });
  }
  return { world, from, to, palette, version, cells, fixtures };
}

/** The same box with these blocks broken, as a playtest's actions leave it. */
export function without(blocks: Blocks, gone: readonly Spot[]): Blocks {
  const { from, to } = blocks;
  const inside = gone.filter(({ x, y, z }) => holds(blocks, x, y, z));
  if (!inside.length) return blocks;
  const cells = blocks.cells.slice();
  for (const { x, y, z } of inside) {
    const row = (y - from.y) * (to.z - from.z + 1) + z - from.z;
    cells[row * (to.x - from.x + 1) + x - from.x] = AIR;
  }
  return { ...blocks, cells };
}
