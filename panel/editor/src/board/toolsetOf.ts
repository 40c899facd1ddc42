import { blueprintOf, type Entry, type EntryType, typeOf } from "../draft/store";
import { declaredToolset } from "./declared";
import type { Toolset } from "./toolset";

const written = Object.values(
  import.meta.glob<Toolset>("./toolsets/*.ts", { eager: true, import: "default" }),
);
// The chosen tool is known by identity, so each type's are made once.
const declared = new WeakMap<EntryType, Toolset>();

/** The type's own file in `toolsets/` if it has one, or else what its declaration gives. */
export function toolsetOf(entry: Entry): Toolset | undefined {
  const own = written.find((toolset) => toolset.blueprint === blueprintOf(entry.data));
  const type = typeOf(entry);
  if (own || !type?.board) return own;
  if (!declared.has(type)) declared.set(type, declaredToolset(type, type.board));
  return declared.get(type);
}
