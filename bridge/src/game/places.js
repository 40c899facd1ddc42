import { Vec3 } from "vec3";

/** In the order of Minecraft's direction ids. */
export const FACES = ["DOWN", "UP", "NORTH", "SOUTH", "WEST", "EAST"];
const STEPS = [
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
  [-1, 0, 0],
  [1, 0, 0],
];

/**
 * A server's worlds, under the names that Bukkit would give them.
 * @param {Server} server
 * @returns {Map<string, World>}
 */
export function worlds(server) {
  return new Map([
    ["world", server.overworld],
    ["world_nether", server.netherworld],
  ]);
}

/**
 * @param {Server} server
 * @param {{world: string}} address
 */
export function worldOf(server, { world }) {
  const found = worlds(server).get(world);
  if (!found) throw new Error(`This server has no world named ${world}.`);
  return found;
}

/**
 * @param {Server} server
 * @param {{world: World, position: {x: number, y: number, z: number}}} entity
 * @returns {Address}
 */
export function addressOf(server, { world, position: { x, y, z } }) {
  return { world: world === server.netherworld ? "world_nether" : "world", x, y, z };
}

/** @param {Address} address */
export const vector = ({ x, y, z }) => new Vec3(x, y, z);

/**
 * Names the block that an address is in.
 * @param {Address} address
 */
export const keyOf = ({ world, x, y, z }) =>
  `${world} ${Math.floor(x)} ${Math.floor(y)} ${Math.floor(z)}`;

/**
 * Names the chunk that an address is in.
 * @param {{world: string, x: number, z: number}} address
 */
export const chunkOf = ({ world, x, z }) => `${world} ${Math.floor(x) >> 4} ${Math.floor(z) >> 4}`;

/**
 * @param {Address} block
 * @param {number} direction
 * @returns {Address}
 */
export function beside({ world, x, y, z }, direction) {
  const [dx, dy, dz] = STEPS[direction] ?? [0, 0, 0];
  return { world, x: x + dx, y: y + dy, z: z + dz };
}

/**
 * @param {Box} box
 * @param {Address} block
 */
export const holds = ({ low, high }, { world, x, y, z }) =>
  world === low.world &&
  low.x <= x &&
  x <= high.x &&
  low.y <= y &&
  y <= high.y &&
  low.z <= z &&
  z <= high.z;

/**
 * @param {Address} block
 * @returns {Address}
 */
export const centreOf = ({ world, x, y, z }) => ({ world, x: x + 0.5, y: y + 0.5, z: z + 0.5 });
