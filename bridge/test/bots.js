// Runs mineflayer bots for tests/bridge. Each line in is [bot, action, ...arguments], and each line
// out is {result} or {error}.

import { on, once } from "node:events";
import { createInterface } from "node:readline";
import mineflayer from "mineflayer";
import nbt from "prismarine-nbt";
import { Vec3 } from "vec3";

const FACES = ["DOWN", "UP", "NORTH", "SOUTH", "WEST", "EAST"];
const YAWS = { SOUTH: 0, WEST: 90, NORTH: 180, EAST: 270 };
const NOTED = /^(block_change|sound_effect|stop_sound|set_title_.*|close_window|entity_effect)$/;

const bots = new Map();
const vector = ({ x, y, z }) => new Vec3(x, y, z);
const plain = (tag) => tag && nbt.simplify(tag);
const describe = (item) =>
  item && {
    material: item.name.toUpperCase(),
    amount: item.count,
    slot: item.slot,
    name: plain(item.customName),
  };

async function join(name, port) {
  const options = { host: "127.0.0.1", port, username: name, version: "1.21.4", auth: "offline" };
  const bot = mineflayer.createBot({ ...options, physicsEnabled: false, respawn: false });
  Object.assign(bot, { heard: [], particles: new Map(), sequence: 0, faults: [] });
  bot.on("error", (error) => bot.faults.push(String(error)));
  bot.on("message", (message, slot) =>
    bot.heard.push({ packet: slot === "game_info" ? "action_bar" : "chat", text: String(message) }),
  );
  bot._client.on("packet", (data, { name: packet }) => {
    if (packet === "block_change") {
      data = { ...data.location, material: bot.registry.blocksByStateId[data.type].name };
    }
    if (NOTED.test(packet)) bot.heard.push({ packet, ...data });
    if (packet === "world_particles")
      bot.particles.set(JSON.stringify(data.particle), data.particle);
  });
  // flying-squid ends a login by placing the player a second time, once they have looked around.
  bot.once("spawn", () => bot._client.write("flying", { flags: { onGround: true } }));
  let placings = 0;
  await arrival(bot, "position", () => ++placings === 2);
  if (bot._client.ended) throw new Error("It was not let in.");
  bots.set(name, bot);
  return bot._client.uuid;
}

/** Waits for a packet, or for the end. `once` in a loop would miss those that are read together. */
async function arrival(bot, name, isWanted) {
  for await (const [packet] of on(bot._client, name, { close: ["end"] })) {
    if (isWanted(packet)) return;
  }
}

/** Waits until the server has dealt with all that the bot sent, and the bot has read its answers. */
async function catchUp(bot) {
  if (bot._client.ended || bot._client.socket.writableCorked) return;
  const answered = arrival(bot, "ping_response", () => true);
  bot._client.write("ping_request", { id: 0n });
  await answered;
}

/** Sends a packet that the client numbers, and waits until the server has dealt with it. */
async function guess(bot, packet, fields) {
  const sequence = ++bot.sequence;
  bot._client.write(packet, { ...fields, sequence });
  await arrival(bot, "acknowledge_player_digging", ({ sequenceId }) => sequenceId === sequence);
}

const frameAt = (bot, block) =>
  Object.values(bot.entities).find(
    ({ name, position }) => name === "item_frame" && position.floored().equals(vector(block)),
  );

