import { parseArgs } from "node:util";

export const USAGE = `Starts a Minecraft 1.21.4 server that is joined to a Puzzlehub.
Its token, from "puzzlehub add_server NAME", goes in PUZZLEHUB_TOKEN.

  --hub URL            The hub. Default: PUZZLEHUB_URL, or else http://127.0.0.1:8000
  --folder DIR         Where the world and the journal are kept. Default: minecraft
  --scene FILE         What to build in a new world. Default: nothing
  --host ADDRESS       Where to listen. Default: 127.0.0.1
  --port PORT          Default: 25565
  --offline            Let players in without checking their accounts
  --op NAME            Make that player an operator; may be repeated
  --view-distance N    In chunks. Default: 6`;

/**
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
export function readOptions(args, env) {
  const { values } = parseArgs({
    args,
    options: {
      hub: { type: "string", default: env.PUZZLEHUB_URL || "http://127.0.0.1:8000" },
      folder: { type: "string", default: "minecraft" },
      scene: { type: "string" },
      host: { type: "string", default: "127.0.0.1" },
      port: { type: "string", default: "25565" },
      offline: { type: "boolean", default: false },
      op: { type: "string", multiple: true, default: [] },
      "view-distance": { type: "string", default: "6" },
      help: { type: "boolean", short: "h" },
    },
  });
  const token = env.PUZZLEHUB_TOKEN?.trim() ?? "";
  if (!token && !values.help) {
    throw new Error('Set PUZZLEHUB_TOKEN to the token that "puzzlehub add_server NAME" prints.');
  }
  return {
    ...values,
    token,
    port: whole("--port", values.port, 0, 65535),
    viewDistance: whole("--view-distance", values["view-distance"], 2, 32),
  };
}

/**
 * @param {string} name
 * @param {string} text
 * @param {number} least
 * @param {number} most
 */
function whole(name, text, least, most) {
  if (/^\d+$/.test(text) && least <= Number(text) && Number(text) <= most) return Number(text);
  throw new Error(`${name} must be a whole number from ${least} to ${most}, not "${text}".`);
}
