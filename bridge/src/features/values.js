// The feature `values`: placeholders and variables. Other plugins add theirs to the bridge's maps.

const POLL_TICKS = 10;

/** @param {Bridge} bridge */
export function values(bridge) {
  const { server, players } = bridge;
  bridge.placeholders
    .set("player_health", (player) => player.health)
    .set("player_food_level", (player) => player.food)
    .set("player_level", (player) => player.xpLevel)
    .set("player_x", (player) => Math.floor(player.position.x))
    .set("player_y", (player) => Math.floor(player.position.y))
    .set("player_z", (player) => Math.floor(player.position.z))
    .set("server_online", () => server.players.length);

  /** @type {Pick<Effects["watch"], "placeholders" | "variables">} */
  let wanted = { placeholders: [], variables: [] };
  /** @type {WeakMap<Player, string>} */
  let lastSent = new WeakMap();

  /** @param {Player} player */
  function update(player) {
    const placeholders = wanted.placeholders.flatMap((name) => {
      const value = bridge.placeholders.get(name)?.(player);
      return value === undefined ? [] : [[name, String(value)]];
    });
    const variables = wanted.variables.flatMap(({ key, ref, data }) => {
      const value = bridge.variables.get(ref)?.(player, data);
      return value === undefined ? [] : [[key, value]];
    });
    const fields = {
      placeholders: Object.fromEntries(placeholders),
      variables: Object.fromEntries(variables),
    };
    const now = JSON.stringify(fields);
    if (placeholders.length + variables.length > 0 && now !== lastSent.get(player)) {
      lastSent.set(player, now);
      bridge.report("values", player, fields);
    }
  }

  bridge.handle("watch", (watch) => {
    wanted = watch;
    lastSent = new WeakMap();
    players.forEach(update);
  });
  bridge.on("join", update);
  bridge.on("tick", (count) => {
    if (count % POLL_TICKS === 0) players.forEach(update);
  });
}
