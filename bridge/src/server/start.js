// Starts flying-squid with the bridge in it. See `--help`.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { socketUrl } from "../link/link.js";
import { readOptions, USAGE } from "./options.js";

/** @param {ReturnType<typeof readOptions>} options */
async function start({ hub, token, folder, host, port, offline, op, viewDistance, ...options }) {
  socketUrl(hub);
  // These take a second to load, which a mistyped option should not cost.
  const { default: squid } = await import("flying-squid");
  const { EMPTY_SCENE, stage } = await import("./scene.js");
  const plugin = await import("../plugin.js");
  const scene = options.scene ? JSON.parse(readFileSync(options.scene, "utf8")) : {};

  const server = squid.createMCServer({
    version: "1.21.4",
    host,
    port,
    "online-mode": !offline,
    motd: "Puzzlehub",
    "max-players": 20,
    "max-entities": 10_000,
    "view-distance": viewDistance,
    "player-list-text": { header: "Puzzlehub", footer: " " },
    gameMode: 0,
    difficulty: 0,
    kickTimeout: 30_000,
    worldFolder: join(folder, "world"),
    generation: { name: "superflat", options: {} },
    plugins: {},
    // Without this, flying-squid exits with status 0 when it crashes.
    debug: () => {},
  });
  server.addPlugin("puzzlehub", plugin, { hub, token, journal: join(folder, "journal.jsonl") });
  server.once("pluginsReady", () => stage(server.puzzlehub, { ...EMPTY_SCENE, ...scene }));
  server.on("newPlayer", (/** @type {Player} */ player) =>
    player.once("connected", () => {
      player.op = op.some((name) => name.toLowerCase() === player.username.toLowerCase());
    }),
  );
  await once(server, "ready");
  // Lets a plugin's failure to start come out as an unhandled rejection first.
  await setImmediate();
  // flying-squid lets anyone use these on anyone.
  for (const command of ["kill", "effect"]) server.commands.hash[command].setOp(true);
  return server;
}

/** @param {Server} server */
function stopOnSignals(server) {
  const stop = () => server.quit().then(() => process.exit(0));
  for (const signal of ["SIGINT", "SIGTERM"]) {
    // flying-squid's own handler exits before anything is saved.
    process.removeAllListeners(signal).on(signal, stop);
  }
  // Its console reads a terminal's Ctrl-C as a key.
  process.stdin.on("keypress", (_, key) => key?.ctrl && key.name === "c" && stop());
}

/** @param {any} error */
function refuse(error) {
  const isTaken = error.code === "EADDRINUSE";
  console.error(
    isTaken ? `Port ${error.port} is in use. Choose another with --port.` : error.message,
  );
  process.exit(1);
}

/** @type {Server} */
export let server;

process.on("unhandledRejection", refuse);
try {
  const options = readOptions(process.argv.slice(2), process.env);
  if (options.help) {
    console.log(USAGE);
  } else {
    server = await start(options);
    stopOnSignals(server);
    // One packet that flying-squid cannot handle should not end everyone's game.
    process.off("unhandledRejection", refuse).on("unhandledRejection", (error) => {
      server.err(error instanceof Error ? error.stack : String(error));
    });
    server.info(`Minecraft 1.21.4 is at ${options.host}:${server.listeningPort}. Ctrl-C stops it.`);
  }
} catch (error) {
  refuse(error);
}
