import { blockLook, type Kit, listed } from "../kit";

export default {
  blueprint: "puzzle_block_push",
  advice: "Place the holes, and as many blocks to push into them.",
  stacks: true,
  kinds: [
    listed({
      name: "Hole",
      field: "targetHoles",
      drawn: true,
      look: (_item, _index, data) => blockLook("hole", data.holeMaterial, "MOSSY_STONE_BRICKS"),
    }),
    listed({
      name: "Block",
      field: "pushBlocks",
      drawn: true,
      look: (_item, _index, data) => blockLook("bricks", data.blockMaterial, "STONE_BRICKS"),
    }),
  ],
} satisfies Kit;
