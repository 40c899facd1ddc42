import { blockLook, type Kit, listed } from "../kit";

export default {
  blueprint: "puzzle_memory",
  advice: "Place at least two buttons. The order in which they light up is random.",
  kinds: [
    listed({
      name: "Button",
      field: "buttons",
      options: [{ field: "material", label: "Material", usual: "STONE_BUTTON" }],
      look: (item) => blockLook("button", item.material, "STONE_BUTTON"),
    }),
  ],
} satisfies Kit;
