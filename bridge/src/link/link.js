import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { Outbox } from "./outbox.js";

const FINAL_CLOSES = new Set([1009, 4400, 4401, 4409]);
const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 5000;
/** The hub pings every 10 s, so this much silence is a dead line. */
const LONGEST_SILENCE = 30_000;
const MOST_IN_FLIGHT = 200;
const DISK_PAUSE = 1000;
const LAST_WORDS = 2000;

/**
 * @typedef {object} Listener
 * @property {(effect: Effect) => boolean} apply False if the effect's player has left.
 * @property {() => void} welcomed
 * @property {(fault: string) => void} warn
 */

/**
 * The game socket's address, from the hub's own or from the socket's.
 * @param {string} hub
 */
export function socketUrl(hub) {
  const url = URL.canParse(hub) ? new URL(hub) : undefined;
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) {
    throw new Error(`The hub's address must look like https://example.org, not "${hub}".`);
  }
  const path = url.pathname.replace(/(?<!\/)\/+$/, "").replace(/\/ws\/game$/, "");
  return `${url.protocol.replace("http", "ws")}//${url.host}${path}/ws/game/`;
}

/** The socket to the hub. It resends, reconnects, and applies each numbered effect once. */
export class Link {
  /** Whether the hub has welcomed this run, and is still there. */
  isUp = false;
  #url;
  #token;
  #features;
  #journal;
  #listener;
  #outbox;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {{stream: string, sent: number, welcomed: boolean}} */
  #talk = { stream: "", sent: 0, welcomed: false };
  #pause = FIRST_PAUSE;
  /** @type {NodeJS.Timeout | undefined} */
  #retry;
  /** @type {Promise<void> | undefined} */
  #saving;
  #stopped = false;
  #lastTrouble = "";

  /**
   * @param {{hub: string, token: string, features: string[]}} settings
   * @param {import("./journal.js").Journal} journal
   * @param {Listener} listener
   */
  constructor({ hub, token, features }, journal, listener) {
    if (!/^[!-~]+$/.test(token)) throw new Error("The token is missing, or has spaces in it.");
    this.#url = socketUrl(hub);
    this.#token = token;
    this.#features = features;
    this.#journal = journal;
    this.#listener = listener;
    this.#outbox = new Outbox(journal);
  }

  /** @param {GameEvent} event */
  report(event) {
    this.#outbox.add(event);
  }

  /** Ends a tick. It waits for neither the disk nor the hub. */
  flush() {
    this.#outbox.seal();
    if (this.#saving || !this.#journal.hasChanges) return;
    this.#saving = this.#outbox
      .save()
      .then(
        () => this.#send(),
        (error) => {
          this.#listener.warn(`Puzzles wait until the journal can be written: ${error.message}`);
          return sleep(DISK_PAUSE);
        },
      )
      .finally(() => {
        this.#saving = undefined;
      });
  }

  connect() {
    const outbox = this.#outbox;
    const stream = outbox.oldestStream;
    const socket = new WebSocket(this.#url, {
      headers: { Authorization: `Bearer ${this.#token}` },
      handshakeTimeout: 10_000,
      perMessageDeflate: false,
    });
    this.#socket = socket;
    this.#talk = { stream, sent: 0, welcomed: false };
    let trouble = "";
    const silence = setTimeout(() => {
      trouble = "it has stopped answering";
      socket.terminate();
    }, LONGEST_SILENCE);

    socket.on("open", () => {
      const held = { stream, applied: outbox.applied, sent: outbox.lastSeq(stream) };
      socket.send(
        JSON.stringify({ type: "hello", protocol: 1, ...held, features: this.#features }),
      );
    });
    socket.on("ping", () => silence.refresh());
    socket.on("message", (data) => {
      silence.refresh();
      try {
        if (socket.readyState === WebSocket.OPEN) this.#receive(JSON.parse(String(data)));
      } catch (error) {
        trouble = `it sent a frame that cannot be read (${error})`;
        socket.terminate();
      }
    });
    socket.on("error", (error) => {
      trouble ||= error.message || String(Reflect.get(error, "code"));
    });
    socket.on("close", (code, reason) => {
      clearTimeout(silence);
      this.#closed(code, trouble || String(reason) || `it closed the socket with code ${code}`);
    });
  }

  /** Saves what is left, gives the hub a moment to take it, and hangs up. */
  async stop() {
    const deadline = Date.now() + LAST_WORDS;
    do {
      await this.#saving;
      this.flush();
      await Promise.all([this.#saving, sleep(10)]);
    } while (this.isUp && !this.#outbox.isEmpty && Date.now() < deadline);
    this.#stopped = true;
    clearTimeout(this.#retry);
    this.#socket?.close(1001);
    await this.#saving;
    this.flush();
    await this.#saving;
  }

  /**
   * @param {number} code
   * @param {string} why
   */
  #closed(code, why) {
    this.isUp = false;
    if (this.#stopped) return;
    if (FINAL_CLOSES.has(code)) {
      this.#listener.warn(`The hub refused this server: ${why} Mend that, and restart the server.`);
    } else if (this.#talk.stream !== this.#outbox.oldestStream) {
      this.connect();
    } else {
      if (why !== this.#lastTrouble) this.#listener.warn(`The hub is away: ${why}. Trying again.`);
      this.#lastTrouble = why;
      // Servers that lost the hub together should not all come back at once.
      this.#retry = setTimeout(() => this.connect(), this.#pause * (0.75 + Math.random() / 4));
      this.#pause = Math.min(this.#pause * 2, LONGEST_PAUSE);
    }
  }

  /** @param {{type: string, ack: number, effects: Effect[], seq?: number, message: string}} frame */
  #receive(frame) {
    const { stream } = this.#talk;
    // While an earlier run's stream is finished, effects are left: the hub resends what matters.
    const isThisRun = stream === this.#outbox.stream;
    if (frame.type === "welcome") {
      this.#talk.welcomed = true;
      this.#lastTrouble = "";
      this.isUp = isThisRun;
      if (isThisRun) this.#listener.welcomed();
    } else if (frame.type === "effects") {
      // Not on `welcome`: a hub that cannot commit welcomes every socket, and then closes it.
      if (this.#outbox.isEmpty || frame.ack >= this.#talk.sent) this.#pause = FIRST_PAUSE;
      if (isThisRun) for (const effect of frame.effects) this.#apply(effect);
    } else {
      if (frame.type === "error" && frame.seq)
        this.#listener.warn(`Event skipped: ${frame.message}`);
      return;
    }
    this.#outbox.acknowledge(stream, frame.ack);
    if (stream === this.#outbox.oldestStream) this.#send();
    else this.#socket?.close(1000);
  }

  /** @param {Effect} effect */
  #apply(effect) {
    const { id } = effect;
    if (id === undefined) {
      this.#listener.apply(effect);
    } else if (id > this.#outbox.applied) {
      if (!this.#listener.apply(effect)) this.report({ type: "undelivered", id });
      this.#outbox.applied = id;
    }
  }

  #send() {
    const talk = this.#talk;
    if (!talk.welcomed || this.#socket?.readyState !== WebSocket.OPEN) return;
    let inFlight = 0;
    for (const { seq, frame } of this.#outbox.sendable(talk.stream)) {
      if (++inFlight > MOST_IN_FLIGHT) return;
      if (seq > talk.sent) {
        this.#socket.send(frame);
        talk.sent = seq;
      }
    }
  }
}
