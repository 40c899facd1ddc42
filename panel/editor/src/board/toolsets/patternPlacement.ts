import { asFields, asList, type Fields, isVariable } from "../../draft/json";
import { inWords } from "../../draft/words";
import { boundsOf, type Cell, cellOf, constantOf, idOf, movedTo, shifted } from "../cells";
import { blockLook, type Kind, type Toolset } from "../toolset";

const WIDEST = 48;
const WOOLS = "WHITE RED ORANGE YELLOW LIME BLUE PURPLE BLACK".split(" ");

const columnsOf = (data: Fields) => Math.max(1, Number(data.columns ?? 3) || 1);
const materialOf = (item: unknown) => constantOf(asFields(item).material, "AIR");

function gridOf(data: Fields): { cell: Cell; item: unknown }[] {
  const [origin, columns] = [cellOf(data.gridOrigin), columnsOf(data)];
  if (!origin) return [];
  return asList(data.pattern).map((item, index) => {
    return { cell: shifted(origin, { x: index % columns, z: Math.floor(index / columns) }), item };
  });
}

/** The smallest grid that holds these cells. */
function laidOut(data: Fields, grid: ReturnType<typeof gridOf>): Fields {
  if (!grid[0]) return { ...data, pattern: [] };
  const { west, east, north, south } = boundsOf(grid.map(({ cell }) => cell));
  const [columns, rows] = [east - west + 1, south - north + 1];
  if (Math.max(columns, rows) > WIDEST) {
    throw new Error(`A painted pattern is at most ${WIDEST} blocks across.`);
  }
  const origin = { ...grid[0].cell, x: west, z: north };
  const items = new Map(grid.map(({ cell, item }) => [idOf(cell), item]));
  const pattern = Array.from({ length: columns * rows }, (_, index) => {
    const cell = shifted(origin, { x: index % columns, z: Math.floor(index / columns) });
    return items.get(idOf(cell)) ?? { material: "AIR" };
  });
  return { ...data, gridOrigin: movedTo(data.gridOrigin, origin), columns, pattern };
}

/** The grid grows to take a block, and shrinks to what is left when one is erased. */
function paint(data: Fields, at: Cell, material: string): Fields {
  if ([data.pattern, data.gridOrigin, data.columns].some(isVariable)) {
    throw new Error("A variable gives this pattern.");
  }
  // A pattern that was typed into the form is put down whole.
  if (!cellOf(data.gridOrigin) && asList(data.pattern).length) {
    return { ...data, gridOrigin: movedTo(data.gridOrigin, at) };
  }
  const grid = gridOf(data);
  const cell = { ...(grid[0]?.cell ?? at), x: at.x, z: at.z };
  const old = grid.find((each) => idOf(each.cell) === idOf(cell));
  if (materialOf(old?.item) === material) return data;
  const item = { ...asFields(old?.item), material };
  const next = [...grid.filter((each) => each !== old), { cell, item }];
  const filled = next.filter((each) => materialOf(each.item) !== "AIR");
  return laidOut(data, material === "AIR" ? filled : next);
}

const block: Kind = {
  name: "Paint",
  look: { glyph: "brush", colour: "#eceeee" },
  brushes: WOOLS.map((colour) => `${colour}_WOOL`),
  drawn: true,
  pieces: (data) =>
    gridOf(data).map(({ cell, item }, index) => {
      const look = blockLook(undefined, materialOf(item), "AIR");
      const name = look.material === "AIR" ? "Empty cell" : inWords(materialOf(item));
      return { kind: block, index, path: ["pattern", index], cell, look, name };
    }),
  add: paint,
  remove: (data, { cell }) => paint(data, cell, "AIR"),
  rotated(data) {
    const grid = gridOf(data);
    const corner = grid[0]?.cell;
    if (!corner) return data;
    // The first cell is in place already; the rest swing around it.
    const swung = ({ x, z }: Cell) => shifted(corner, { x: corner.z - z, z: x - corner.x });
    return laidOut(
      data,
      grid.map(({ cell, item }) => ({ cell: swung(cell), item })),
    );
  },
};

export default {
  blueprint: "puzzle_pattern",
  advice: "Pick a block, and drag to paint the pattern. The grid grows as you paint.",
  kinds: [block],
} satisfies Toolset;