const ACTIONS = {
  async quit(bot) {
    if (bot._client.ended) return;
    bot.quit();
    await once(bot, "end");
  },
  /** Keeps back what the bot sends, as a bad line does, until `recover` sends it all at once. */
  lag: (bot) => bot._client.socket.cork(),
  recover: (bot) => bot._client.socket.uncork(),
  go(bot, position) {
    bot.entity.position = vector(position);
    bot._client.write("position", { ...position, flags: { onGround: true } });
  },
  async look(bot, facing, pitch = 0) {
    const radians = (degrees) => (degrees * Math.PI) / 180;
    await bot.look(radians(180 - YAWS[facing]), radians(-pitch), true);
    bot._client.write("look", { yaw: YAWS[facing], pitch, flags: { onGround: true } });
  },
  /** Right-clicks a block, or the frame that hangs in it. */
  async click(bot, block, face = "UP") {
    const frame = frameAt(bot, block);
    if (frame) return bot.activateEntity(frame);
    const cursor = { cursorX: 0.5, cursorY: 0.5, cursorZ: 0.5 };
    const aim = { hand: 0, location: block, direction: FACES.indexOf(face), ...cursor };
    return guess(bot, "block_place", { ...aim, insideBlock: false, worldBorderHit: false });
  },
  /** Digs a block out, or punches the frame that hangs in it. */
  async dig(bot, block) {
    const frame = frameAt(bot, block);
    if (frame) return bot.attack(frame);
    for (const status of [0, 2])
      await guess(bot, "block_dig", { status, location: block, face: 1 });
  },
  /** Hits a block, and stops before it breaks. */
  async punch(bot, block) {
    for (const status of [0, 1])
      await guess(bot, "block_dig", { status, location: block, face: 1 });
  },
  /** Holds something on the hotbar or, with no material, nothing. */
  hold(bot, material) {
    const hotbar = bot.inventory.slots.slice(36, 45);
    const slot = hotbar.findIndex((item) => item?.name === material?.toLowerCase());
    if (slot < 0) throw new Error(`There is no ${material} on the hotbar.`);
    bot.setQuickBarSlot(slot);
  },
  drop(bot, all = false) {
    const nowhere = { location: new Vec3(0, 0, 0), face: 0, sequence: 0 };
    bot._client.write("block_dig", { status: all ? 3 : 4, ...nowhere });
  },
  async click_slot(bot, slot, mouseButton = 0, mode = 0) {
    const guessed = { changedSlots: [], cursorItem: { itemCount: 0 } };
    bot._client.write("window_click", {
      windowId: 0,
      stateId: 0,
      slot,
      mouseButton,
      mode,
      ...guessed,
    });
    await once(bot._client, "window_items");
  },
  say: (bot, text) => bot.chat(text),
  respawn: (bot) => bot._client.write("client_command", { actionId: "perform_respawn" }),

  block(bot, position) {
    const block = bot.blockAt(vector(position));
    return block && { material: block.name.toUpperCase(), ...block.getProperties() };
  },
  frame(bot, block) {
    const [slot, rotation] = frameAt(bot, block)?.metadata.slice(8, 10) ?? [];
    return slot && { item: bot.registry.items[slot.itemId]?.name.toUpperCase() ?? null, rotation };
  },
  items: (bot) => bot.inventory.items().map(describe),
  lying: (bot) =>
    Object.values(bot.entities)
      .filter(({ name, metadata }) => name === "item" && metadata[8])
      .map((entity) => ({ ...describe(entity.getDroppedItem()), position: entity.position })),
  others: (bot) =>
    Object.values(bot.entities)
      .filter((entity) => entity.type === "player" && entity !== bot.entity)
      .map(({ username }) => username),
  position: (bot) => bot.entity.position,
  health: (bot) => bot.health,
  heard: (bot) => bot.heard,
  particles: (bot) => [...bot.particles.values()],
};

async function act(name, action, rest) {
  if (action === "join") return join(name, ...rest);
  const bot = bots.get(name);
  if (action === "quit") return ACTIONS.quit(bot);
  if (bot.faults.length) throw new Error(bot.faults);
  await catchUp(bot);
  const result = await ACTIONS[action](bot, ...rest);
  await catchUp(bot);
  return result;
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, action, ...rest] = JSON.parse(line);
  try {
    const result = await act(name, action, rest);
    const text = (_, value) => (typeof value === "bigint" ? String(value) : value);
    process.stdout.write(`>${JSON.stringify({ result: result ?? null }, text)}\n`);
  } catch (error) {
    process.stdout.write(`>${JSON.stringify({ error: error.stack })}\n`);
  }
}
process.exit(0);
