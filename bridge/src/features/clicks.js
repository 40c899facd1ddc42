// Core events: clicks. Other features see each one first, and may add to it or cancel it.

import { intercept } from "../game/packets.js";
import { addressOf, beside, FACES, keyOf, vector } from "../game/places.js";

const COMPASS = ["SOUTH", "WEST", "NORTH", "EAST"];
const [START_DIGGING, FINISH_DIGGING] = [0, 2];
const [INTERACT, ATTACK] = [0, 1];
const MAIN_HAND = 0;
const [ADVENTURE, SPECTATOR] = [2, 3];

/** @param {Bridge} bridge */
export function clicks(bridge) {
  const { server, blocks, inventories, frames } = bridge;
  /** @type {Map<Player, number>} The last of each client's guesses at the world. */
  const guesses = new Map();

  /**
   * @param {Player} player
   * @param {Pick<Click, "block" | "button" | "face" | "cell">} aim
   */
  function click(player, aim) {
    /** @type {Click} */
    const made = { ...aim, details: {}, sequels: [], cancelled: false, claimed: false };
    if (player.gameMode === SPECTATOR || player.health <= 0) return { ...made, cancelled: true };
    bridge.emit("click", player, made);
    if (!made.claimed) {
      const { block, button, face } = aim;
      const facing = COMPASS[Math.round(player.gaze.yaw / 90) & 3];
      bridge.report("click", player, { block, button, face, facing, ...made.details });
      for (const { type, ...fields } of made.sequels) bridge.report(type, player, fields);
    }
    return made;
  }

  /**
   * Shows a player what is there, in place of what their client guessed.
   * @param {Player} player
   * @param {Address[]} cells
   */
  function correct(player, ...cells) {
    for (const cell of cells) player.sendBlock(vector(cell), blocks.at(cell)?.stateId ?? 0);
  }

  /**
   * The cell that flying-squid would put the held block into.
   * @param {Player} player
   * @param {Address} block
   * @param {number} direction
   */
  function cellFor(player, block, direction) {
    const material = inventories.held(player)?.material.toLowerCase();
    if (!material || !server.registry.blocksByName[material] || player.gameMode >= ADVENTURE) {
      return undefined;
    }
    return blocks.at(block)?.boundingBox === "empty" ? block : beside(block, direction);
  }

  bridge.on("join", (player) => {
    const aimedAt = (/** @type {Packet} */ { location, sequence }) => {
      guesses.set(player, sequence);
      return addressOf(server, { world: player.world, position: location });
    };

    intercept(player, "block_place", (packet) => {
      const { direction, hand } = packet;
      const block = aimedAt(packet);
      const aim = { block, face: FACES[direction], cell: cellFor(player, block, direction) };
      // The client tries its other hand too, for which flying-squid would use the main one again.
      if (hand === MAIN_HAND && !click(player, { ...aim, button: "right" }).cancelled) return false;
      correct(player, block, beside(block, direction));
      inventories.resend(player);
      return true;
    });

    let refused = "";
    intercept(player, "block_dig", (packet) => {
      if (packet.status > FINISH_DIGGING) return false;
      const block = aimedAt(packet);
      if (packet.status === START_DIGGING) {
        const { cancelled } = click(player, { block, button: "left", face: FACES[packet.face] });
        refused = cancelled ? keyOf(block) : "";
      }
      if (keyOf(block) !== refused) return false;
      correct(player, block);
      return true;
    });

    intercept(player, "use_entity", ({ target, mouse, hand }) => {
      const block = server.entities[target]?.frameBlock;
      if (block && (mouse === ATTACK || (mouse === INTERACT && !hand))) {
        const made = click(player, { block, button: mouse === ATTACK ? "left" : "right" });
        if (!made.cancelled) frames.use(player, made);
      }
      return Boolean(block);
    });
  });

  // Until this comes, a client keeps its own guess at a block, whatever it is sent.
  bridge.on("tick", () => {
    for (const [player, sequenceId] of guesses) {
      player._client.write("acknowledge_player_digging", { sequenceId });
    }
    guesses.clear();
  });
}
