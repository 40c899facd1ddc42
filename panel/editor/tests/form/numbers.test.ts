import { expect, test } from "vitest";
import { parseNumber, parseWhole } from "../../src/form/numbers";

test.each([
  ["1,5", 1.5],
  ["0,125", 0.125],
  [" −2 ", -2],
  ["-0", 0],
  ["1e-7", 1e-7],
  ["1,500", undefined],
  ["0x10", undefined],
  ["1e999", undefined],
  ["2o5", undefined],
  ["", undefined],
])("the number “%s” is %s", (text, number) => expect(parseNumber(text)).toBe(number));

test.each([
  ["12", 12],
  ["12.0", 12],
  ["1.000", undefined],
  ["1,5", undefined],
  ["9007199254740993", undefined],
])("the whole number “%s” is %s", (text, number) => expect(parseWhole(text)).toBe(number));
