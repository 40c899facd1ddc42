import { randomUUID } from "node:crypto";

/** In characters. At three bytes each, a frame still stays under the hub's 4 MiB. */
const LONGEST_BATCH = 1_000_000;
const MOST_EVENTS = 20_000;

/** @typedef {{stream: string, seq: number, frame: string}} Batch */

/** Events on their way to the hub: gathered, sealed into batches, saved and acknowledged. */
export class Outbox {
  /** Names this run of the server. */
  stream = randomUUID();
  #journal;
  /** @type {string[]} */
  #events = [];
  #seq = 0;
  #savedSeq = 0;
  #sealedApplied;

  /** @param {import("./journal.js").Journal} journal */
  constructor(journal) {
    this.#journal = journal;
    /** @type {number} The id of the last numbered effect that was dealt with. */
    this.applied = this.#sealedApplied = journal.table("link").get("applied") ?? 0;
  }

  /** @returns {ReadonlyMap<string, Batch>} */
  get #batches() {
    return this.#journal.table("batches");
  }

  get isEmpty() {
    return this.#batches.size === 0;
  }

  /** The stream to speak on: an earlier run's, for as long as it has batches left. */
  get oldestStream() {
    return this.#batches.values().next().value?.stream ?? this.stream;
  }

  /** @param {string} stream */
  lastSeq(stream) {
    if (stream === this.stream) return this.#seq;
    return [...this.#batches.values()].findLast((batch) => batch.stream === stream)?.seq ?? 0;
  }

  /** @param {GameEvent} event */
  add(event) {
    this.#events.push(JSON.stringify(event));
  }

  /** Ends a tick's batch. */
  seal() {
    const events = this.#events;
    if (events.length === 0 && this.applied === this.#sealedApplied) return;
    this.#events = [];
    let start = 0;
    let length = 0;
    for (const [index, event] of events.entries()) {
      length += event.length;
      if (index > start && (length > LONGEST_BATCH || index - start === MOST_EVENTS)) {
        // Only the last part covers new effects, so that none is forgotten before its report.
        this.#store(events.slice(start, index), this.#sealedApplied);
        [start, length] = [index, event.length];
      }
    }
    this.#store(events.slice(start), this.applied);
    this.#sealedApplied = this.applied;
    this.#journal.set("link", "applied", this.applied);
  }

  /** Call it right after `seal`, so that the commit holds each change with its report. */
  async save() {
    const seq = this.#seq;
    await this.#journal.commit();
    this.#savedSeq = seq;
  }

  /**
   * A stream's batches that may be sent. Only saved ones may: the hub must never act on something
   * that a crash could undo.
   * @param {string} stream
   */
  *sendable(stream) {
    for (const batch of this.#batches.values()) {
      if (batch.stream !== stream || (stream === this.stream && batch.seq > this.#savedSeq)) return;
      yield batch;
    }
  }

  /**
   * @param {string} stream
   * @param {number} ack
   */
  acknowledge(stream, ack) {
    for (const { seq } of this.sendable(stream)) {
      if (seq > ack) return;
      this.#journal.set("batches", `${stream}/${seq}`, null);
    }
  }

  /**
   * @param {string[]} events
   * @param {number} applied
   */
  #store(events, applied) {
    const { stream } = this;
    const seq = ++this.#seq;
    const head = `"type":"events","seq":${seq},"at":${Date.now()},"applied":${applied}`;
    const frame = `{${head},"events":[${events.join(",")}]}`;
    this.#journal.set("batches", `${stream}/${seq}`, { stream, seq, frame });
  }
}
