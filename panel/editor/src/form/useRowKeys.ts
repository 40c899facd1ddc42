import { useState } from "react";
import { same } from "../draft/json";
import { originsOf } from "../draft/rows";

/** A key for each row that stays with it, so that focus and half-typed text do when it moves. */
export function useRowKeys(rows: readonly unknown[]): number[] {
  const [seen, setSeen] = useState(() => ({ rows, keys: [...rows.keys()], next: rows.length }));
  if (same(seen.rows, rows)) return seen.keys;
  let { next } = seen;
  const keys = originsOf(seen.rows, rows).map((origin) => seen.keys[origin ?? -1] ?? next++);
  setSeen({ rows, keys, next });
  return keys;
}
