import type { Fields } from "../../draft/json";
import { type Cell, cellOf, movedTo } from "../cells";
import type { Kind, Kit } from "../kit";

const put = (data: Fields, cell: Cell) => ({
  ...data,
  targetPosition: movedTo(data.targetPosition, cell),
});

const pedestal: Kind = {
  name: "Pedestal",
  look: { glyph: "pedestal", colour: "#b79be0" },
  pieces(data) {
    const [cell, { name, look }] = [cellOf(data.targetPosition), pedestal];
    return cell ? [{ kind: pedestal, index: 0, path: ["targetPosition"], cell, look, name }] : [];
  },
  add: put,
  move: (data, _, cell) => put(data, cell),
  remove: (data) => ({ ...data, targetPosition: { world: "", x: 0, y: 0, z: 0 } }),
};

export default {
  blueprint: "puzzle_pedestal",
  advice: "Click where the pedestal stands. Choose its item in the form.",
  kinds: [pedestal],
} satisfies Kit;
