/** Combining two people's changes to one value. */
import { type Fields, isFields, isPosition, type Path, same } from "./json";
import { fingerprint, originsOf } from "./rows";

export type Side = "mine" | "theirs";

/** The keys that say what kind of thing an object is, and so what its other keys mean. */
const TAGS = ["case", "_kind", "type", "kind"];

/** Both sides' changes to `base`. Where both changed one thing, the winner's value is kept. */
export function merge<T>(base: T, mine: T, theirs: T, winner: Side): T {
  if (same(base, theirs) || same(mine, theirs)) return mine;
  if (same(base, mine)) return theirs;
  const sides: unknown[] = [base, mine, theirs];
  if (canMix(sides)) {
    const pairs = Object.keys({ ...sides[2], ...sides[1] }).map((key) => {
      const [was, own, other] = sides.map((side) => fieldOf(side, key));
      return [key, merge(was, own, other, winner)];
    });
    return Object.fromEntries(pairs.filter(([, item]) => item !== undefined));
  }
  // A list that nobody has filled yet is not stored.
  const [was, own, other] = sides.map((side) => side ?? []);
  if (Array.isArray(was) && Array.isArray(own) && Array.isArray(other)) {
    return mergeLists(was, own, other, winner) as T;
  }
  return winner === "mine" ? mine : theirs;
}

/** Whether an object with some fields of one of these and some of another would make sense. */
const canMix = (values: unknown[]): values is Fields[] =>
  values.every(isFields) &&
  !values.some(isPosition) &&
  TAGS.every((tag) => values.every((value) => same(value[tag], values[0]?.[tag])));

const fieldOf = (fields: Fields, key: string) =>
  Object.hasOwn(fields, key) ? fields[key] : undefined;

/** A row is named by its index in the base or, if it is new, by its contents. */
type RowName = number | string;

function named(base: unknown[], rows: unknown[]): Map<RowName, unknown> {
  const counts = new Map<string, number>();
  return new Map(
    originsOf(base, rows).map((origin, at): [RowName, unknown] => {
      if (origin !== undefined) return [origin, rows[at]];
      const text = fingerprint(rows[at]);
      counts.set(text, (counts.get(text) ?? 0) + 1);
      return [`${counts.get(text)} ${text}`, rows[at]];
    }),
  );
}

function mergeLists(base: unknown[], mine: unknown[], theirs: unknown[], winner: Side): unknown[] {
  const [own, other] = [named(base, mine), named(base, theirs)];
  return mergeOrders([...own.keys()], [...other.keys()], winner).flatMap((name) => {
    const was = typeof name === "number" ? base[name] : undefined;
    const [ownRow, otherRow] = [own.get(name), other.get(name)];
    const row = merge(was, ownRow, otherRow, winner);
    return row === undefined ? [] : [row];
  });
}

/** The order of the side that moved rows, with each row that it lacks beside its neighbour. */
function mergeOrders(mine: RowName[], theirs: RowName[], winner: Side): RowName[] {
  const [own, other] = [new Set(mine), new Set(theirs)];
  const isShared = (name: RowName) => own.has(name) && other.has(name);
  const hasMoved = (names: RowName[]) =>
    names
      .filter((name): name is number => typeof name === "number" && isShared(name))
      .some((name, at, all) => name < (all[at - 1] ?? 0));
  const mineLeads = hasMoved(mine) && (winner === "mine" || !hasMoved(theirs));
  const [leading, following] = mineLeads ? [mine, theirs] : [theirs, mine];

  const ahead = new Map<RowName, RowName[]>();
  let waiting: RowName[] = [];
  for (const name of following) {
    if (isShared(name)) {
      ahead.set(name, waiting);
      waiting = [];
    } else {
      waiting.push(name);
    }
  }
  return [...leading.flatMap((name) => [...(ahead.get(name) ?? []), name]), ...waiting];
}

export interface Difference {
  /** As in my version, or in theirs for a row that only they have. */
  path: Path;
  mine: unknown;
  theirs: unknown;
}

/** The smallest parts in which two versions differ. */
export function differences(mine: unknown, theirs: unknown, path: Path = []): Difference[] {
  if (same(mine, theirs)) return [];
  const sides = [mine, theirs];
  if (canMix(sides)) {
    return Object.keys({ ...sides[0], ...sides[1] }).flatMap((key) => {
      const [own, other] = sides.map((side) => fieldOf(side, key));
      return differences(own, other, [...path, key]);
    });
  }
  if (!Array.isArray(mine) || !Array.isArray(theirs)) return [{ path, mine, theirs }];
  const origins = originsOf(theirs, mine);
  const kept = origins.filter((origin) => origin !== undefined);
  if (kept.some((origin, at) => origin < (kept[at - 1] ?? 0))) return [{ path, mine, theirs }];
  return [
    ...origins.flatMap((origin, at) => differences(mine[at], theirs[origin ?? -1], [...path, at])),
    ...theirs.flatMap((row, at) =>
      kept.includes(at) ? [] : differences(undefined, row, [...path, at]),
    ),
  ];
}
