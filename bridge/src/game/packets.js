import nbt from "prismarine-nbt";

/** @type {WeakMap<Player, {name: string, swallows: (packet: Packet) => boolean}[]>} */
const interceptors = new WeakMap();

/**
 * Has a player's packets dealt with one after another, and through `intercept`. flying-squid awaits
 * its plugins before it moves a player, so a click or a command read with that move overtook it.
 * @param {Player} player
 */
export function receiveInOrder(player) {
  const client = player._client;
  const emit = client.emit.bind(client);
  interceptors.set(player, []);
  const receive = (/** @type {string} */ name, /** @type {unknown[]} */ ...rest) =>
    interceptors.get(player)?.some((each) => each.name === name && each.swallows(rest[0])) ||
    emit(name, ...rest);
  client.emit = (/** @type {string} */ event, /** @type {any[]} */ ...rest) => {
    const isPacket = rest[1]?.name === event;
    if (!isPacket && event !== "end") return emit(event, ...rest);
    // Immediates keep their order, and pending promise callbacks run between them.
    setImmediate(receive, event, ...rest);
    return true;
  };
}

/**
 * Sees a player's packets of one kind before flying-squid, and before earlier interceptors.
 * @param {Player} player
 * @param {string} name
 * @param {(packet: Packet) => boolean} swallows True keeps the packet from flying-squid.
 */
export function intercept(player, name, swallows) {
  interceptors.get(player)?.unshift({ name, swallows });
}

/**
 * A text component as the NBT that packets carry.
 * @param {unknown} value
 * @returns {any}
 */
export function textTag(value) {
  if (typeof value === "boolean") return { type: "byte", value: Number(value) };
  if (typeof value === "number") return { type: "int", value };
  if (Array.isArray(value)) {
    // An NBT list holds one type only.
    const parts = value.map((part) => textTag(typeof part === "string" ? { text: part } : part));
    return { type: "list", value: { type: "compound", value: parts.map((part) => part.value) } };
  }
  if (typeof value !== "object" || value === null) return nbt.string(String(value));
  // The client refuses an empty `extra`.
  const fields = Object.entries(value).filter(([, field]) => field?.length !== 0 || field === "");
  return nbt.comp(Object.fromEntries(fields.map(([key, field]) => [key, textTag(field)])));
}

/**
 * @param {Player} player
 * @param {Component} component
 * @param {"chat" | "action_bar"} slot
 */
export function tell(player, component, slot) {
  player._client.write("system_chat", {
    content: textTag(component),
    isActionBar: slot === "action_bar",
  });
}

/**
 * @param {Player} player
 * @param {{type: string, data?: unknown}} particle
 * @param {{x: number, y: number, z: number}} position
 * @param {{count?: number, offset?: number[], speed?: number}} [spread]
 */
export function showParticles(player, particle, { x, y, z }, spread = {}) {
  const { count = 1, offset: [offsetX, offsetY, offsetZ] = [0, 0, 0], speed = 0 } = spread;
  player._client.write("world_particles", {
    longDistance: false,
    alwaysShow: true,
    ...{ x, y, z, offsetX, offsetY, offsetZ },
    velocityOffset: speed,
    amount: count,
    particle,
  });
}
