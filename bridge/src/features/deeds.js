// Core effects with an id: those that change the world or pay a player.

import { addressOf, vector, worldOf } from "../game/places.js";
import { bare, ticks } from "./display.js";

const [AMBIENT, PARTICLES, ICON] = [1, 2, 4];

/** @param {Bridge} bridge */
export function deeds(bridge) {
  const { server, inventories, ground, blocks } = bridge;

  bridge.handle("give_item", ({ item }, player) => inventories.give(player, item));
  bridge.handle("remove_item", ({ item }, player) => inventories.remove(player, item));
  bridge.handle("drop_item", ({ item, position }, player) =>
    ground.drop(item, position ?? addressOf(server, player)),
  );
  bridge.handle("set_block", ({ block, material }) => blocks.set(block, material));

  bridge.handle("command", async ({ as, line, sudo }, player) => {
    const isConsole = as === "console";
    const context = isConsole ? {} : { player };
    const answer = await server.commands.use(
      line,
      context,
      Boolean(isConsole || sudo || player.op),
    );
    if (answer && isConsole) server.info(answer);
    else if (answer) player.chat(answer);
  });

  bridge.handle("teleport", async ({ position }, player) => {
    const world = worldOf(server, position);
    if (world !== player.world) await player.changeWorld(world);
    player.gaze = {
      yaw: position.yaw ?? player.gaze.yaw,
      pitch: position.pitch ?? player.gaze.pitch,
    };
    await player.teleport(vector(position));
  });

  bridge.handle("potion", ({ potion, duration, amplifier, ambient, particles, icon }, player) => {
    const name = bare(potion).replaceAll("_", "").replace("unluck", "badluck");
    const kind = server.registry.effectsArray.find(
      (/** @type {{name: string}} */ each) => each.name.toLowerCase() === name,
    );
    if (!kind) throw new Error(`There is no potion effect named ${potion}.`);
    const target = { entityId: player.id, effectId: kind.id };
    const flags = (ambient ? AMBIENT : 0) | (particles ? PARTICLES : 0) | (icon ? ICON : 0);
    player._client.write("entity_effect", {
      ...target,
      amplifier,
      duration: ticks(duration),
      flags,
    });
    clearTimeout(player.effects[kind.id]?.timeout);
    const wearOff = () => player.removeEffect(kind.id);
    const timeout = setTimeout(
      wearOff,
      duration < 0 ? 2 ** 31 - 1 : Math.min(duration, 2 ** 31 - 1),
    );
    player.effects[kind.id] = { amplifier, duration: ticks(duration), particles, timeout };
  });

  bridge.handle("run_entry", ({ entry }, player) => {
    const run = bridge.entries.get(entry.type ?? "");
    if (!run) throw new Error(`No plugin on this server runs entries of type ${entry.type}.`);
    return run(player, entry);
  });
}
