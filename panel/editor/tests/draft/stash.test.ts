import { beforeEach, expect, test } from "vitest";
import { at, door } from "../support/entries";
import { Hub, SNIPPET } from "../support/hub";
import { Browser, isSaved, nextSave, pass } from "../support/tabs";

let [hub, browser] = [] as unknown as [Hub, Browser];

beforeEach(() => {
  hub = new Hub(door());
  browser = new Browser(hub);
});

async function offlineTabs() {
  const tabs = [await browser.open("steve"), await browser.open("steve")] as const;
  for (const tab of tabs) tab.line.isCut = true;
  return tabs;
}

test("two tabs that were closed offline both get their edits saved", async () => {
  const [one, two] = await offlineTabs();
  one.set(["message"], "one");
  two.set(["timeLimit"], 2);
  await Promise.all([one.close(), two.close()]);
  await browser.open("steve");
  await pass(1000);
  expect(hub.data()).toEqual({ ...door(), message: "one", timeLimit: 2 });
  expect(Object.keys(browser.storage)).toEqual([]);
});

test("where two such tabs changed one thing, both values are offered", async () => {
  const [one, two] = await offlineTabs();
  for (const [tab, text] of [
    [one, "one"],
    [two, "two"],
  ] as const) {
    tab.set(["message"], text);
    tab.snippets.reword(SNIPPET, "Solved", text, true);
    await tab.close();
  }
  const tab = await browser.open("steve");
  await pass(1000);
  expect([tab.draft().holds.get(1)?.theirs?.data.message, tab.entry().data.message]).toEqual([
    "one",
    "two",
  ]);
  expect([hub.snippet, tab.snippets.wordingOf(SNIPPET)]).toEqual(["one", "two"]);
});

test("an open tab keeps its edits, and another takes them over once it is closed", async () => {
  const one = await browser.open("steve");
  one.line.isCut = true;
  one.set(["message"], "one");
  const two = await browser.open("steve");
  await pass(5000);
  expect(two.entry().data).toEqual(door());
  await one.close();
  two.reconnect();
  await pass(2000);
  expect(hub.data().message).toBe("one");
});

test("a save that was under way at a reload is not taken for a colleague's", async () => {
  const tab = await browser.open("steve");
  nextSave(tab, { back: 5000 });
  tab.set(["message"], "half");
  await pass(500);
  tab.set(["message"], "half and whole");
  await tab.close();
  const reloaded = await browser.open("steve");
  await pass(1000);
  expect([hub.data().message, isSaved(reloaded)]).toEqual(["half and whole", true]);
});

const RELEASED = "puzzlehub:http://hub.test/:steve:unsaved:";
const stash = (name: string, value: unknown) => {
  browser.storage[RELEASED + name] = JSON.stringify(value);
};

test("what the first release stashed is saved, whatever lies beside it", async () => {
  const base = hub.entries.get(1);
  stash("entry:1", { base, mine: { ...base, data: { ...door(), message: "stashed" } } });
  stash(`snippet:${SNIPPET}`, { key: SNIPPET, rewording: { was: "Solved", value: "stashed" } });
  stash("entry:9", { base: { ...base, id: 9 }, mine: base });
  browser.storage[`${RELEASED}entry:5`] = '{"base":';
  hub.edit([{ id: 1, version: 1, data: { ...door(), timeLimit: 5 } }], "alex");
  await browser.open("steve");
  await pass(1000);
  expect(hub.data()).toEqual({ ...door(), message: "stashed", timeLimit: 5 });
  expect(hub.snippet).toBe("stashed");
  expect(Object.keys(browser.storage)).toEqual([`${RELEASED}entry:5`]);
});

test("a clash that the first release stashed is still held, with its position whole", async () => {
  const base = hub.entries.get(1);
  const mine = { ...base, data: { ...door(), center: at(11, 1, 1), message: "stashed" } };
  stash("entry:1", { base, mine, hold: { clashes: [["data", "center", "x"]] } });
  const tab = await browser.open("steve");
  await pass(1000);
  expect([hub.data(), tab.entry().data]).toEqual([door(), mine.data]);
  tab.settle(1, "theirs");
  await pass(1000);
  expect(hub.data()).toEqual({ ...door(), message: "stashed" });
});
