// A flat world with a scene in it. `python -m puzzles.examples` prints the example temple's.

import prismarineChunk from "prismarine-chunk";
import { Vec3 } from "vec3";
import { inChunk } from "../game/blocks.js";
import { chunkOf, vector } from "../game/places.js";

const NOON = 6000;
const LAYERS = ["GRASS_BLOCK", "DIRT", "DIRT", "BEDROCK"];
const LIT_HEIGHT = 32;

/** @type {Scene} */
export const EMPTY_SCENE = {
  spawn: { world: "world", x: 0.5, y: 64, z: 0.5 },
  floor: 63,
  blocks: [],
  frames: [],
  items: [],
};

/**
 * Chunks that were saved earlier stay as they are.
 * @param {Bridge} bridge
 * @param {Scene} scene
 */
export function stage(bridge, scene) {
  const { server, blocks, frames, journal, inventories } = bridge;
  /** @type {Map<string, [Vec3, number][]>} */
  const built = new Map();
  for (const { block, material, state } of scene.blocks) {
    const inSameChunk = built.get(chunkOf(block)) ?? [];
    inSameChunk.push([inChunk(block), blocks.stateId(material, state)]);
    built.set(chunkOf(block), inSameChunk);
  }

  const Chunk = /** @type {any} */ (prismarineChunk)(server.registry);
  const plain = plainOf(bridge, new Chunk(), scene.floor).toJson();
  server.overworld.chunkGenerator = (/** @type {number} */ x, /** @type {number} */ z) => {
    const chunk = Chunk.fromJson(plain);
    const own = built.get(chunkOf({ world: "world", x: x * 16, z: z * 16 })) ?? [];
    for (const [position, stateId] of own) chunk.setBlockStateId(position, stateId);
    return chunk;
  };

  if (!journal.table("scene").has("staged")) {
    for (const frame of scene.frames) frames.set({ ...frame, item: frame.item ?? undefined });
    journal.set("scene", "staged", true);
  }
  server.getSpawnPoint = async () => vector(scene.spawn);
  server.on("newPlayer", (/** @type {Player} */ player) => {
    player.gaze.yaw = scene.spawn.yaw ?? 0;
  });
  bridge.on("newcomer", (player) => {
    for (const stack of scene.items) inventories.give(player, stack);
  });
  server.doDaylightCycle = false;
  server.time = NOON;
}

/**
 * @param {Bridge} bridge
 * @param {any} chunk
 * @param {number} ground
 */
function plainOf({ blocks, server }, chunk, ground) {
  const layers = LAYERS.map((material) => blocks.stateId(material));
  const plains = server.registry.biomesByName.plains.id;
  for (let y = ground - layers.length + 1; y <= ground + LIT_HEIGHT; y++) {
    for (let cell = 0; cell < 256; cell++) {
      const position = new Vec3(cell & 15, y, cell >> 4);
      if (y <= ground) chunk.setBlockStateId(position, layers[ground - y]);
      // flying-squid works out no light, so it is day under roofs too.
      chunk.setSkyLight(position, 15);
      chunk.setBiome(position, plains);
    }
  }
  return chunk;
}
