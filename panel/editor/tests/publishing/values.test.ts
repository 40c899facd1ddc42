import { expect, test } from "vitest";
import type { Path } from "../../src/draft/json";
import { draft, type Entry } from "../../src/draft/store";
import { asShown, schemaAt, schemaOf, sideInWords } from "../../src/publishing/values";
import { setDraft } from "../support/drafts";
import { at } from "../support/entries";

test.each<[Path, unknown, string]>([
  [["waits", 0], 90_000, "1m 30s"],
  [["center"], at(-10), "−10 64 −20 in world"],
  [["next"], "Zq81", "vault_door"],
  [["next"], "missing", "missing"],
  [["scene"], "key1", "intro"],
  [["undeclared"], ["Zq81"], "vault_door"],
  [["waits"], { _kind: "backed", ref: "Zq81" }, "variable vault_door"],
  // A text that happens to be an id, or to hold a hyphen, stays as it was typed.
  [["name"], "Zq81", "Zq81"],
  [["message"], "Zq81", "Zq81"],
  [["message"], "Level -1", "Level -1"],
])("%j = %j reads as %s", (path, value, shown) => {
  setDraft([{ name: "intro", entries: [{ id: "Zq81", name: "vault_door", type: "t" }] }], {
    waits: { type: "array", items: { type: "integer", "x-widget": "duration" } },
    center: { type: "object", "x-widget": "position" },
    next: { type: "string", "x-widget": "ref" },
    scene: { type: "string", "x-widget": "page" },
    message: { type: "string", "x-widget": "text" },
  });
  const entry = draft().entries.get(1);
  expect(asShown(value, schemaAt(schemaOf(entry), entry?.data, path))).toBe(shown);
});

test("a side of a clash reads as the form does", () => {
  setDraft([{ name: "intro", entries: [{ id: "ask", type: "t" }] }], {
    wait: { type: "integer", "x-widget": "duration" },
    options: { type: "array", items: { properties: { text: { type: "string" } } } },
  });
  const side = (path: Path, value: unknown) =>
    sideInWords(draft().entries.get(1) as Entry, path, value);
  expect(side(["data", "wait"], 90_000)).toBe("1m 30s");
  expect(side(["data", "options", 2], { text: "Maybe", triggers: [] })).toBe("text Maybe");
  expect(side(["data", "options", 2], undefined)).toBe("removed");
  expect(side(["page"], 1)).toBe("intro");
  expect(side(["enabled"], false)).toBe("off");
});
