import { asFields, asList, type Fields, setAt } from "../../draft/json";
import { listed, type Toolset } from "../toolset";

const turnOf = (lever: unknown) => Number(asFields(lever).orderIndex) || 0;

/** The levers' places in their list, in the order to flip them. */
function orderOf(data: Fields): number[] {
  const levers = asList(data.levers);
  return [...levers.keys()].sort((a, b) => turnOf(levers[a]) - turnOf(levers[b]));
}

const placeOf = (index: number, data: Fields) => orderOf(data).indexOf(index) + 1;

export default {
  blueprint: "puzzle_lever_order",
  advice: "Click where each lever is, in the order to flip them.",
  kinds: [
    listed({
      name: "Lever",
      field: "levers",
      look: (_, index, data) => ({
        glyph: "lever",
        colour: "#c9a36b",
        badge: placeOf(index, data),
      }),
      describe: (_, index, data) => `Lever ${index + 1}, turn ${placeOf(index, data)}`,
      fresh: (levers) => ({ orderIndex: Math.max(-1, ...levers.map(turnOf)) + 1 }),
    }),
  ],
  sequence: {
    tool: "Set the order",
    help: "Click the levers in the order to flip them. Clicking one twice starts over.",
    read: (data) =>
      `Order: ${orderOf(data)
        .map((index) => `lever ${index + 1}`)
        .join(", ")}`,
    startsOver: (piece, earlier) => earlier.some(({ index }) => index === piece.index),
    click(data, piece, earlier) {
      const clicked = [...earlier, piece].map(({ index }) => index);
      return [...new Set([...clicked, ...orderOf(data)])].reduce(
        (all, index, turn) => setAt(all, ["levers", index, "orderIndex"], turn),
        data,
      );
    },
  },
} satisfies Toolset;
