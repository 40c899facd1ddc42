import { expect, test } from "vitest";
import { action } from "../support/entries";
import { Hub } from "../support/hub";
import { Browser, finished, pass } from "../support/tabs";

test("a restored entry gets its links back, but not in a field that has a new target", async () => {
  const links = (key: string) => ({ criteria: [{ fact: key, value: 1 }], next: key, other: key });
  const hub = new Hub({ ...action("door"), ...links("x"), triggers: ["a", "x", "b"] }, action("x"));
  const left = { ...action("door"), ...links(""), triggers: ["a", "b"] };
  hub.edit(
    [
      { id: 2, version: 1, deleted: true },
      { id: 1, version: 1, data: left },
    ],
    "alex",
  );
  const since = { ...left, triggers: ["first", "a", "b"], other: "y" };
  hub.edit([{ id: 1, version: 2, data: since }], "sam");

  const tab = await new Browser(hub).open("steve");
  expect(await finished(tab.restoreEntry(tab.entry(2)))).toMatchObject([{ id: 1 }]);
  await pass(1000);
  const triggers = ["first", "a", "x", "b"];
  expect(hub.data()).toEqual({ ...since, ...links("x"), other: "y", triggers });
  expect(hub.entries.get(2)?.deleted).toBe(false);

  await tab.undo();
  await pass(1000);
  expect([hub.data(), hub.entries.get(2)?.deleted]).toEqual([since, true]);
});

test("a restored entry is a map's key again, with its value", async () => {
  const hub = new Hub({ ...action("door"), scores: { x: 5, y: 1 } }, action("x"));
  const left = { ...action("door"), scores: { y: 1 } };
  hub.edit(
    [
      { id: 2, version: 1, deleted: true },
      { id: 1, version: 1, data: left },
    ],
    "alex",
  );
  const tab = await new Browser(hub).open("steve");
  await finished(tab.restoreEntry(tab.entry(2)));
  await pass(1000);
  expect(hub.data().scores).toEqual({ x: 5, y: 1 });
});
