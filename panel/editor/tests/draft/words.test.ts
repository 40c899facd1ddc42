import { expect, test } from "vitest";
import { portInWords } from "../../src/draft/words";

test("an answer's handle reads as the answer, or else as its number", () => {
  const options = ["<green>Yes", "", { _kind: "backed", ref: "Zq81" }].map((text) => ({ text }));
  const ports = ["onFail", ...options.map((_, row) => `options.${row}.triggers`)];
  const labels = ports.map((port) => portInWords({ options }, port));
  expect(labels).toEqual(["On fail", "“Yes”", "Options 2", "Options 3"]);
});
