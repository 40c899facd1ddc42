import { blueprintOf, type Entry, type EntryType, typeOf } from "../draft/store";
import { declaredKit } from "./declared";
import type { Kit } from "./kit";

const written = Object.values(
  import.meta.glob<Kit>("./kits/*.ts", { eager: true, import: "default" }),
);
// The chosen tool is known by identity, so each type's are made once.
const declared = new WeakMap<EntryType, Kit>();

/** The type's own file in `kits/` if it has one, or else what its declaration gives. */
export function kitOf(entry: Entry): Kit | undefined {
  const own = written.find((kit) => kit.blueprint === blueprintOf(entry.data));
  const type = typeOf(entry);
  if (own || !type?.board) return own;
  if (!declared.has(type)) declared.set(type, declaredKit(type, type.board));
  return declared.get(type);
}
