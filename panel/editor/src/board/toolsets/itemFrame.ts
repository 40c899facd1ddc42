import { asFields, type Fields, getAt, setAt } from "../../draft/json";
import { listed, type Toolset } from "../toolset";

const ANGLES = 8;
const rotationOf = (frame: Fields) =>
  Math.min(Math.max(Number(frame.correctRotation) || 0, 0), ANGLES - 1);
const degreesOf = (frame: Fields) => (rotationOf(frame) * 360) / ANGLES;

export default {
  blueprint: "puzzle_item_frame",
  advice: "Click where each item frame hangs. Click one again to turn it to its right angle.",
  kinds: [
    listed({
      name: "Frame",
      field: "frameTargets",
      options: [{ field: "requiredItem", label: "Item", usual: "AIR" }],
      look: (item) => ({ glyph: "dial", colour: "#c08d5b", angle: degreesOf(item) }),
      describe: (item, index) => `Frame ${index + 1}, right at ${degreesOf(item)}°`,
      turn(data, { path }) {
        const next = (rotationOf(asFields(getAt(data, path))) + 1) % ANGLES;
        return setAt(data, [...path, "correctRotation"], next);
      },
    }),
  ],
} satisfies Toolset;
