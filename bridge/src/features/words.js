// The feature `words`: letter blocks, the logs that drop them and the tools that strike them.
// flying-squid has no structures, End, dragon or exploding beds, so none is ever reported.

import { addressOf, beside, FACES, keyOf } from "../game/places.js";

const LONGEST_ROW = 64;
const CREATIVE = 1;
const OPERATORS_PERMISSIONS = ["charmedchars.admin"];

/** @param {Bridge} bridge */
export function words(bridge) {
  const { server, blocks, inventories, ground, journal } = bridge;
  /** @type {WordSetup | undefined} */
  let game;
  /** @type {Map<number, WordSetup["items"][0]>} The game's blocks, by the state that each has. */
  let tiles = new Map();
  const commands = new Set();

  const tileAt = (/** @type {Address} */ block) => tiles.get(blocks.at(block)?.stateId);

  /** @param {WordSetup | undefined} setup */
  function adopt(setup) {
    game = setup;
    if (!setup) return;
    const placeable = setup.items.filter(({ state }) => state);
    tiles = new Map(placeable.map((item) => [blocks.stateId(item.material, item.state), item]));
    for (const base of setup.commands.filter((name) => !commands.has(name))) {
      commands.add(base);
      server.commands.add({
        base,
        info: "A command of the word game",
        usage: `/${base}`,
        onlyPlayer: true,
        action(/** @type {string} */ rest, /** @type {{player: Player}} */ { player }) {
          const permissions = player.op ? OPERATORS_PERMISSIONS : [];
          bridge.report("command", player, { line: `${base} ${rest}`, permissions });
        },
      });
    }
  }

  /** @param {Player} player */
  function toolOf(player) {
    const { material = "AIR", id = "" } = inventories.held(player) ?? {};
    return game?.tools.some((tool) => tool === material || tool === id) && { material, id };
  }

  /** @param {Player} player */
  function locate(player) {
    const dimension = player.world === server.netherworld ? "nether" : "overworld";
    if (game) bridge.report("whereabouts", player, { dimension });
  }

  /**
   * The struck block, and the unbroken rows of the game's blocks that start beside it.
   * @param {Address} struck
   */
  function rowsThrough(struck) {
    const found = [struck];
    for (const direction of FACES.keys()) {
      let block = beside(struck, direction);
      for (let left = LONGEST_ROW; left > 0 && tileAt(block); left--) {
        found.push(block);
        block = beside(block, direction);
      }
    }
    return found.map((block) => ({ block, id: tileAt(block)?.id }));
  }

  // Kept, so that placed letters are still letters when the server starts while the hub is away.
  adopt(journal.table("words").get("game"));
  bridge.handle("word_game", ({ game: setup }) => {
    journal.set("words", "game", setup ?? null);
    adopt(setup);
    for (const player of bridge.players.values()) locate(player);
  });

  server.onItemPlace("note_block", (/** @type {any} */ { item }) => {
    const { id } = bridge.stacks.stack(item);
    const kind = server.registry.blocksByName.note_block;
    const [stateId = kind.defaultState] = [...tiles].find(([, tile]) => tile.id === id) ?? [];
    return { id: kind.id, data: stateId - kind.minStateId };
  });

  bridge.on("click", (player, { block, button, cancelled, sequels }) => {
    const tool = button === "left" && !cancelled && tileAt(block) && toolOf(player);
    if (tool) sequels.push({ type: "strike", block, tool, blocks: rowsThrough(block) });
  });

  bridge.on("join", (player) => {
    locate(player);
    player.on("change_world", () => locate(player));
    player.on("dug_cancel", (/** @type {any} */ dug) => {
      if (player.gameMode === CREATIVE) return;
      const block = addressOf(server, { world: player.world, position: dug.position });
      const [material, tool] = [dug.block.name.toUpperCase(), toolOf(player)];
      const tile = tileAt(block);
      // The hub may have taken a letter while it was being dug.
      if (tile || tiles.has(dug.block.stateId)) dug.dropBlock = false;
      if (tile) {
        const name_components = { text: tile.name.replace(/<\w+>/, "") };
        ground.drop({ material, id: tile.id, name: tile.name, name_components }, block);
      } else if (tool && game?.woods.includes(material)) {
        dug.dropBlock = false;
        bridge.report("mine", player, { block, material, tool });
      }
    });
  });

  /** Blocks that are being removed: flying-squid changes its world a moment later. */
  const leaving = new Set();
  bridge.handle("take_blocks", async ({ ticket, blocks: wanted }, player) => {
    const stands = (/** @type {Tile} */ { block, id }) =>
      tileAt(block)?.id === id && !leaving.has(keyOf(block));
    if (!wanted.every(stands)) return;
    const removals = wanted.map(async ({ block }) => {
      leaving.add(keyOf(block));
      await blocks.set(block, "AIR");
      leaving.delete(keyOf(block));
    });
    bridge.report("blocks_taken", player, { ticket, blocks: wanted });
    await Promise.all(removals);
  });
}
