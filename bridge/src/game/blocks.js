import prismarineBlock from "prismarine-block";
import { addressOf, chunkOf, keyOf, vector, worldOf, worlds } from "./places.js";

/** The real blocks. Those that the hub set are in the journal, since chunks are saved later. */
export class Blocks {
  #bridge;
  /** @type {any} */
  #Block;

  /** @param {Bridge} bridge */
  constructor(bridge) {
    const { server } = bridge;
    this.#bridge = bridge;
    this.#Block = /** @type {any} */ (prismarineBlock)(server.registry);
    for (const world of worlds(server).values()) {
      world.on("chunkColumnLoad", (/** @type {Vec3} */ position) =>
        this.#redo(world, addressOf(server, { world, position })),
      );
      world.on("blockUpdate", (/** @type {any} */ _, /** @type {any} */ { position, stateId }) => {
        const block = addressOf(server, { world, position });
        this.#note(block, stateId);
        bridge.emit("block", block);
      });
    }
    server.onBlockInteraction("lever", (/** @type {any} */ { block, player }) => {
      const powered = !block.getProperties().powered;
      player.setBlock(block.position, this.stateId("LEVER", { powered }, block));
      return true;
    });
  }

  /**
   * A prismarine block, if its chunk is loaded.
   * @param {Address} block
   */
  at(block) {
    const column = worlds(this.#bridge.server).get(block.world)?.getLoadedColumnAt(block);
    return column && this.#Block.fromStateId(column.getBlockStateId(inChunk(block)) ?? 0, 0);
  }

  /**
   * @param {string} material
   * @param {BlockState} [state]
   * @param {any} [real] A block whose other properties are kept, if it is of that material.
   * @returns {number}
   */
  stateId(material, state = {}, real = undefined) {
    const kind = this.#bridge.server.registry.blocksByName[material.toLowerCase()];
    if (kind?.id === undefined) throw new Error(`There is no block named ${material}.`);
    let stateId = real?.type === kind.id ? real.stateId : kind.defaultState;
    let stride = 1;
    // A state's id counts through its properties, the last one fastest.
    for (const { name, values = ["true", "false"], num_values } of kind.states.toReversed()) {
      const wanted = values.indexOf(String(state[name]).toLowerCase());
      const current = Math.floor((stateId - kind.minStateId) / stride) % num_values;
      if (wanted >= 0) stateId += (wanted - current) * stride;
      stride *= num_values;
    }
    return stateId;
  }

  /**
   * @param {Address} block
   * @param {string} material
   */
  set(block, material) {
    const { server, journal } = this.#bridge;
    const [world, stateId] = [worldOf(server, block), this.stateId(material)];
    const changed = journal.table("blocks").get(chunkOf(block));
    journal.set("blocks", chunkOf(block), { ...changed, [keyOf(block)]: { block, stateId } });
    return server.setBlock(world, vector(block), stateId);
  }

  /**
   * A later change to a block that the hub set must not be undone by `#redo`.
   * @param {Address} block
   * @param {number} stateId
   */
  #note(block, stateId) {
    const { journal } = this.#bridge;
    const changed = journal.table("blocks").get(chunkOf(block));
    if (changed?.[keyOf(block)]) {
      journal.set("blocks", chunkOf(block), { ...changed, [keyOf(block)]: { block, stateId } });
    }
  }

  /**
   * @param {World} world
   * @param {Address} corner
   */
  #redo(world, corner) {
    const changed = this.#bridge.journal.table("blocks").get(chunkOf(corner)) ?? {};
    for (const { block, stateId } of Object.values(changed)) {
      world.getLoadedColumnAt(block).setBlockStateId(inChunk(block), stateId);
    }
  }
}

/** @param {Address} block */
export const inChunk = (block) => vector({ ...block, x: block.x & 15, z: block.z & 15 });
