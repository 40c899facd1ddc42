import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePosition } from "../../src/form/positions";

test.each([
  ["10 64 -5", [10, 64, -5]],
  ["10, 64, −5", [10, 64, -5]],
  ["10 , 64 , -5", [10, 64, -5]],
  ["100,164,205", [100, 164, 205]],
  ["10,64, -5", [10, 64, -5]],
  ["10,5 64 20,5", [10.5, 64, 20.5]],
  ["10,5, 64, 20,5", [10.5, 64, 20.5]],
  ["10,5; 64; 20,5", [10.5, 64, 20.5]],
  ["(10, 64, -5)", [10, 64, -5]],
  ["XYZ: 10.500 / 64.00000 / -5.300", [10.5, 64, -5.3]],
  ["X: 10 Z: -5 Y: 64", [10, 64, -5]],
  ["x=10,y=64,z=-5", [10, 64, -5]],
  ["10 64 -5 90 0", [10, 64, -5, 90, 0]],
  ["/tp @a[x=1, y=2] 10 64 -5 ~ ~", [10, 64, -5]],
  ["/tp Steve 10,5 64 -5", [10.5, 64, -5]],
  ["/setblock 10 64 -5 minecraft:lever[face=wall,powered=false]", [10, 64, -5]],
  [
    "/execute in minecraft:the_nether run tp @s 1.50 2.00 3.50 -90.00 4.10",
    ["world_nether", 1.5, 2, 3.5, -90, 4.1],
  ],
])("%s is read", (text, parts) => {
  expect(Object.values(parsePosition(text) ?? {})).toEqual(parts);
});

test.each([
  "100 64 -2o5",
  "10 64",
  "10,5 64",
  "1,000 64 2,000",
  "10 64 -5 90",
  "x: 1 x: 2 z: 3",
  "/tp 10 64 -5 9o 0",
  "/tp ~ ~1 ~",
])("%s is not guessed at", (text) => expect(parsePosition(text)).toBeUndefined());

test("what is shown reads back as the same position", () => {
  const part = fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0);
  fc.assert(
    fc.property(part, part, part, (x, y, z) => {
      expect(parsePosition(`${x} ${y} ${z}`)).toEqual({ x, y, z });
    }),
  );
});
