import { type Kit, listed } from "../kit";

export default {
  blueprint: "puzzle_coop_pressure",
  advice: "Place a plate for each player who must stand on one.",
  kinds: [
    listed({
      name: "Plate",
      field: "plates",
      bare: true,
      look: () => ({ glyph: "plate", colour: "#e6c14f" }),
    }),
  ],
} satisfies Kit;
