import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Journal } from "../src/link/journal.js";
import { socketUrl } from "../src/link/link.js";
import { Outbox } from "../src/link/outbox.js";

function fresh(context) {
  const folder = mkdtempSync(join(tmpdir(), "journal-"));
  const path = join(folder, "journal.jsonl");
  const journal = new Journal(path);
  context.after(() => journal.close().then(() => rmSync(folder, { recursive: true })));
  return { journal, path, saved: () => Object.fromEntries(new Journal(path).table("t")) };
}

const sendable = (outbox) => [...outbox.sendable(outbox.stream)].map(({ frame }) => frame);

test("a commit that a crash cut short is left out whole", async (context) => {
  const { journal, path, saved } = fresh(context);
  journal.set("t", "a", 1);
  journal.set("t", "b", 2);
  await journal.commit();
  journal.set("t", "b", null);
  await journal.commit();
  appendFileSync(path, '[["t","a",5],["t","c"');
  assert.deepEqual(saved(), { a: 1 });
});

test("a commit holds nothing that came after it began", async (context) => {
  const { journal, saved } = fresh(context);
  for (const value of [1, 3]) {
    journal.set("t", "a", value);
    const commit = journal.commit();
    journal.set("t", "a", value + 1);
    await commit;
    assert.deepEqual(saved(), { a: value });
  }
});

test("the file does not grow for ever", async (context) => {
  const { journal, path, saved } = fresh(context);
  for (let round = 0; round < 12; round++) {
    journal.set("t", "a", `${round}`.padEnd(400_000));
    await journal.commit();
  }
  assert.ok(statSync(path).size < 2_000_000);
  assert.equal(saved().a.trim(), "11");
});

test("damage is named, not skipped", (context) => {
  const { path, saved } = fresh(context);
  writeFileSync(path, "[]\nnonsense\n[]\n");
  assert.throws(saved, /Line 2 of .* is damaged/);
});

test("a batch that cannot be saved is held back until it can", async (context) => {
  const { journal, path } = fresh(context);
  const outbox = new Outbox(journal);
  outbox.add({ type: "quit" });
  outbox.seal();
  mkdirSync(`${path}.new`);
  await assert.rejects(outbox.save());
  assert.deepEqual([sendable(outbox), journal.hasChanges], [[], true]);
  rmSync(`${path}.new`, { recursive: true });
  await outbox.save();
  assert.equal(sendable(outbox).length, 1);
  assert.equal(new Outbox(new Journal(path)).oldestStream, outbox.stream);
});

test("a huge tick is split within the hub's limits, and covers effects last", async (context) => {
  const outbox = new Outbox(fresh(context).journal);
  for (let count = 0; count < 25_000; count++) outbox.add({ type: "move" });
  for (let count = 0; count < 9; count++) outbox.add({ type: "survey", text: "€".repeat(400_000) });
  outbox.applied = 7;
  outbox.seal();
  await outbox.save();
  const frames = sendable(outbox);
  const batches = frames.map((frame) => JSON.parse(frame));
  assert.ok(frames.every((frame) => Buffer.byteLength(frame) < 4 * 1024 * 1024));
  assert.ok(batches.every(({ events }) => events.length <= 20_000));
  assert.equal(batches.flatMap(({ events }) => events).length, 25_009);
  assert.equal(
    batches.findIndex(({ applied }) => applied === 7),
    batches.length - 1,
  );
});

test("the socket is found from the hub's address", () => {
  assert.equal(socketUrl("https://example.org/puzzles/"), "wss://example.org/puzzles/ws/game/");
  assert.equal(socketUrl("ws://localhost:8000/ws/game/"), "ws://localhost:8000/ws/game/");
});
