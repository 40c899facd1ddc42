/** Reading and comparing the values that entries hold. None is changed in place. */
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

/** A position or a vector, which is one value however many numbers it is stored as. */
export const isPosition = (value: unknown) =>
  isFields(value) && "x" in value && "z" in value && !("id" in value);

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
