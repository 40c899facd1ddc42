import { beforeEach, expect, test } from "vitest";
import { action, at, door, lever } from "../support/entries";
import { Hub, SNIPPET } from "../support/hub";
import { Browser, isSaved, nextSave, pass, type Tab } from "../support/tabs";

let [hub, steve, alex] = [] as unknown as [Hub, Tab, Tab];

beforeEach(async () => {
  hub = new Hub(door(), action("a"));
  const browser = new Browser(hub);
  [steve, alex] = [await browser.open("steve"), await browser.open("alex")];
});

const saves = (tab: Tab) => tab.line.requests.filter(({ method }) => method === "PATCH").length;

/** Steve does the first with no connection, while Alex does the second. */
async function atOnce(mine: () => void, theirs: () => void) {
  steve.line.isCut = true;
  mine();
  theirs();
  await pass(1000);
  steve.reconnect();
  await pass(3000);
}

test.each([
  ["mine", at(11, 63, -20)],
  ["theirs", at(30, 63, -7)],
] as const)(
  "keeping %s of two positions saves that one whole, and the rest",
  async (side, kept) => {
    await atOnce(
      () => steve.changeEntry(1, (data) => ({ ...data, center: at(11, 63, -20), message: "mine" })),
      () => alex.set(["center"], at(30, 63, -7)),
    );
    expect(steve.entry().data.center).toEqual(at(11, 63, -20));
    steve.set(["timeLimit"], 5);
    steve.settle(1, side);
    await pass(1000);
    expect(hub.data()).toEqual({ ...door(), center: kept, message: "mine", timeLimit: 5 });
  },
);

test("a clash stays with its row while the list changes", async () => {
  await atOnce(
    () => steve.set(["levers", 2, "position"], at(98)),
    () => alex.set(["levers", 2, "position"], at(99)),
  );
  alex.set(["levers", 0], undefined);
  await pass(1000);
  steve.settle(1, "theirs");
  await pass(1000);
  expect(hub.data().levers).toEqual([lever(12, 1), lever(99, 2)]);
});

test("an entry is not deleted over an edit that its deleter has not seen", async () => {
  await atOnce(
    () => steve.changeEntries([1], () => ({ deleted: true })),
    () => alex.set(["message"], "theirs"),
  );
  expect(steve.draft().holds.get(1)?.theirs).toMatchObject({ deleted: false });
  expect(hub.entries.get(1)?.deleted).toBe(false);
});

test("an entry that is deleted during a clash is still there for whoever takes theirs", async () => {
  await atOnce(
    () => steve.set(["message"], "mine"),
    () => alex.set(["message"], "theirs"),
  );
  steve.changeEntries([1], () => ({ deleted: true }));
  steve.settle(1, "theirs");
  await pass(1000);
  expect(hub.entries.get(1)).toMatchObject({ deleted: false, data: { message: "theirs" } });
});

test("undoing Take theirs asks again, also while the rest is being saved", async () => {
  await atOnce(
    () => steve.changeEntry(1, (data) => ({ ...data, message: "mine", timeLimit: 5 })),
    () => alex.set(["message"], "theirs"),
  );
  nextSave(steve, { back: 500 });
  steve.settle(1, "theirs");
  await pass(100);
  for (const move of ["undo", "redo", "undo"] as const) {
    await steve[move]();
    await pass(1000);
    expect(hub.data()).toMatchObject({ message: "theirs", timeLimit: 5 });
    expect(steve.draft().holds.has(1)).toBe(move === "undo");
  }
  expect(steve.entry().data.message).toBe("mine");
});

test("a save that gets no answer is given up and sent again", async () => {
  nextSave(steve, { loses: "request", isSilent: true });
  steve.set(["message"], "typed");
  await pass(11_000);
  expect(steve.draft().trouble).toBe("unreachable");
  await pass(2000);
  expect([hub.data().message, steve.draft().trouble]).toEqual(["typed", null]);
});

