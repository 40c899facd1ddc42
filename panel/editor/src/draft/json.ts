/** Reading, comparing and merging the values that entries hold. None is changed in place. */
export type Fields = Record<string, unknown>;
export type Path = readonly (string | number)[];

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const asFields = (value: unknown): Fields => (isFields(value) ? value : {});
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? String(value) : "";

/** Whether a Typewriter variable gives this field its value. */
export const isVariable = (value: unknown): value is Fields =>
  isFields(value) && value._kind === "backed";

export const startsWith = (path: Path, start: Path) => start.every((key, i) => key === path[i]);

export function getAt(value: unknown, path: Path): unknown {
  return path.reduce((inner, key) => (inner as Fields | undefined)?.[key], value);
}

/** A copy with `item` at `path`. `undefined` removes what is there. */
export function setAt<T>(value: T, path: Path, item: unknown): T {
  const [key, ...rest] = path;
  if (key === undefined) return item as T;
  const inner = setAt(getAt(value, [key]), rest, item);
  if (typeof key === "number") {
    return asList(value).toSpliced(key, 1, ...(inner === undefined ? [] : [inner])) as T;
  }
  const copy = { ...asFields(value), [key]: inner };
  if (inner === undefined) delete copy[key];
  return copy as T;
}

export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => same(item, b[index]));
  }
  if (!isFields(a) || !isFields(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

/** Both sides' changes to `base`. Where they clash mine is kept, and the path goes in `clashes`. */
export function merge<T>(base: T, mine: T, theirs: T, clashes: Path[] = [], path: Path = []): T {
  if (same(base, theirs) || same(mine, theirs)) return mine;
  if (same(base, mine)) return theirs;
  if (isFields(base) && isFields(mine) && isFields(theirs)) {
    const pairs = Object.keys({ ...theirs, ...mine }).map((key) => [
      key,
      merge(base[key], mine[key], theirs[key], clashes, [...path, key]),
    ]);
    return Object.fromEntries(pairs.filter(([, item]) => item !== undefined));
  }
  if (Array.isArray(base) && Array.isArray(mine) && Array.isArray(theirs)) {
    const merged = mergeLists(base, mine, theirs);
    if (merged) return merged as T;
  }
  clashes.push(path);
  return mine;
}

/** Items have no ids, so two edits of a list combine only if neither touched the other's items. */
function mergeLists(base: unknown[], mine: unknown[], theirs: unknown[]): unknown[] | null {
  if (mine.length < base.length || theirs.length < base.length) return null;
  const untouched = (side: unknown[], index: number) => same(side[index], base[index]);
  if (!base.every((_, i) => untouched(mine, i) || untouched(theirs, i))) return null;
  const kept = base.map((_, index) => (untouched(mine, index) ? theirs : mine)[index]);
  return [...kept, ...theirs.slice(base.length), ...mine.slice(base.length)];
}
