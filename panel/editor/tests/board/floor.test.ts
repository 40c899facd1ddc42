import { expect, test } from "vitest";
import { type Cell, idOf, shifted } from "../../src/board/cells";
import { stepToOpenFloor } from "../../src/board/floor";
import type { Blocks } from "../../src/world/blocks";

/** A floor at y 0, with three layers of this plan on it. */
function built(...plan: string[]): Blocks {
  const layer = [...plan.join("")].map((mark) => "?.#".indexOf(mark));
  const palette = ["UNKNOWN", "AIR", "STONE"].map((material) => {
    return { material, solid: material === "STONE", properties: {}, painted: false };
  });
  const cells = new Uint16Array([...layer.map((each) => each && 2), ...layer, ...layer, ...layer]);
  const to = { x: (plan[0]?.length ?? 0) - 1, y: 3, z: plan.length - 1 };
  const from = { x: 0, y: 0, z: 0 };
  return { world: "world", from, to, palette, cells, version: "", fixtures: [] };
}

const at = (x: number, y: number, z: number): Cell => ({ world: "world", x, y, z });
function placed(blocks: Blocks, cells: Cell[], isFree = (_: Cell[]) => true) {
  const step = stepToOpenFloor(blocks, cells, isFree);
  return step && cells.map((cell) => idOf(shifted(cell, step)));
}

const ROOM = built("########...", "#......#...", "#......#...", "#......#...", "########...");

test("pieces come down to the floor, and out of the wall that they reach into", () => {
  expect(placed(ROOM, [at(6, 2, 1), at(8, 2, 1)])).toEqual(["3 1 2", "5 1 2"]);
});

test("pieces that already have room stay, unless another puzzle is there", () => {
  expect(placed(ROOM, [at(2, 1, 2)])).toEqual(["2 1 2"]);
  const isFree = (cells: Cell[]) => cells.every(({ x }) => x > 3);
  expect(placed(ROOM, [at(2, 1, 2)], isFree)).toEqual(["4 1 2"]);
});

test("a walk leaves the wall in which it starts, and goes through no other", () => {
  expect(placed(ROOM, [at(0, 1, 2)])).toEqual(["2 1 2"]);
  const isOutside = (cells: Cell[]) => cells.every(({ x }) => x > 7);
  expect(placed(ROOM, [at(2, 1, 2)], isOutside)).toBeUndefined();
});

test("unknown ground is not taken for a floor", () => {
  expect(placed(built("???", "?.?", "???"), [at(1, 1, 1)])).toBeUndefined();
});
