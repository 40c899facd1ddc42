import { beforeEach, expect, test } from "vitest";
import { action, at, door, lever, moved } from "../support/entries";
import { Hub, SNIPPET } from "../support/hub";
import { Browser, finished, nextSave, notices, pass, type Tab } from "../support/tabs";

let [hub, steve, alex] = [] as unknown as [Hub, Tab, Tab];

beforeEach(async () => {
  hub = new Hub(door(), action("a"));
  const browser = new Browser(hub);
  [steve, alex] = [await browser.open("steve"), await browser.open("alex")];
});

/** Do each of these, and let it reach the other tab before the next. */
async function inOrder(...deeds: (() => unknown)[]) {
  for (const deed of deeds) {
    await finished(Promise.resolve(deed()));
    await pass(700);
  }
}

test("undo and redo leave a colleague's later rows and order", async () => {
  await inOrder(
    () => steve.set(["triggers"], ["a", "b", "mine"]),
    () => alex.set(["triggers"], ["b", "mine", "a", "theirs"]),
    steve.undo,
  );
  expect(hub.data().triggers).toEqual(["b", "a", "theirs"]);
  await inOrder(steve.redo);
  expect(hub.data().triggers).toEqual(["b", "mine", "a", "theirs"]);
  expect(notices).toEqual([]);
});

test("undo finds its lever where a colleague has moved it", async () => {
  await inOrder(
    () => steve.set(["levers", 0, "position"], at(99)),
    () => alex.set(["levers"], moved([lever(99, 0), lever(12, 1), lever(14, 2)], 0, 2)),
    steve.undo,
  );
  expect(hub.data().levers).toEqual(moved(door().levers, 0, 2));
});

test("a text that a colleague has changed since is left, and there is nothing to redo", async () => {
  await inOrder(
    () => steve.set(["message"], "mine"),
    () => alex.set(["message"], "theirs"),
    steve.undo,
  );
  expect(hub.data().message).toBe("theirs");
  expect(notices).toEqual([expect.stringContaining("was not undone")]);
  expect(steve.useUndo.getState()).toMatchObject({ done: [], undone: [] });
});

test("a colleague's change in the middle of a gesture is no part of it", async () => {
  const drag = Symbol();
  await inOrder(
    () => steve.set(["center"], at(11), drag),
    () => alex.set(["message"], "theirs"),
    () => steve.set(["center"], at(12), drag),
    steve.undo,
  );
  expect(hub.data()).toEqual({ ...door(), message: "theirs" });
});

test("a snippet is undone only while it reads as this tab left it", async () => {
  const reword =
    ({ snippets }: Tab, text: string) =>
    () =>
      snippets.reword(SNIPPET, snippets.wordingOf(SNIPPET), text, true);
  await inOrder(reword(steve, "one"), reword(alex, "theirs"), reword(steve, "two"), steve.undo);
  expect(hub.snippet).toBe("theirs");
  await inOrder(steve.undo);
  expect(hub.snippet).toBe("theirs");
});

test("a value that the hub has respelled is still this tab's to undo", async () => {
  steve.set(["timeLimit"], null);
  await inOrder(() => steve.set(["message"], "in the same save"));
  expect(hub.data()).not.toHaveProperty("timeLimit");
  await steve.undo();
  await inOrder(steve.undo);
  expect(hub.data()).toEqual(door());
});

test("undo brings back nothing that a colleague's Discard took away", async () => {
  await inOrder(
    () => steve.set(["message"], "one"),
    () => steve.set(["message"], "two"),
    () => hub.edit([{ id: 1, version: 3, data: door() }], "alex"),
    steve.undo,
    steve.redo,
    steve.undo,
    steve.redo,
  );
  expect(hub.data()).toEqual(door());
});

test.each([
  ["edited", () => alex.changeEntry(3, (data) => ({ ...data, message: "theirs" }))],
  ["linked to", () => alex.set(["triggers"], [alex.entry(3).data.id])],
])("a new entry that a colleague has %s is not deleted", async (_, deed) => {
  await inOrder(() => steve.addCopies([steve.entry(2)], 1), deed, steve.undo);
  expect(hub.entries.get(3)?.deleted).toBe(false);
});

test("a new entry, its page and its link go and come back as one step", async () => {
  await inOrder(
    () =>
      steve.asOneStep(async () => {
        await steve.addEntryFor(null, action("new"));
        steve.set(["triggers"], ["new"]);
      }),
    steve.undo,
  );
  const state = () => [hub.pages.get(3)?.deleted, hub.entries.get(3)?.deleted, hub.data().triggers];
  expect(state()).toEqual([true, true, ["a", "b"]]);
  await inOrder(steve.redo);
  expect(state()).toEqual([false, false, ["new"]]);
  await inOrder(steve.undo);
  expect(state()).toEqual([true, true, ["a", "b"]]);
});

test("a new page is not deleted with a colleague's puzzle on it, however late that came", async () => {
  await inOrder(() => steve.addPage({ name: "new", type: "manifest" }));
  nextSave(steve, { there: 3000 });
  const undoing = steve.undo();
  await inOrder(
    () => alex.addCopies([alex.entry()], 3),
    () => undoing,
    steve.undo,
  );
  expect(hub.pages.get(3)?.deleted).toBe(false);
  expect(notices).toEqual([
    expect.stringContaining("has put an entry"),
    expect.stringContaining("was not undone"),
  ]);
});

test("of a page's settings, only those still as this tab set them go back", async () => {
  const change = (tab: Tab, fields: object) => () =>
    tab.changePage(tab.livePages()[0] as never, fields);
  await inOrder(
    change(steve, { name: "mine", chapter: "x" }),
    change(alex, { name: "theirs" }),
    steve.undo,
  );
  expect(hub.pages.get(1)).toMatchObject({ name: "theirs", chapter: "" });
  expect(notices).toEqual([expect.stringContaining("except for what has been changed")]);
});

test("an abandoned gesture leaves neither a value nor a step", async () => {
  const typing = Symbol();
  await inOrder(
    () => steve.during(typing, () => steve.set(["radius"], 2, "radius")),
    () => pass(5000),
    () => steve.during(typing, () => steve.set(["radius"], 20, "radius")),
    () => steve.abandon(typing),
  );
  expect(hub.data()).toEqual(door());
  expect(steve.useUndo.getState().done).toEqual([]);
});

test("undo after Keep mine brings the colleague's value back, and then leaves it", async () => {
  steve.line.isCut = true;
  await inOrder(
    () => steve.set(["amount"], 8),
    () => alex.set(["amount"], 9),
    () => steve.reconnect(),
    () => pass(5000),
    () => steve.settle(1, "mine"),
  );
  expect(hub.data().amount).toBe(8);
  await inOrder(steve.undo);
  expect(hub.data().amount).toBe(9);
  await inOrder(steve.undo);
  expect(hub.data().amount).toBe(9);
  await inOrder(steve.redo);
  expect(hub.data().amount).toBe(8);
});
