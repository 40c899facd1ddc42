import { expect, test } from "vitest";
import { find } from "../../src/texts/search";
import { setDraft } from "../support/drafts";

test("a search finds defaults and texts in lists, but no command, variable or item's name", () => {
  const text = { type: "string", "x-widget": "text" };
  const data = {
    id: "a",
    type: "t",
    options: [{ text: "No" }, { text: "<gold>Op<gray>en it" }],
    command: "open",
    title: { _kind: "backed", ref: "open" },
    item: { name: "Opener" },
  };
  setDraft([{ name: "story", entries: [data] }, { name: "shop" }], {
    options: { type: "array", items: { properties: { text } } },
    hint: { ...text, default: "Open the door" },
    command: { type: "string" },
    title: text,
    item: { "x-widget": "item", properties: { name: text } },
  });
  const paths = new Set(["options.1.text", "hint"]);
  expect(find({ query: "open", place: "" })).toEqual([{ entry: 1, paths }]);
  expect(find({ query: "open", place: "2" })).toEqual([]);
});
