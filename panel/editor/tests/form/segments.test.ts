import { expect, test } from "vitest";
import { dragged, type Grip, nextSpan } from "../../src/form/segments";

const span = (startFrame: number, endFrame: number) => ({ startFrame, endFrame });

test("a new segment follows the last one, and has a length that is allowed", () => {
  expect(nextSpan([span(50, 90), span(0, 10)], {})).toEqual(span(90, 130));
  expect(nextSpan(undefined, { maximum: 1 })).toEqual(span(0, 1));
});

test.each<[Grip, number, number, number]>([
  ["whole", 5, 35, 55],
  ["whole", -99, 10, 30],
  ["whole", 99, 50, 70],
  ["start", -99, 20, 50],
  ["start", 99, 45, 50],
  ["end", 99, 30, 60],
  ["end", -99, 30, 35],
])("a drag of the %s by %i stops at neighbours and lengths", (grip, by, start, end) => {
  const moved = dragged(span(30, 50), grip, by, [span(0, 10), span(70, 80)], {
    minimum: 5,
    maximum: 30,
  });
  expect(moved).toEqual(span(start, end));
});
