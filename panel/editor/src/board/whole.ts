/** Moving and rotating a whole puzzle. */
import { type Fields, isFields, isVariable } from "../draft/json";
import { positionOf } from "../form/positions";
import { boundsOf, type Cell, cellOf, movedTo, type Step, shifted } from "./cells";
import { piecesOf, type Toolset } from "./toolset";

const AS_TEXT = /^[^,]*(,\s*-?[\d.]+\s*){5}$/;
/** An area's positions that are set once they name a world, even in block 0 0 0. */
const SET_BY_WORLD = ["from", "to", "checkpoint", "output"];

/** Every position goes along, also one that is no piece's, such as a sound's source. */
function carried(value: unknown, carry: (cell: Cell) => Cell, field = ""): unknown {
  if (Array.isArray(value)) return value.map((item) => carried(item, carry));
  const isPosition = isFields(value)
    ? "x" in value && "z" in value
    : typeof value === "string" && AS_TEXT.test(value);
  if (isPosition) {
    const { world } = positionOf(value);
    const atOrigin = world && SET_BY_WORLD.includes(field) && { world, x: 0, y: 0, z: 0 };
    const cell = cellOf(value) ?? atOrigin;
    return cell ? movedTo(value, carry(cell)) : value;
  }
  if (!isFields(value) || isVariable(value)) return value;
  const fields = Object.entries(value).map(([name, item]) => [name, carried(item, carry, name)]);
  return Object.fromEntries(fields);
}

export const movedWhole = (data: Fields, step: Step, world?: string) =>
  carried(data, (cell) => ({ ...shifted(cell, step), world: world ?? cell.world })) as Fields;

/** Turned clockwise about its middle. Four quarters bring every piece back to its own block. */
export function rotatedWhole(toolset: Toolset, data: Fields, quarters: number): Fields {
  const cells = piecesOf(toolset, data).map(({ cell }) => cell);
  if (!quarters || !cells.length) return data;
  const { west, east, north, south } = boundsOf(cells);
  const slack = Math.trunc((east - west - (south - north)) / 2);
  const swung = carried(data, (cell) => ({
    ...cell,
    x: west + slack + (south - cell.z),
    z: north - slack + (cell.x - west),
  })) as Fields;
  const turned = toolset.kinds.reduce((all, kind) => kind.rotated?.(all) ?? all, swung);
  return rotatedWhole(toolset, turned, quarters - 1);
}
