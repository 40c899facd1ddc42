import { randomUUID } from "node:crypto";
import { vector, worldOf } from "./places.js";

/**
 * Adds an entity that flying-squid shows to players, but neither moves nor lets them collect.
 * @param {Server} server
 * @param {string} name
 * @param {Address} address
 * @param {{data?: number, velocity?: Vec3, looks: () => Record<string, [string, unknown]>}} traits
 *   `looks` gives the type and value of each metadata key.
 * @returns {Entity}
 */
export function spawn(server, name, address, { looks, ...traits }) {
  const { id, metadataKeys } = server.registry.entitiesByName[name];
  const entity = server.initEntity("object", id, worldOf(server, address), vector(address));
  Object.assign(entity, { uuid: randomUUID(), name, data: 0, headPitch: 0 }, traits);
  entity.appearance = () => ({
    entityId: entity.id,
    metadata: Object.entries(looks()).map(([key, [type, value]]) => ({
      key: metadataKeys.indexOf(key),
      type,
      value,
    })),
  });
  entity.updateAndSpawn();
  return entity;
}

/**
 * flying-squid sends no metadata on this version.
 * @param {Player} player
 */
export function showAppearances(player) {
  const show = player.spawnEntity;
  player.spawnEntity = (/** @type {Entity} */ entity) => {
    show(entity);
    if (entity.appearance) player._client.write("entity_metadata", entity.appearance());
  };
}
