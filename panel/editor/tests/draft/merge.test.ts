import fc from "fast-check";
import { expect, test } from "vitest";
import { setAt } from "../../src/draft/json";
import { differences, merge } from "../../src/draft/merge";
import { at, door, lever, moved } from "../support/entries";

const { levers } = door();

/** The result if I win every clash, and if they do. */
const outcomes = (base: unknown, mine: unknown, theirs: unknown) =>
  [merge(base, mine, theirs, "mine"), merge(base, mine, theirs, "theirs")] as const;

test.each([
  ["two fields", { a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1 }, { a: 2 }],
  ["two additions", ["a"], ["a", "m"], ["a", "t"], ["a", "t", "m"]],
  ["the same addition", ["a"], ["a", "x"], ["a", "x", "t"], ["a", "x", "t"]],
  ["two first rows", undefined, ["m"], ["t"], ["t", "m"]],
  ["two removals", ["a", "b", "c"], ["b", "c"], ["a", "b"], ["b"]],
  ["an insertion and a removal", ["a", "b"], ["a", "m", "b"], ["b"], ["m", "b"]],
  ["an addition and a move", ["a", "b"], ["a", "b", "m"], ["b", "a"], ["b", "a", "m"]],
  ["two digits", [2, 0, 3], [0, 0, 3], [2, 0, 0], [0, 0, 0]],
  [
    "two fields of one row",
    levers,
    levers.with(1, lever(99, 1)),
    levers.with(1, lever(12, 7)),
    levers.with(1, lever(99, 7)),
  ],
  [
    "typing in a lever that is moved",
    levers,
    levers.with(0, lever(99, 0)),
    moved(levers, 0, 2),
    [lever(12, 0), lever(14, 1), lever(99, 2)],
  ],
])("%s combine", (_, base, mine, theirs, both) => {
  expect(outcomes(base, mine, theirs)).toEqual([both, both]);
});

const kind = (name: string, value: unknown) => ({ case: name, value });

test.each([
  ["a position", at(10, 63, -20), at(11, 63, -20), at(10, 63, -7)],
  ["a position's world", at(10), at(11), { ...at(10), world: "nether" }],
  [
    "a lever's position",
    levers,
    levers.with(0, lever(11, 0)),
    setAt(levers, [0, "position", "z"], 3),
  ],
  ["an object's kind", kind("a", { n: 1 }), kind("a", { n: 1, m: 2 }), kind("b", { n: 1 })],
  ["a row that is removed", levers, levers.with(1, lever(99, 1)), levers.toSpliced(1, 1)],
  ["an order", ["a", "b", "c"], ["b", "a", "c"], ["a", "c", "b"]],
])("two changes of %s clash, and are never mixed", (_, base, mine, theirs) => {
  expect(outcomes(base, mine, theirs)).toEqual([mine, theirs]);
});

test("a clash is shown at its row, wherever that has gone", () => {
  const theirs = [lever(77, 2)];
  const [kept, yielded] = outcomes(levers, levers.with(2, lever(99, 2)), theirs);
  expect(differences(kept, yielded)).toEqual([
    { path: [0, "position"], mine: at(99), theirs: at(77) },
  ]);
  expect(differences(["a"], ["a", "b"])).toEqual([{ path: [1], mine: undefined, theirs: "b" }]);
});

test("a change that meets none is kept whole", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (base, changed) => {
      const results = [...outcomes(base, changed, base), ...outcomes(base, base, changed)];
      for (const result of results) expect(differences(result, changed)).toEqual([]);
    }),
  );
});

test("edits to different rows all arrive, each in its own row, however the rows are moved", () => {
  const deeds = fc.constantFrom("none", "my edit", "their edit", "my removal", "their removal");
  const plans = fc.array(fc.record({ deed: deeds, rank: fc.nat(9) }), { maxLength: 8 });
  fc.assert(
    fc.property(plans, fc.boolean(), (plan, isMyMove) => {
      const base = plan.map((_, x) => ({ position: at(x), label: "" }));
      const side = (who: string, moves: boolean) =>
        plan
          .map((row, x) => ({ ...row, x }))
          .filter(({ deed }) => deed !== `${who} removal`)
          .sort((a, b) => (moves ? a.rank - b.rank : 0))
          .map(({ deed, x }) => ({ position: at(x), label: deed === `${who} edit` ? `${x}` : "" }));
      const wanted = side("", true)
        .map((row) => ({ ...row, deed: plan[row.position.x]?.deed ?? "" }))
        .filter(({ deed }) => !deed.endsWith("removal"))
        .map(({ position, deed }) => ({ position, label: deed === "none" ? "" : `${position.x}` }));
      const results = outcomes(base, side("my", isMyMove), side("their", !isMyMove));
      expect(results).toEqual([wanted, wanted]);
    }),
    { numRuns: 500 },
  );
});
