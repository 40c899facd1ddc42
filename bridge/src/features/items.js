// The feature `items`: what players hold, drop and pick up, and taking it from them.

import { matches, reported } from "../game/stacks.js";

const CREATIVE = 1;

/** @param {Bridge} bridge */
export function items(bridge) {
  const { inventories, ground } = bridge;

  bridge.on("click", (player, click) => {
    const held = inventories.held(player);
    if (held) click.details.held = reported(held);
  });
  bridge.on("drop", (player, entity, item, position) =>
    bridge.report("drop", player, { entity, item: reported(item), position }),
  );
  bridge.on("pickup", (player, item, position) =>
    bridge.report("pickup", player, { item: reported(item), position }),
  );

  bridge.handle("take_item", ({ item: wanted, ticket, entity, inventory }, player) => {
    const confirm = (/** @type {Stack | undefined} */ item, free = false) =>
      item && bridge.report("taken", player, { ticket, item: reported(item), free });
    if (entity !== undefined) return confirm(ground.take(entity));
    if (inventory) return confirm(inventories.takeAll(player, wanted));
    const held = inventories.held(player);
    if (!held || !matches(held, wanted)) return undefined;
    if (player.gameMode === CREATIVE) return confirm({ ...held, amount: 1 }, true);
    return confirm(inventories.takeOneHeld(player));
  });
}
