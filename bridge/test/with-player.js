// The server, with a player who logs in on its first run: what `check_bridge --with-player` wants.

import { existsSync } from "node:fs";

const folder = process.argv[process.argv.indexOf("--folder") + 1];
const isFirstRun = !existsSync(`${folder}/world`);
const { server } = await import("../src/server/start.js");
if (isFirstRun) {
  const { default: mineflayer } = await import("mineflayer");
  const address = { host: "127.0.0.1", port: server.listeningPort };
  mineflayer.createBot({ ...address, username: "Steve", version: "1.21.4", auth: "offline" });
}
