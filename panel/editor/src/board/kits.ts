import { blueprintOf, type Entry } from "../draft/store";
import type { Kit } from "./kit";

const kits = Object.values(
  import.meta.glob<Kit>("./kits/*.ts", { eager: true, import: "default" }),
);

export const kitOf = (entry: Entry) =>
  kits.find((kit) => kit.blueprint === blueprintOf(entry.data));