test("a line that is slower than the time limit still gets everything through", async () => {
  steve.line.fateOf = () => ({ back: 15_000 });
  steve.set(["message"], "typed");
  await pass(120_000);
  expect(isSaved(steve)).toBe(true);
});

test("a save whose answer was lost is known again under a colleague's later one", async () => {
  nextSave(steve, { loses: "reply" });
  steve.set(["levers", 3], lever(16, 3));
  await pass(415);
  steve.line.isCut = true;
  await pass(500);
  await atOnce(
    () => steve.set(["message"], "mine"),
    () => alex.set(["levers", 3], lever(99, 7)),
  );
  expect(hub.data()).toMatchObject({ message: "mine", levers: [...door().levers, lever(99, 7)] });
  expect(isSaved(steve)).toBe(true);
});

test("a snippet whose answer was lost does not clash with itself", async () => {
  nextSave(steve, { loses: "reply" });
  steve.snippets.reword(SNIPPET, "Solved", "Well", true);
  await pass(415);
  await atOnce(
    () => steve.snippets.reword(SNIPPET, "Well", "Well done", true),
    () => {},
  );
  expect([hub.snippet, isSaved(steve)]).toEqual(["Well done", true]);
});

test("a forbidden edit is held with the hub's reason, and the others are saved", async () => {
  alex.changeEntries([2], () => ({ page: 2 }));
  await pass(1000);
  hub.barred.set(2, "You may edit only the chapter castle.");
  steve.changeEntries([1, 2], () => ({ enabled: false }));
  await pass(60_000);
  expect(steve.draft().holds).toEqual(new Map([[2, { refusal: hub.barred.get(2) }]]));
  expect([hub.entries.get(1)?.enabled, saves(steve)]).toEqual([false, 3]);
  steve.settle(2, "theirs");
  expect([steve.entry(2).enabled, isSaved(steve)]).toEqual([true, true]);
});

test.each([
  ["after the refusal", 1000],
  ["while the refusal is on its way", 500],
])("a refused text is saved once it is corrected %s", async (_, pause) => {
  steve.line.fateOf = () => ({ back: 200 });
  steve.set(["name"], "door \ud83d");
  await pass(pause);
  steve.set(["name"], "door 2");
  await pass(2000);
  steve.snippets.reword(SNIPPET, "Solved", "Well \ud83d", true);
  await pass(pause);
  expect(hub.snippet).toBe("Solved");
  steve.snippets.reword(SNIPPET, "Well \ud83d", "Well done", true);
  await pass(2000);
  expect([hub.data().name, hub.snippet, isSaved(steve)]).toEqual(["door 2", "Well done", true]);
});

test("typing on in a snippet that clashes does not save over the colleague's", async () => {
  await atOnce(
    () => steve.snippets.reword(SNIPPET, "Solved", "Mine", true),
    () => alex.snippets.reword(SNIPPET, "Solved", "Theirs", true),
  );
  steve.snippets.reword(SNIPPET, "Mine", "Mine too", true);
  await pass(2000);
  expect(hub.snippet).toBe("Theirs");
  expect(steve.draft().rewordings.get(SNIPPET)?.refusal).toContain("changed the snippet first");
});

test("edits wait, and are not sent again, until a lost role is given back", async () => {
  hub.viewers.add("steve");
  steve.set(["message"], "typed");
  await pass(60_000);
  expect([steve.draft().trouble, saves(steve)]).toEqual(["forbidden", 1]);
  hub.viewers.clear();
  hub.onWrite();
  await pass(1000);
  expect([hub.data().message, steve.draft().trouble]).toEqual(["typed", null]);
});

test("an edit is saved to a hub that has gone back to a backup", async () => {
  const backup = steve.entry();
  steve.set(["message"], "after the backup");
  await pass(1000);
  hub.entries.set(1, backup);
  hub.revisions.pop();
  steve.set(["timeLimit"], 5);
  await pass(1000);
  expect(hub.data()).toEqual({ ...door(), timeLimit: 5 });
});
