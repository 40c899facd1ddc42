import { EventEmitter } from "node:events";
import { Blocks } from "./game/blocks.js";
import { Frames } from "./game/frames.js";
import { Ground } from "./game/ground.js";
import { Inventories } from "./game/inventories.js";
import { Stacks } from "./game/stacks.js";
import { Journal } from "./link/journal.js";
import { Link } from "./link/link.js";

/**
 * What the features share: the link, the players whom the hub knows of, and the game's parts.
 * @extends {EventEmitter<Happenings>}
 */
export class Bridge extends EventEmitter {
  /** @type {Map<string, Player>} By UUID. */
  players = new Map();
  /** @type {Map<string, (player: Player) => unknown>} By name, without percent signs. */
  placeholders = new Map();
  /** @type {Map<string, (player: Player, data: unknown) => unknown>} By the variable's entry id. */
  variables = new Map();
  /** @type {Map<string, (player: Player, entry: object) => unknown>} By entry type. */
  entries = new Map();
  /** @type {Map<string, ((effect: any, player: Player) => unknown)[]>} */
  #handlers = new Map();

  /**
   * @param {Server} server
   * @param {{hub: string, token: string, journal: string, features: string[]}} settings
   */
  constructor(server, settings) {
    super();
    this.setMaxListeners(0);
    this.server = server;
    this.journal = new Journal(settings.journal);
    this.link = new Link(settings, this.journal, {
      apply: (effect) => this.#apply(effect),
      welcomed: () => {
        server.info("Joined the hub.");
        this.emit("welcome");
      },
      warn: (fault) => server.warn(fault),
    });
    this.stacks = new Stacks(server.registry);
    this.blocks = new Blocks(this);
    this.ground = new Ground(this);
    this.inventories = new Inventories(this);
    this.frames = new Frames(this);
  }

  /**
   * Queues an event for this tick's batch.
   * @param {string} type
   * @param {Player} player
   * @param {object} [fields]
   */
  report(type, player, fields) {
    this.link.report({ type, player: player.uuid, ...fields });
  }

  /**
   * Adds a handler for an effect. Whatever it must not lose, it changes before it first waits.
   * @template {keyof Effects} Type
   * @param {Type} type
   * @param {(effect: Effects[Type], player: Player) => unknown} handler
   */
  handle(type, handler) {
    this.#handlers.set(type, [...(this.#handlers.get(type) ?? []), handler]);
  }

  /** @param {Effect} effect */
  #apply(effect) {
    const handlers = this.#handlers.get(effect.type);
    if (!handlers) return true;
    const player = effect.player && this.players.get(effect.player);
    if (effect.player && !player) return false;
    for (const handler of handlers) {
      // One that fails still counts: the hub would only send it again.
      (async () => handler(effect, player))().catch((error) =>
        this.server.warn(`Effect ${JSON.stringify(effect)} failed: ${error.message}`),
      );
    }
    return true;
  }
}
