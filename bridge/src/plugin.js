// The flying-squid plugin. Its settings are `hub`, `token` and `journal`, a file's path.

import { Bridge } from "./bridge.js";
import { away } from "./features/away.js";
import { capture } from "./features/capture.js";
import { clicks } from "./features/clicks.js";
import { deeds } from "./features/deeds.js";
import { display } from "./features/display.js";
import { drawing } from "./features/drawing.js";
import { guards } from "./features/guards.js";
import { items } from "./features/items.js";
import { presence } from "./features/presence.js";
import { values } from "./features/values.js";
import { words } from "./features/words.js";
import { world } from "./features/world.js";
import { mendPlayer, mendServer } from "./game/mends.js";

const MINECRAFT = "1.21.4";
const CORE = [presence, clicks, drawing, deeds];
/** The protocol's optional features, by the names that `hello` gives them. */
const FEATURES = { components: display, capture, guards, world, items, values, words, away };

/**
 * @param {Server} server
 * @param {{version: string, "view-distance": number}} options
 */
function load(server, options) {
  if (options.version !== MINECRAFT) {
    throw new Error(`The bridge speaks Minecraft ${MINECRAFT}, not ${options.version}.`);
  }
  const { settings } = Object.values(server.plugins).find((plugin) => plugin.server === load);
  const { hub, token = process.env.PUZZLEHUB_TOKEN ?? "", journal = "puzzlehub.jsonl" } = settings;
  // flying-squid starts this plugin before most of its own.
  server.once("pluginsReady", () => {
    mendServer(server);
    server.on("newPlayer", (/** @type {Player} */ player) => mendPlayer(player, server, options));
    const bridge = new Bridge(server, { hub, token, journal, features: Object.keys(FEATURES) });
    for (const install of [...CORE, ...Object.values(FEATURES)]) install(bridge);
    server.puzzlehub = bridge;
    server.once("ready", () => run(bridge));
  });
}

export { load as server };

/** @param {Bridge} bridge */
function run(bridge) {
  const { server, link } = bridge;
  link.connect();
  const tick = () => {
    bridge.emit("tick", server.tickCount);
    link.flush();
  };
  server.on("tick", tick);

  const quit = server.quit;
  /** @type {Promise<void> | undefined} */
  let quitting;
  server.quit = (/** @type {string} */ reason) => {
    quitting ??= (async () => {
      server.off("tick", tick);
      await quit(reason).catch((/** @type {Error} */ error) => server.warn(error.message));
      await Promise.all([link.stop(), server.overworld.waitSaving()]);
    })();
    return quitting;
  };
}
