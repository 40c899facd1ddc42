/** The texts that players read in an entry, found by its type's schema. The hub finds the same. */
import { asFields, isFields, isVariable, type Path } from "../draft/json";
import { narrowed, type Schema, schemaInside } from "../draft/schema";
import { type Entry, typeOf } from "../draft/store";

export interface EntryText {
  path: Path;
  /** The stored text, or else the default. */
  text: string;
  placeholders: string[];
}

export const textsOf = (entry: Entry): EntryText[] => [
  ...textsIn(entry.data, (typeOf(entry)?.schema ?? {}) as Schema, []),
];

function* textsIn(value: unknown, given: Schema, path: Path): Generator<EntryText> {
  const schema = narrowed(given, value);
  if (schema["x-widget"] === "text") {
    const text = value ?? schema.default ?? "";
    if (typeof text === "string")
      yield { path, text, placeholders: schema["x-placeholders"] ?? [] };
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield* textsIn(item, schemaInside(schema, index), [...path, index]);
    }
    // Puzzles recognise an item by its name and lore, so those are more than texts.
  } else if (isFields(value) && !isVariable(value) && schema["x-widget"] !== "item") {
    for (const name of Object.keys({ ...schema.properties, ...asFields(value) })) {
      yield* textsIn(asFields(value)[name], schemaInside(schema, name), [...path, name]);
    }
  }
}
