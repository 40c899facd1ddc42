/** Which row of a list is which. Typewriter stores no ids for rows, so their contents must tell. */
import { isFields, isPosition, same } from "./json";

type Rows = readonly unknown[];
/** For each row of a list, its index in an earlier version, or undefined if it is new. */
export type Origins = (number | undefined)[];

/** Follows each row through moves, edits, additions and removals. */
export function originsOf(before: Rows, after: Rows): Origins {
  if (isRetyped(before, after)) return [...after.keys()];
  const match = new Match(before, after);
  match.ends();
  if (!match.isDone()) match.equals();
  if (!match.isDone()) match.relatives();
  match.gaps();
  return match.origins;
}

/** A number, such as a digit of a code, is known only by its place, unless the list was shuffled. */
function isRetyped(before: Rows, after: Rows): boolean {
  if (before.length !== after.length) return false;
  if (![...before, ...after].every((row) => typeof row === "number")) return false;
  return !same(before.toSorted(), after.toSorted());
}

/** Pairs rows, from the surest sign to the least. */
class Match {
  readonly origins: Origins;
  /** The indexes of the rows of each list that have no partner yet. */
  private readonly old: Set<number>;
  private readonly fresh: Set<number>;

  constructor(
    private readonly before: Rows,
    private readonly after: Rows,
  ) {
    this.origins = after.map(() => undefined);
    this.old = new Set(before.keys());
    this.fresh = new Set(after.keys());
  }

  isDone = () => !this.old.size || !this.fresh.size;

  /** The unchanged rows at either end, which is nearly all of them after one edit. */
  ends(): void {
    const pairIfSame = (from: number, to: number) =>
      same(this.before[from], this.after[to]) && this.pair(from, to);
    for (let at = 0; pairIfSame(at, at); ) at++;
    for (let at = 1; pairIfSame(this.before.length - at, this.after.length - at); ) at++;
  }

  equals(): void {
    const waiting = Map.groupBy(this.old, (from) => fingerprint(this.before[from]));
    const twins = [...this.fresh].map(
      (to) => [to, waiting.get(fingerprint(this.after[to])) ?? []] as const,
    );
    for (const [to, equal] of twins) if (equal.includes(to)) this.pair(to, to);
    for (const [to, equal] of twins) equal.some((from) => this.pair(from, to));
  }

  /** Rows that keep most of what set them apart, and then those that keep some and their place. */
  relatives(): void {
    const shares = sharesKept(this.before, this.after, this.fresh);
    for (const { from, to, share } of shares) if (share > 0.5) this.pair(from, to);
    const { oldGaps, freshGaps } = this.gapsOfRows();
    for (const { from, to } of shares) {
      if (oldGaps.get(from) === freshGaps.get(to)) this.pair(from, to);
    }
  }

  /** As many rows as were there before, between the same neighbours, were edited in place. */
  gaps(): void {
    const { oldGaps, freshGaps } = this.gapsOfRows();
    const gone = Map.groupBy(this.old, (from) => oldGaps.get(from));
    for (const [gap, come] of Map.groupBy(this.fresh, (to) => freshGaps.get(to))) {
      const went = gone.get(gap);
      if (went?.length !== come.length) continue;
      for (const [at, from] of went.entries()) this.pair(from, come[at] as number);
    }
  }

  /** A gap is named by the paired row above it. */
  private gapsOfRows() {
    const gapsIn = (origins: Origins) => {
      let above = -1;
      return new Map(
        origins.map((origin, at) => {
          above = origin ?? above;
          return [at, above];
        }),
      );
    };
    const paired = this.before.map((_, from) => (this.old.has(from) ? undefined : from));
    return { oldGaps: gapsIn(paired), freshGaps: gapsIn(this.origins) };
  }

  private pair(from: number, to: number): boolean {
    if (!this.old.has(from) || !this.fresh.has(to)) return false;
    this.origins[to] = from;
    return this.old.delete(from) && this.fresh.delete(to);
  }
}

/**
 * How much each of some later rows has of the values that only one earlier row had, most first.
 * A long value weighs more, so a lever goes by its position rather than by its turn.
 */
function sharesKept(before: Rows, after: Rows, candidates: Iterable<number>) {
  const owners = new Map<string, { from: number; weight: number } | null>();
  for (const [from, row] of before.entries()) {
    for (const [part, weight] of partsOf(row)) {
      owners.set(part, owners.has(part) ? null : { from, weight });
    }
  }
  const weigh = (parts: Iterable<string>) => {
    const sums = new Map<number, number>();
    for (const owner of [...parts].flatMap((part) => owners.get(part) ?? [])) {
      sums.set(owner.from, (sums.get(owner.from) ?? 0) + owner.weight);
    }
    return sums;
  };
  const totals = weigh(owners.keys());
  return [...candidates]
    .flatMap((to) =>
      [...weigh(partsOf(after[to]).keys())].map(([from, weight]) => {
        return { from, to, share: weight / (totals.get(from) ?? weight) };
      }),
    )
    .sort((a, b) => b.share - a.share || Math.abs(a.from - a.to) - Math.abs(b.from - b.to));
}

/** Each single value in a row, named by its field and itself, with its length. */
function partsOf(value: unknown, field = "", parts = new Map<string, number>()) {
  if (Array.isArray(value)) {
    for (const item of value) partsOf(item, field, parts);
  } else if (isFields(value) && !isPosition(value)) {
    for (const [name, item] of Object.entries(value)) partsOf(item, `${field}.${name}`, parts);
  } else {
    const text = fingerprint(value);
    parts.set(`${field}=${text}`, text.length);
  }
  return parts;
}

/** A text that equal values share, whatever the order of their keys. */
export const fingerprint = (value: unknown): string =>
  JSON.stringify(value ?? null, (_, inner) =>
    isFields(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
