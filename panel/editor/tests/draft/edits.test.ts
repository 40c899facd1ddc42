import { expect, test } from "vitest";
import { action } from "../support/entries";
import { Hub } from "../support/hub";
import { Browser, finished, nextSave } from "../support/tabs";

test("every copy gets a name of its own, also when two lots are asked for at once", async () => {
  const hub = new Hub(action("door"), action("door_2"));
  const tab = await new Browser(hub).open("steve");
  const originals = tab.liveEntries();
  await finished(Promise.all([tab.addCopies(originals, 1), tab.addCopies(originals, 1)]));
  const names = [...hub.entries.values()].map(({ data }) => data.name);
  expect(names).toEqual(["door", "door_2", "door_3", "door_4", "door_5", "door_6"]);
});

test("an entry whose adding got no answer counts as added, if the hub has it", async () => {
  const hub = new Hub(action("door"));
  const tab = await new Browser(hub).open("steve");
  nextSave(tab, { loses: "reply", isSilent: true });
  expect(await finished(tab.addCopies([tab.entry()], 1))).toEqual([hub.entries.get(2)]);
  nextSave(tab, { loses: "request" });
  await expect(finished(tab.addCopies([tab.entry()], 1))).rejects.toThrow("cannot be reached");
  expect(hub.entries.size).toBe(2);
});
