import { inWords } from "../../draft/words";
import { angleOf, constantOf } from "../cells";
import { COLOUR, shadeOf } from "../light";
import { blockLook, listed, type Toolset } from "../toolset";

const AIMS = "NORTH NORTH_EAST EAST SOUTH_EAST SOUTH SOUTH_WEST WEST NORTH_WEST UP DOWN".split(" ");
const named = (stored: unknown) => inWords(constantOf(stored, "RED"));

export default {
  blueprint: "puzzle_laser_grid",
  advice: "Place an emitter, a receiver, and mirrors that lead the beam from one to the other.",
  asksHub: true,
  kinds: [
    listed({
      name: "Emitter",
      field: "emitters",
      direction: "direction",
      options: [
        { ...COLOUR, field: "color" },
        { field: "direction", label: "Aim", usual: "NORTH", choices: AIMS },
      ],
      describe: (item, index) => `${named(item.color)} emitter ${index + 1}`,
      look(item) {
        const angle = angleOf(constantOf(item.direction, "NORTH"));
        const glyph = angle === undefined ? "upright" : "emitter";
        return { glyph, angle, colour: shadeOf(item.color) };
      },
    }),
    listed({
      name: "Mirror",
      field: "mirrors",
      direction: "initialDirection",
      options: [
        { field: "rotatable", label: "Players can turn it", usual: true },
        { field: "mirrorMaterial", label: "Material", usual: "WHITE_STAINED_GLASS" },
      ],
      // Players can tell the way that it faces only by the beam.
      inPlay: { glyph: "glass", angle: 0 },
      look: (item) => ({
        ...blockLook("mirror", item.mirrorMaterial, "WHITE_STAINED_GLASS"),
        angle: angleOf(constantOf(item.initialDirection, "NORTH")),
        pinned: item.rotatable === false,
      }),
    }),
    listed({
      name: "Receiver",
      field: "receivers",
      options: [{ ...COLOUR, field: "requiredColor" }],
      describe: (item, index) => `${named(item.requiredColor)} receiver ${index + 1}`,
      look: (item) => ({ glyph: "receiver", colour: shadeOf(item.requiredColor), round: true }),
    }),
  ],
} satisfies Toolset;
