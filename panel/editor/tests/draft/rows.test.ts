import { expect, test } from "vitest";
import { originsOf } from "../../src/draft/rows";
import { door, lever, moved } from "../support/entries";

const { levers } = door();
const NEW = undefined;
const rule = (fact: string, operator: string, value = 1) => ({ fact, operator, value });

test.each([
  ["an edit", ["a", "b", "c"], ["a", "x", "c"], [0, 1, 2]],
  ["an edit that makes a twin", ["a", "ab"], ["ab", "ab"], [0, 1]],
  ["a move", ["a", "b", "c"], ["c", "a", "b"], [2, 0, 1]],
  ["a removal and an addition", ["a", "b"], ["b", "c"], [1, NEW]],
  ["retyped digits", [2, 0, 3], [0, 3, 3], [0, 1, 2]],
  ["shuffled digits", [2, 0, 3], [3, 2, 0], [2, 0, 1]],
  ["a move that renumbers", levers, moved(levers, 0, 2), [1, 2, 0]],
  ["a removal that renumbers", levers, [lever(10, 0), lever(14, 1), lever(99, 2)], [0, 2, NEW]],
  [
    "a new position and a new row",
    levers,
    [...levers.with(2, lever(7, 2)), lever(9, 3)],
    [0, 1, 2, NEW],
  ],
  ["keys in another order", [{ a: 1, b: 2 }, 5], [5, { b: 2, a: 1 }], [1, 0]],
  [
    "a new row that is a little like a removed one",
    [rule("first_fact", "=="), rule("second_fact", ">")],
    [rule("second_fact", ">"), rule("third_fact", "==")],
    [1, NEW],
  ],
])("rows are followed through %s", (_, before, after, origins) => {
  expect(originsOf(before, after)).toEqual(origins);
});
