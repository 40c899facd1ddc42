import { randomUUID } from "node:crypto";
import { Vec3 } from "vec3";
import { spawn } from "./entities.js";
import { addressOf, keyOf, vector } from "./places.js";

// Minecraft's own figures, in blocks and ticks.
const GRAVITY = 0.04;
const AIR_DRAG = 0.98;
const FLOOR_DRAG = 0.6;
const THROW_SPEED = 0.3;
const THROW_HEIGHT = 1.32;
const THROWN_DELAY = 40;
const DROPPED_DELAY = 10;
const LIFETIME = 6000;
const REACH = 1.4;
const VOID = -128;

/**
 * @typedef {object} Lying
 * @property {string} key
 * @property {Stack} stack
 * @property {Entity} entity
 * @property {Vec3} motion
 * @property {number} delay Ticks until it can be picked up.
 * @property {number} age
 * @property {boolean} resting
 * @property {Vec3} reportedAt
 * @property {string} [thrower]
 */

/**
 * Items on the ground. flying-squid's own are invisible on this version, lose their count and name,
 * and are not saved.
 */
export class Ground {
  #bridge;
  /** @type {Map<string, Lying>} */
  #items = new Map();

  /** @param {Bridge} bridge */
  constructor(bridge) {
    const { server, journal } = bridge;
    this.#bridge = bridge;
    for (const [key, { stack, address }] of journal.table("ground")) this.#add(key, stack, address);
    bridge.on("tick", () => {
      for (const lying of this.#items.values()) this.#tick(lying);
    });
    bridge.on("block", () => {
      for (const lying of this.#items.values()) lying.resting = false;
    });

    const spawnObject = server.spawnObject;
    server.spawnObject = (/** @type {any[]} */ ...[type, world, position, options]) => {
      const kind = server.registry.items[options.itemId];
      if (type !== server.registry.entitiesByName.item.id || !kind) {
        return spawnObject(type, world, position, options);
      }
      const stack = { material: kind.name.toUpperCase(), amount: options.itemCount ?? 1 };
      return this.drop(stack, addressOf(server, { world, position }));
    };
  }

  /**
   * @param {Stack} stack
   * @param {Address} address
   */
  drop(stack, address) {
    if (stack.material === "AIR" || (stack.amount ?? 1) < 1) return undefined;
    return this.#add(randomUUID(), stack, address).entity;
  }

  /**
   * @param {Player} player
   * @param {Stack} stack
   */
  throw(player, stack) {
    const [yaw, pitch] = [player.gaze.yaw, player.gaze.pitch].map((turn) => (turn * Math.PI) / 180);
    const ahead = new Vec3(-Math.sin(yaw), 0, Math.cos(yaw)).scaled(Math.cos(pitch));
    const motion = ahead.offset(0, -Math.sin(pitch), 0).scaled(THROW_SPEED).offset(0, 0.1, 0);
    const from = addressOf(this.#bridge.server, player);
    const lying = this.#add(randomUUID(), stack, { ...from, y: from.y + THROW_HEIGHT }, motion);
    Object.assign(lying, { thrower: player.uuid, delay: THROWN_DELAY });
    this.#moved(lying);
  }

  /**
   * Removes a whole stack, if it is still there.
   * @param {string} key
   */
  take(key) {
    const lying = this.#items.get(key);
    if (!lying) return undefined;
    this.#items.delete(key);
    this.#bridge.journal.set("ground", key, null);
    lying.entity.destroy();
    return lying.stack;
  }

  /**
   * @param {string} key
   * @param {Stack} stack
   * @param {Address} address
   */
  #add(key, stack, address, motion = new Vec3(0, 0, 0)) {
    const { server, stacks, journal } = this.#bridge;
    const item = stacks.item(stack);
    item.count = Math.min(item.count, item.stackSize);
    /** @type {Lying} */
    const lying = {
      key,
      stack,
      motion,
      entity: {},
      delay: DROPPED_DELAY,
      age: 0,
      resting: false,
      reportedAt: vector(address),
    };
    lying.entity = spawn(server, "item", address, {
      velocity: motion.scaled(20),
      looks: () => ({ item: ["item_stack", stacks.slot(item)] }),
    });
    this.#items.set(key, lying);
    journal.set("ground", key, { stack, address });
    return lying;
  }

  /** @param {Lying} lying */
  #tick(lying) {
    // An offering must outlast an outage.
    if (this.#bridge.link.isUp) lying.age++;
    if (lying.age > LIFETIME || lying.entity.position.y < VOID) {
      this.take(lying.key);
      return;
    }
    if (!lying.resting) this.#fall(lying);
    if (--lying.delay <= 0) this.#offer(lying);
  }

  /** @param {Lying} lying */
  #fall(lying) {
    const { server, blocks } = this.#bridge;
    const { entity, motion } = lying;
    const from = addressOf(server, entity);
    if (!blocks.at(from)) return;
    const isSolid = (/** @type {Address} */ at) =>
      blocks.at({ ...at, x: Math.floor(at.x), y: Math.floor(at.y), z: Math.floor(at.z) })
        ?.boundingBox !== "empty";

    const to = { ...from };
    // Under a block a tick, so that it cannot pass through a floor.
    motion.y = Math.max(motion.y - GRAVITY, -0.99);
    const landed = motion.y < 0 && isSolid({ ...to, y: to.y + motion.y });
    if (landed) to.y = Math.floor(to.y + motion.y) + 1;
    for (const axis of /** @type {const} */ (["y", "x", "z"])) {
      if ((axis === "y" && landed) || isSolid({ ...to, [axis]: to[axis] + motion[axis] })) {
        motion[axis] = 0;
      }
      to[axis] += motion[axis];
    }
    motion.scale(landed ? AIR_DRAG * FLOOR_DRAG : AIR_DRAG);
    entity.position = new Vec3(to.x, to.y, to.z);
    entity.velocity = motion.scaled(20);
    lying.resting = landed && motion.norm() < 0.01 && !isSolid(to);
    const hasSettled = lying.resting && entity.position.distanceTo(lying.reportedAt) > 0.05;
    if (keyOf(to) !== keyOf(from) || hasSettled) this.#moved(lying);
  }

  /** @param {Lying} lying */
  #moved(lying) {
    const { key, stack, entity, motion, resting, thrower } = lying;
    lying.reportedAt = entity.position;
    const { server, journal, players } = this.#bridge;
    const address = addressOf(server, entity);
    journal.set("ground", key, { stack, address });
    entity._writeOthersNearby("sync_entity_position", {
      ...{ ...address, entityId: entity.id, yaw: 0, pitch: 0, onGround: resting },
      ...{ dx: motion.x, dy: motion.y, dz: motion.z },
    });
    const player = thrower && players.get(thrower);
    if (player) this.#bridge.emit("drop", player, key, stack, address);
  }

  /** @param {Lying} lying */
  #offer({ key, stack, entity }) {
    const { server, players, inventories } = this.#bridge;
    for (const player of players.values()) {
      const { x, y, z } = entity.position.minus(player.position);
      const isNear = Math.max(Math.abs(x), Math.abs(z), Math.abs(y - 0.8)) <= REACH;
      if (!isNear || player.world !== entity.world || player.health <= 0) continue;
      const left = inventories.stow(player, stack);
      const amount = (stack.amount ?? 1) - left;
      if (amount === 0) continue;
      const address = addressOf(server, entity);
      entity._writeOthersNearby("collect", {
        collectedEntityId: entity.id,
        collectorEntityId: player.id,
        pickupItemCount: amount,
      });
      this.take(key);
      this.drop({ ...stack, amount: left }, address);
      this.#bridge.emit("pickup", player, { ...stack, amount }, address);
      return;
    }
  }
}
