import { mkdirSync, readFileSync } from "node:fs";
import { open, rename } from "node:fs/promises";
import { dirname } from "node:path";

const LEAST_REWRITE = 1024 * 1024;
const ROWS_PER_LINE = 200;

/** @typedef {[table: string, key: string, value: unknown]} Row */

/**
 * Tables of JSON values, in a file that takes one line per commit. A crash keeps each commit whole
 * or not at all. A stored value must be replaced, never changed in place.
 */
export class Journal {
  /** @type {Map<string, Map<string, any>>} */
  #tables = new Map();
  /** @type {Map<string, Row>} */
  #changes = new Map();
  #path;
  /** @type {import("node:fs/promises").FileHandle | undefined} */
  #file;
  /** How much may be appended before the file is written afresh. */
  #room = 0;

  /** @param {string} path */
  constructor(path) {
    this.#path = path;
    mkdirSync(dirname(path), { recursive: true });
    const lines = readFileSync(path, { encoding: "utf8", flag: "a+" }).split("\n");
    // What follows the last line break is a commit that a crash cut short.
    for (const [index, line] of lines.slice(0, -1).entries()) {
      try {
        for (const [table, key, value] of JSON.parse(line)) this.set(table, key, value);
      } catch (cause) {
        throw new Error(`Line ${index + 1} of ${path} is damaged.`, { cause });
      }
    }
    this.#changes.clear();
  }

  get hasChanges() {
    return this.#changes.size > 0;
  }

  /**
   * @param {string} name
   * @returns {ReadonlyMap<string, any>} In the order in which the keys were added.
   */
  table(name) {
    return this.#rows(name);
  }

  /**
   * @param {string} table
   * @param {string} key
   * @param {unknown} value `null` deletes the row.
   */
  set(table, key, value) {
    if (value !== null) this.#rows(table).set(key, value);
    else if (!this.#rows(table).delete(key)) return;
    this.#changes.set(`${table}/${key}`, [table, key, value]);
  }

  /** Puts the tables, as they are now, on disk. Wait for one commit before starting the next. */
  async commit() {
    const changes = this.#changes;
    this.#changes = new Map();
    try {
      if (this.#file && this.#room > 0) {
        const line = `${JSON.stringify([...changes.values()])}\n`;
        this.#room -= line.length;
        await this.#file.appendFile(line);
        await this.#file.datasync();
      } else {
        await this.#rewrite();
      }
    } catch (error) {
      // The file may now end in half a line.
      this.#room = 0;
      this.#changes = new Map([...changes, ...this.#changes]);
      throw error;
    }
  }

  async close() {
    const file = this.#file;
    this.#file = undefined;
    await file?.close();
  }

  async #rewrite() {
    const rows = [...this.#tables].flatMap(([name, table]) =>
      [...table].map(([key, value]) => [name, key, value]),
    );
    await this.close();
    const draft = `${this.#path}.new`;
    this.#file = await open(draft, "w");
    let size = 0;
    for (let start = 0; start < rows.length; start += ROWS_PER_LINE) {
      const line = `${JSON.stringify(rows.slice(start, start + ROWS_PER_LINE))}\n`;
      size += line.length;
      await this.#file.appendFile(line);
    }
    await this.#file.sync();
    await rename(draft, this.#path);
    if (process.platform !== "win32") {
      const folder = await open(dirname(this.#path));
      await folder.sync().finally(() => folder.close());
    }
    this.#room = Math.max(LEAST_REWRITE, size);
  }

  /** @param {string} name */
  #rows(name) {
    const rows = this.#tables.get(name) ?? new Map();
    this.#tables.set(name, rows);
    return rows;
  }
}
