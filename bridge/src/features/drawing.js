// Core effects: the blocks and lines that one player sees.

import { showParticles } from "../game/packets.js";
import { addressOf, centreOf, chunkOf, keyOf, vector } from "../game/places.js";

const LINE_TICKS = 5;
/** The client shows no particles from further away than this. */
const SIGHT = 32;
const MOST_PARTICLES = 1000;

/** @typedef {{blocks: Map<string, Effects["show_block"]>, lines: Map<string, Line[]>}} Picture */

/** @param {Bridge} bridge */
export function drawing(bridge) {
  const { server, blocks } = bridge;
  /** @type {WeakMap<Player, Picture>} */
  const pictures = new WeakMap();
  const pictureOf = (/** @type {Player} */ player) => /** @type {Picture} */ (pictures.get(player));

  /**
   * @param {Player} player
   * @param {Address} block
   */
  function refresh(player, block) {
    const real = blocks.at(block);
    if (real && block.world === addressOf(server, player).world) {
      player.sendBlock(vector(block), real.stateId);
    }
  }

  /**
   * @param {Player} player
   * @param {Line[]} lines
   */
  function traceAll(player, lines) {
    const { world } = addressOf(server, player);
    for (const line of lines) if (line.start.world === world) trace(player, line);
  }

  bridge.on("join", (player) => {
    /** @type {Picture} */
    const picture = { blocks: new Map(), lines: new Map() };
    pictures.set(player, picture);

    // Every change of a real block comes through here, and would wipe what is drawn over it.
    const sendBlock = player.sendBlock;
    player.sendBlock = (/** @type {Vec3} */ position, /** @type {number} */ stateId) => {
      const block = addressOf(server, { world: player.world, position });
      const drawn = picture.blocks.get(keyOf(block));
      const look = drawn && blocks.stateId(drawn.material, drawn.state, blocks.at(block));
      return sendBlock(position, look ?? stateId);
    };
    player.on("sendChunk_done", (/** @type {{x: number, z: number}} */ { x, z }) => {
      const chunk = chunkOf({ ...addressOf(server, player), x: x * 16, z: z * 16 });
      for (const { block } of picture.blocks.values()) {
        if (chunkOf(block) === chunk) refresh(player, block);
      }
    });
  });

  bridge.handle("show_block", (effect, player) => {
    const drawn = pictureOf(player).blocks;
    drawn.delete(keyOf(effect.block));
    if (!effect.restore) {
      // Throws on an unknown material, which must not be kept.
      blocks.stateId(effect.material);
      drawn.set(keyOf(effect.block), effect);
    }
    refresh(player, effect.block);
  });

  bridge.handle("show_lines", ({ key, lines }, player) => {
    if (lines.length > 0) pictureOf(player).lines.set(key, lines);
    else pictureOf(player).lines.delete(key);
    traceAll(player, lines);
  });

  bridge.on("welcome", () => {
    for (const player of bridge.players.values()) {
      const picture = pictureOf(player);
      const drawn = [...picture.blocks.values()];
      picture.blocks.clear();
      picture.lines.clear();
      for (const { block } of drawn) refresh(player, block);
    }
  });

  bridge.on("tick", (count) => {
    if (count % LINE_TICKS !== 0) return;
    for (const player of bridge.players.values()) {
      traceAll(player, [...pictureOf(player).lines.values()].flat());
    }
  });
}

/**
 * @param {Player} player
 * @param {Line} line
 */
function trace(player, { start, end, color, density }) {
  const from = vector(centreOf(start));
  const span = vector(end).minus(vector(start));
  const steps = Math.min(Math.max(1, Math.round(span.norm() * density)), MOST_PARTICLES);
  const dust = { type: "dust", data: { color: Number.parseInt(color.slice(1), 16), scale: 1 } };
  for (let step = 0; step <= steps; step++) {
    const spot = from.plus(span.scaled(step / steps));
    if (spot.distanceTo(player.position) <= SIGHT) showParticles(player, dust, spot);
  }
}
