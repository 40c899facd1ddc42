import { spawn } from "./entities.js";
import { addressOf, centreOf, FACES, holds, keyOf } from "./places.js";

const ANGLES = 8;

/** Item frames, which flying-squid does not have. They are kept in the journal. */
export class Frames {
  #bridge;
  /** @type {Map<string, Entity>} */
  #entities = new Map();

  /** @param {Bridge} bridge */
  constructor(bridge) {
    const { server, journal, inventories } = bridge;
    this.#bridge = bridge;
    for (const frame of journal.table("frames").values()) this.set(frame);
    server.onItemPlace("item_frame", (/** @type {any} */ { player, placedPosition, direction }) => {
      const block = addressOf(server, { world: player.world, position: placedPosition });
      if (!this.at(block)) {
        this.#change({ block, facing: FACES[direction], rotation: 0 });
        if (player.gameMode === 0) inventories.takeOneHeld(player);
      }
      return {};
    });
  }

  /**
   * @param {Address} block
   * @returns {Frame | undefined}
   */
  at(block) {
    return this.#bridge.journal.table("frames").get(keyOf(block));
  }

  /**
   * @param {Box} box
   * @returns {Frame[]}
   */
  within(box) {
    return [...this.#bridge.journal.table("frames").values()].filter(({ block }) =>
      holds(box, block),
    );
  }

  /**
   * Hangs a frame, or changes the one in its block.
   * @param {Frame} frame
   */
  set(frame) {
    const { server, journal, stacks } = this.#bridge;
    const { block } = frame;
    const key = keyOf(block);
    const item = stacks.slot(frame.item && stacks.item(frame.item));
    journal.set("frames", key, frame);
    const entity = this.#entities.get(key);
    const shown = { item: ["item_stack", item], rotation: ["int", frame.rotation] };
    if (entity) {
      Object.assign(entity.shown, shown);
      entity._writeOthersNearby("entity_metadata", entity.appearance());
    } else {
      const traits = { data: FACES.indexOf(frame.facing), looks: () => /** @type {any} */ (shown) };
      const hung = spawn(server, "item_frame", block, traits);
      this.#entities.set(key, Object.assign(hung, { shown, frameBlock: block }));
    }
  }

  /**
   * What a click that nothing cancelled does to a frame.
   * @param {Player} player
   * @param {Click} click
   */
  use(player, { block, button }) {
    const { inventories, ground } = this.#bridge;
    const [frame, held] = [this.at(block), inventories.held(player)];
    if (!frame || player.gameMode > 1) return;
    if (button === "left") {
      ground.drop(frame.item ?? { material: "ITEM_FRAME" }, centreOf(block));
      if (frame.item) this.#change({ ...frame, item: undefined, rotation: 0 });
      else this.#remove(block);
    } else if (frame.item) {
      this.#change({ ...frame, rotation: (frame.rotation + 1) % ANGLES });
    } else if (held) {
      const item = player.gameMode === 0 ? inventories.takeOneHeld(player) : { ...held, amount: 1 };
      this.#change({ ...frame, item });
    }
  }

  /** @param {Frame} frame */
  #change(frame) {
    this.set(frame);
    this.#bridge.emit("frame", frame.block);
  }

  /** @param {Address} block */
  #remove(block) {
    this.#entities.get(keyOf(block)).destroy();
    this.#entities.delete(keyOf(block));
    this.#bridge.journal.set("frames", keyOf(block), null);
    this.#bridge.emit("frame", block);
  }
}
