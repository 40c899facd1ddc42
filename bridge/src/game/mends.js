// What flying-squid 1.12 lacks or gets wrong on Minecraft 1.21.4, where play depends on it.

import { showAppearances } from "./entities.js";
import { intercept, receiveInOrder } from "./packets.js";
import { worlds } from "./places.js";

const STILL = { dx: 0, dy: 0, dz: 0, flags: {} };

/** @param {Server} server */
export function mendServer(server) {
  for (const world of worlds(server).values()) keepChunks(world, server);
  // On this version its own colour codes reach the chat as they are.
  for (const name in server.color) server.color[name] = server.color[name].replace("&", "§");
}

/**
 * flying-squid defines these afresh for each player who connects.
 * @param {Server} server
 */
function mendPlayerList(server) {
  const sendList = server._sendPlayerList;
  // It sends the list to everyone but the newcomer, who then sees nobody.
  server._sendPlayerList = () => sendList({ _writeOthers: server._writeAll });
  server._sendPlayerEventLeave = (/** @type {Player} */ player) => {
    if (player.uuid) player._writeOthers("player_remove", { players: [player.uuid] });
  };
}

/**
 * @param {World} world
 * @param {Server} server
 */
function keepChunks(world, server) {
  // Two loads of one chunk at once would each install their own copy, and lose the other's changes.
  const load = world.getColumn.bind(world);
  const loading = new Map();
  world.getColumn = async (/** @type {number} */ x, /** @type {number} */ z) => {
    const key = `${x},${z}`;
    if (world.columns[key]) return world.columns[key];
    if (!loading.has(key)) {
      loading.set(
        key,
        load(x, z).finally(() => loading.delete(key)),
      );
    }
    return loading.get(key);
  };

  // An unload that waited for a save goes ahead even if a player has since come back.
  const unload = world.forceUnloadColumn.bind(world);
  world.forceUnloadColumn = (/** @type {string} */ key, /** @type {number[]} */ ...chunk) => {
    const sees = (/** @type {Player} */ player) =>
      player.world === world && player.loadedChunks[key];
    if (server.players.some(sees)) world.unloadQueue.delete(key);
    else unload(key, ...chunk);
  };
}

/**
 * @param {Player} player
 * @param {Server} server
 * @param {{"view-distance": number}} options
 */
export function mendPlayer(player, server, options) {
  const client = player._client;
  receiveInOrder(player);
  player.entityType = server.registry.entitiesByName.player.id;
  // The client says how far it sees before flying-squid listens.
  player.view ??= options["view-distance"];
  /** In degrees; flying-squid keeps only bytes. */
  player.gaze = { yaw: 0, pitch: 0 };
  for (const name of ["look", "position_look"]) {
    client.on(name, (/** @type {Packet} */ { yaw, pitch }) => {
      player.gaze = { yaw, pitch };
    });
  }
  client.on("entity_action", (/** @type {Packet} */ { actionId }) => {
    if (/_sneaking$/.test(actionId)) player.crouching = actionId === "start_sneaking";
  });
  // The client measures its latency with this.
  client.on("ping_request", (/** @type {Packet} */ { id }) =>
    client.write("ping_response", { id }),
  );
  // The one who dug a block is not told that it is gone, so their client would put it back.
  player.changeBlock = (/** @type {Vec3} */ position, /** @type {number} */ type) =>
    player.setBlock(position, server.registry.blocks[type].defaultState);
  mendPlayerList(server);
  awaitTeleports(player);
  completePackets(player);
  showAppearances(player);
  refuseDoubles(player, server);
  followWithChunks(player);
  mendRespawn(player, server);
}

/**
 * Until a client confirms a teleport, its moves are from before it, and would put the player back.
 * @param {Player} player
 */
function awaitTeleports(player) {
  const client = player._client;
  const write = client.write.bind(client);
  let [sent, confirmed] = [0, 0];
  client.write = (/** @type {string} */ name, /** @type {Packet} */ packet) =>
    write(name, name === "position" ? { ...packet, teleportId: ++sent } : packet);
  client.on("teleport_confirm", (/** @type {Packet} */ { teleportId }) => {
    confirmed = teleportId;
  });
  for (const name of ["position", "position_look"]) {
    intercept(player, name, () => confirmed !== sent);
  }
}

/** @param {Player} player */
function completePackets(player) {
  const client = player._client;
  const write = client.write.bind(client);
  /** @type {[string, Packet][] | undefined} The client has no world to put these in yet. */
  let early = [];
  client.write = (/** @type {string} */ name, /** @type {Packet} */ packet) => {
    if (name === "login") {
      const worldState = { ...packet.worldState, gamemode: gameModeOf(player) };
      write(name, { ...packet, worldState });
      write("game_state_change", { reason: "level_chunks_load_start", gameMode: 0 });
      const waiting = early ?? [];
      early = undefined;
      for (const each of waiting) client.write(...each);
    } else if (early && name !== "kick_disconnect") early.push([name, packet]);
    else if (name === "position") write(name, { ...packet, ...STILL, ...player.gaze });
    else if (name === "entity_teleport") write(name, { ...STILL, ...packet });
    else if (name === "sound_effect" && packet.sound.data) writeNamedSound(client, packet);
    else write(name, packet);
  };
}

/**
 * minecraft-protocol skips the zero before a sound's name, and so sends whatever was in memory.
 * @param {any} client
 * @param {Packet} params
 */
function writeNamedSound(client, params) {
  const bytes = client.serializer.createPacketBuffer({ name: "sound_effect", params });
  bytes[1] = 0;
  client.writeRaw(bytes);
}

/** @param {Player} player */
const gameModeOf = (player) => ["survival", "creative", "adventure", "spectator"][player.gameMode];

/**
 * One account online twice would have two copies of its inventory.
 * @param {Player} player
 * @param {Server} server
 */
function refuseDoubles(player, server) {
  const isDouble = (/** @type {Entity} */ other) =>
    other !== player && other._client?.uuid === player._client.uuid;
  if (Object.values(server.entities).some(isDouble)) {
    player.save = async () => {};
    player.login = async () => player._client.end("You are already connected.");
  }
}

/**
 * The client discards chunks that are far from the last centre it was given.
 * @param {Player} player
 */
function followWithChunks(player) {
  let centre = "";
  const recentre = () => {
    const [chunkX, chunkZ] = [player.position.x, player.position.z].map(
      (at) => Math.floor(at) >> 4,
    );
    if (centre === `${chunkX} ${chunkZ}`) return false;
    centre = `${chunkX} ${chunkZ}`;
    player._client.write("update_view_position", { chunkX, chunkZ });
    return true;
  };
  player.on("sendChunk", recentre);
  // flying-squid looks only before a move, so it sends no chunks after a teleport.
  player.on("move_done", () => {
    if (recentre()) player.worldSendRestOfChunks();
  });
}

/**
 * @param {Player} player
 * @param {Server} server
 */
function mendRespawn(player, server) {
  player._sendRespawn = () => {
    const worldState = { ...server.registry.loginPacket.worldState, gamemode: gameModeOf(player) };
    player._client.write("respawn", { worldState, copyMetadata: 0 });
    player._client.write("game_state_change", { reason: "level_chunks_load_start", gameMode: 0 });
  };
  intercept(player, "client_command", ({ actionId }) => {
    if (actionId === "perform_respawn" && player.health <= 0) {
      player._sendRespawn();
      player.sendSelfPosition(player.spawnPoint.clone());
      player.updateHealth(20);
      player.nearbyEntities = [];
      player.updateAndSpawn();
      player.worldSendRestOfChunks();
      player.emit("respawned");
    }
    return true;
  });
}
