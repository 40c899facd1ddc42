// The feature `capture`: a click that gives the editor a position.

/** @param {Bridge} bridge */
export function capture(bridge) {
  /** @type {WeakMap<Player, number>} */
  const requests = new WeakMap();

  bridge.handle("capture", ({ request }, player) => requests.set(player, request));
  bridge.on("click", (player, click) => {
    if (!requests.has(player)) return;
    click.cancelled = click.claimed = true;
    bridge.report("captured", player, { request: requests.get(player), block: click.block });
    requests.delete(player);
  });
}
