// The feature `world`: surveys of the real blocks and frames that the hub watches.

import { beside, centreOf, chunkOf, FACES, holds, keyOf, worlds } from "../game/places.js";

/** The most that is read in one tick, and so the most in one survey. */
const BLOCKS_PER_TICK = 2048;

/** @param {Bridge} bridge */
export function world(bridge) {
  const { server, blocks, frames, link } = bridge;
  /** @type {Map<string, Box[]>} By chunk. */
  let watched = new Map();
  /** @type {Map<string, Box>} */
  const due = new Map();
  const ask = (/** @type {Box} */ box) => due.set(`${keyOf(box.low)} ${keyOf(box.high)}`, box);

  /** @param {Address} block */
  function noticeChange(block) {
    if (watched.get(chunkOf(block))?.some((box) => holds(box, block))) {
      ask({ low: block, high: block });
    }
  }

  /** @param {Box} box */
  function survey(box) {
    const found = [];
    for (const block of cellsOf(box)) {
      const real = blocks.at(block);
      if (/^(cave_|void_)?air$/.test(real.name)) continue;
      found.push({
        block,
        material: real.name.toUpperCase(),
        solid: real.boundingBox === "block",
        powered: [block, ...neighboursOf(block)].some((cell) => givesPower(blocks.at(cell))),
      });
    }
    const hanging = frames
      .within(box)
      .map(({ block, item, rotation }) => ({ block, item: item?.material, rotation }));
    link.report({ type: "survey", ...box, blocks: found, frames: hanging });
  }

  bridge.handle("watch", ({ boxes }) => {
    watched = new Map();
    due.clear();
    for (const box of boxes) {
      watched.set(chunkOf(box.low), [...(watched.get(chunkOf(box.low)) ?? []), box]);
      for (const layers of slices(box)) ask(layers);
    }
  });
  bridge.on("block", (/** @type {Address} */ block) => {
    // Its neighbours may have gained or lost its power.
    for (const cell of [block, ...neighboursOf(block)]) noticeChange(cell);
  });
  bridge.on("frame", noticeChange);

  bridge.on("tick", () => {
    let budget = BLOCKS_PER_TICK;
    for (const [key, box] of due) {
      const home = worlds(server).get(box.low.world);
      if (home && !home.getLoadedColumnAt(box.low)) {
        // One a tick, since making a chunk is slow.
        home.getColumnAt(box.low);
        return;
      }
      budget -= volumeOf(box);
      if (budget < 0) return;
      due.delete(key);
      if (home) survey(box);
      else link.report({ type: "survey", ...box, loaded: false });
    }
  });

  bridge.handle("set_frame", ({ block, rotation, item }) => {
    const frame = frames.at(block);
    // A player may have broken or filled the frame since the hub last heard of it.
    const spare = item && (frame ? frame.item : item);
    if (spare) bridge.ground.drop(spare, centreOf(block));
    if (frame) frames.set({ ...frame, rotation, item: item ?? frame.item });
    else noticeChange(block);
  });
}

/** @param {Address} block */
const neighboursOf = (block) => FACES.map((_, direction) => beside(block, direction));

/** @param {any} real flying-squid has no redstone, so power reaches only the blocks beside it. */
function givesPower(real) {
  const { powered, power } = real?.getProperties() ?? {};
  return real?.name === "redstone_block" || powered === true || Number(power) > 0;
}

/** @param {Box} box */
const volumeOf = ({ low, high }) =>
  (high.x - low.x + 1) * (high.y - low.y + 1) * (high.z - low.z + 1);

/**
 * @param {Box} box
 * @returns {Generator<Box>}
 */
function* slices({ low, high }) {
  const height = Math.floor(BLOCKS_PER_TICK / volumeOf({ low, high: { ...high, y: low.y } }));
  for (let y = low.y; y <= high.y; y += height) {
    yield { low: { ...low, y }, high: { ...high, y: Math.min(y + height - 1, high.y) } };
  }
}

/**
 * @param {Box} box
 * @returns {Generator<Address>}
 */
function* cellsOf({ low, high }) {
  for (let y = low.y; y <= high.y; y++) {
    for (let z = low.z; z <= high.z; z++) {
      for (let x = low.x; x <= high.x; x++) yield { world: low.world, x, y, z };
    }
  }
}
