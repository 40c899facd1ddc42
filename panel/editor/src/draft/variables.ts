/** Typewriter's variables, and the kinds of value that they give. */
import type { Shapes } from "../hub/client";
import { asFields, asList, type Fields, isFields, same } from "./json";
import { draft, type Entry, type EntryType, typeOf } from "./store";

export type ValueKind = Shapes["ValueKind"];

export const VARIABLE = "tags:variable";

export const kindCalled = (key: string | undefined) =>
  draft().catalog.values.find((kind) => kind.key === key);

/** A blueprint without its defaults and modifiers, which do not change what fits it. */
function outline(blueprint: unknown): unknown {
  if (!isFields(blueprint)) return blueprint;
  const { kind, editor, values, type, key, value, shape, fields, cases } = blueprint;
  const named = Object.entries(asFields(fields ?? cases));
  return [
    [kind, editor, values],
    [type, key, value, shape].map(outline),
    Object.fromEntries(named.map(([name, part]) => [name, outline(part)])),
  ];
}

const modifiersOf = (blueprint: Fields) =>
  asList(blueprint.modifiers)
    .map((modifier) => asFields(modifier).name)
    .filter((name) => name !== "help");

/** What a generic variable entry was made to give. */
export function kindGivenBy({ data }: Entry): ValueKind | undefined {
  const blueprint = data._genericBlueprint;
  if (!isFields(blueprint)) return undefined;
  const wanted = outline(blueprint);
  const alike = draft().catalog.values.filter((kind) => same(outline(kind.blueprint), wanted));
  return (
    alike.find((kind) => same(modifiersOf(kind.blueprint), modifiersOf(blueprint))) ?? alike[0]
  );
}

/** Whether a new variable of this type can be made to give such a value. */
export const canGive = ({ tags, gives }: EntryType, kind: ValueKind) =>
  tags.includes("variable") && (!gives?.length || gives.includes(kind.shape));

export function gives(entry: Entry, kind: ValueKind): boolean {
  const type = typeOf(entry);
  return !!type && canGive(type, kind) && (!type.gives || kindGivenBy(entry)?.shape === kind.shape);
}

/** The type, with a blank entry that gives this kind of value. */
export const giving = (type: EntryType, kind: ValueKind): EntryType =>
  type.gives ? { ...type, blank: { ...type.blank, _genericBlueprint: kind.blueprint } } : type;
