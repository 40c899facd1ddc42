// The feature `guards`: clicks and placements that must not reach the real world.

import { keyOf } from "../game/places.js";
import { reported } from "../game/stacks.js";

/** @param {Bridge} bridge */
export function guards(bridge) {
  /** @type {Map<Player, Map<string, {clicks: Set<string>, placements: Set<string>}>>} */
  const guarded = new Map();

  bridge.handle("guard", ({ key, clicks, placements }, player) => {
    const own = guarded.get(player) ?? new Map();
    guarded.set(player, own);
    if (clicks.length + placements.length === 0) own.delete(key);
    else
      own.set(key, {
        clicks: new Set(clicks.map(keyOf)),
        placements: new Set(placements.map(keyOf)),
      });
  });
  bridge.on("welcome", () => guarded.clear());
  bridge.on("quit", (player) => guarded.delete(player));

  bridge.on("click", (player, click) => {
    const own = [...(guarded.get(player)?.values() ?? [])];
    const { block, cell } = click;
    const held = bridge.inventories.held(player);
    if (own.some(({ clicks }) => clicks.has(keyOf(block)))) {
      click.cancelled = true;
    } else if (cell && held && own.some(({ placements }) => placements.has(keyOf(cell)))) {
      click.cancelled = true;
      click.sequels.push({ type: "place", block: cell, held: reported(held) });
    }
  });
}
