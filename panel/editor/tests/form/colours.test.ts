import { expect, test } from "vitest";
import { colourInHex, parseColour } from "../../src/form/colours";

test.each([
  ["#ff8800", 0xffff8800],
  ["#00000040", 0x40000000],
  ["#ffffff00", 0x00ffffff],
])("%s is read and shown alike", (text, colour) => {
  expect([parseColour(text), colourInHex(colour)]).toEqual([colour, text]);
});

test("the engine's negative number is the same colour", () => {
  expect(colourInHex(-65536)).toBe("#ff0000");
});

test.each(["", "#ff88", "#ff88001", "orange"])("%j is no colour", (text) => {
  expect(parseColour(text)).toBeUndefined();
});
