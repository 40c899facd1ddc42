// Core events: who is online, where they are, and the commands that they run.

import { addressOf, keyOf } from "../game/places.js";

const OPERATORS_PERMISSIONS = ["puzzle.admin"];
/** In the order of Minecraft's ids. */
const MODES = ["SURVIVAL", "CREATIVE", "ADVENTURE", "SPECTATOR"];

/** @param {Bridge} bridge */
export function presence(bridge) {
  const { server, players } = bridge;

  /** @param {Player} player */
  function announce(player) {
    const { username: name, puzzleGroups: groups } = player;
    const [position, mode] = [addressOf(server, player), MODES[player.gameMode]];
    bridge.report("join", player, { name, position, groups, mode });
  }

  /** @param {Player} player */
  function follow(player) {
    let block = keyOf(addressOf(server, player));
    const noticeMove = () => {
      const position = addressOf(server, player);
      if (keyOf(position) === block || !players.has(player.uuid)) return;
      block = keyOf(position);
      bridge.report("move", player, { position });
    };
    player.on("move_done", noticeMove);
    player.on("change_world", noticeMove);
    player.on("respawned", () => {
      block = keyOf(addressOf(server, player));
      bridge.report("respawn", player, { position: addressOf(server, player) });
    });

    const updateHealth = player.updateHealth;
    player.updateHealth = (/** @type {number} */ health) => {
      if (health <= 0 && player.health > 0) bridge.report("death", player);
      updateHealth(health);
    };
    const setGameMode = player.setGameMode;
    player.setGameMode = (/** @type {number} */ id) => {
      setGameMode(id);
      bridge.report("mode", player, { mode: MODES[player.gameMode] });
    };
    player.setPuzzleGroups = (/** @type {Record<string, string>} */ groups) => {
      player.puzzleGroups = groups;
      announce(player);
    };
    player.once("disconnected", () => {
      players.delete(player.uuid);
      bridge.report("quit", player);
      bridge.emit("quit", player);
    });
  }

  server.on("newPlayer", (/** @type {Player} */ player) =>
    player.once("spawned", () => {
      if (player.disconnected) return;
      bridge.inventories.open(player);
      players.set(player.uuid, player);
      follow(player);
      announce(player);
      bridge.emit("join", player);
    }),
  );
  bridge.on("welcome", () => {
    for (const player of players.values()) announce(player);
  });

  server.commands.add({
    base: "setgroup",
    info: "Puts a player into a group, such as a party, or into none",
    usage: "/setgroup <player> <group entry id> [group]",
    op: true,
    parse: (/** @type {string} */ line) => line.match(/^(\S+) (\S+)(?: (.+))?$/) ?? false,
    action(/** @type {string[]} */ [, name, entry, group]) {
      const player = server.getPlayer(name);
      if (!players.has(player?.uuid)) return `${name} is not online.`;
      player.setPuzzleGroups({ ...player.puzzleGroups, [entry]: group ?? null });
      return `${name} is now in ${group ?? "no group"}.`;
    },
  });
  server.commands.add({
    base: "typewriter",
    aliases: ["tw"],
    info: "Puzzle commands",
    usage: "/tw puzzle status",
    onlyPlayer: true,
    action(/** @type {string} */ line, /** @type {{player: Player}} */ { player }) {
      bridge.report("command", player, {
        line,
        permissions: player.op ? OPERATORS_PERMISSIONS : [],
      });
    },
  });
}
