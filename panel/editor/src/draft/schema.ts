/** The JSON Schemas of entries, and stand-ins for the values that have none. */
import { newUuid } from "./ids";
import { asFields, type Fields, isFields } from "./json";
import { draft, type Entry, type EntryType, entryWithKey, typeOf } from "./store";
import { kindGivenBy, type ValueKind } from "./variables";

export interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  oneOf?: Schema[];
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  items?: Schema;
  minimum?: number;
  maximum?: number;
  discriminator?: { propertyName: string };
  /** Set by `resolve`: null is a value of its own here. */
  nullable?: boolean;
  /** Set by `guessSchema` on the items of a list, which it judges by the first. */
  guessed?: boolean;
  "x-widget"?: string;
  /** Of an area: the kinds of component that have a field, and the mods that are legal. */
  "x-kinds"?: string[];
  "x-mods"?: string[] | Record<string, string[]>;
  /** One of the hub's roles, or Typewriter's tags as in `tags:lines,player_data`. */
  "x-role"?: string;
  /** Linked servers ignore this field. */
  "x-hub-only"?: boolean;
  /** What an entry does with an item. */
  "x-use"?: "give" | "remove" | "match";
  "x-unit"?: string;
  "x-placeholders"?: string[];
  /** A variable may give this field its value. It names that kind of value in the catalog. */
  "x-variable"?: string;
  /** A new value is null, as in Typewriter's panel. */
  "x-starts-null"?: boolean;
  /** Set by a control that knows better than the schema what a new value should be. */
  "x-blank"?: unknown;
  /** Of a material: whether it is one of the blocks or of the items. */
  "x-names"?: ("blocks" | "items")[];
  "x-page-type"?: string;
  "x-colour"?: string;
  "x-alpha"?: boolean;
  /** Of a list of segments: how long each may be. */
  "x-frames"?: { minimum?: number; maximum?: number };
  /** Of a context key: its value may be of any kind. */
  "x-any-key"?: boolean;
}

const resolved = new WeakMap<Schema, Schema>();

/** The schema with its `$ref` followed, and "or null" turned into a flag. */
export function resolve(schema: Schema): Schema {
  let result = resolved.get(schema);
  if (!result) {
    const { $ref, anyOf, ...own } = schema;
    const options = anyOf?.filter((option) => option.type !== "null") ?? [];
    if ($ref) {
      const { description: _ofTheType, ...shared } = resolve(definition($ref));
      result = { ...shared, ...own };
    } else if (anyOf) {
      const inner = options.length === 1 && options[0] ? resolve(options[0]) : { oneOf: options };
      result = { ...inner, ...own, nullable: options.length < anyOf.length };
    }
    result ??= schema;
    // Typewriter does not read nulls inside a value.
    if (isFields(result.default)) result = { ...result, default: withoutNulls(result.default) };
    resolved.set(schema, result);
  }
  return result;
}

const definition = (ref: string) =>
  asFields(draft().definitions[ref.replace(/.*\//, "")]) as Schema;

/** Of a union's members, the one that a value is. */
export function variantOf(schema: Schema, value: unknown): Schema | undefined {
  const tag = schema.discriminator?.propertyName;
  if (!tag) return undefined;
  return schema.oneOf?.map(resolve).find((one) => tagsOf(one, tag).includes(asFields(value)[tag]));
}

/** The schema resolved and, if it is a union, narrowed to the member that a value is. */
export function narrowed(given: Schema, value: unknown): Schema {
  const general = resolve(given);
  return variantOf(general, value) ?? general;
}

/** The schema of a list's row, or of an object's field. */
export const schemaInside = (schema: Schema, step: string | number): Schema =>
  typeof step === "number"
    ? (schema.items ?? {})
    : (schema.properties?.[step] ?? asFields(schema.additionalProperties));

export function tagsOf(variant: Schema, tag: string): unknown[] {
  const field = resolve(variant.properties?.[tag] ?? {});
  return field.enum ?? [field.const];
}

/** What a new value of this schema starts as. */
export function blankOf(unresolved: Schema): unknown {
  const schema = resolve(unresolved);
  if (schema["x-blank"] !== undefined) return schema["x-blank"];
  if (schema["x-starts-null"]) return null;
  if (schema["x-widget"] === "uuid") return newUuid();
  if (schema.default != null) return schema.default;
  if (schema.oneOf?.[0]) return blankOf(schema.oneOf[0]);
  if (schema.enum || schema.const) return schema.const ?? schema.enum?.[0];
  if (schema["x-widget"] === "material") return "STONE";
  if (schema.type === "object") {
    const fields = Object.entries(schema.properties ?? {}).filter(
      ([, one]) => one.default !== null,
    );
    return Object.fromEntries(fields.map(([name, field]) => [name, blankOf(field)]));
  }
  const blanks: Fields = { array: [], boolean: false, integer: 0, number: 0 };
  return blanks[String(schema.type)] ?? "";
}

/** A blank value with a new UUID in each field that is generated. */
export function withUuids(blank: unknown, given: Schema): unknown {
  const schema = narrowed(given, blank);
  if (schema["x-widget"] === "uuid") return newUuid();
  if (!isFields(blank)) return blank;
  const fields = Object.entries(blank);
  return Object.fromEntries(
    fields.map(([name, item]) => [name, withUuids(item, schema.properties?.[name] ?? {})]),
  );
}

function withoutNulls(value: unknown): unknown {
  if (!isFields(value)) return value;
  const kept = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(kept.map(([name, item]) => [name, withoutNulls(item)]));
}

export const ANY_REF: Schema = { "x-widget": "ref", "x-role": "" };
const listOf = (items: Schema): Schema => ({ type: "array", items });
/** The fields that all of Typewriter's extensions share. */
const SHARED: Record<string, Schema> = {
  triggers: listOf({ ...ANY_REF, "x-role": "action" }),
  children: listOf({ ...ANY_REF, "x-role": "audience" }),
  criteria: listOf({ $ref: "Criterion" }),
  modifiers: listOf({ $ref: "Modifier" }),
};

/** A schema for a value that came without one, such as a field of an unknown extension. */
export function guessSchema(value: unknown, name = ""): Schema {
  if (Array.isArray(value)) {
    return (
      (Object.hasOwn(SHARED, name) && SHARED[name]) ||
      listOf({ ...guessSchema(value[0]), guessed: true })
    );
  }
  if (isFields(value)) {
    if (["world", "x", "y", "z"].every((key) => key in value)) return { $ref: "Position" };
    if ("soundId" in value && "volume" in value) return { $ref: "Sound" };
    if (value.case === "custom_item") return { $ref: "Item" };
    const fields = Object.entries(value).map(([key, item]) => [key, guessSchema(item, key)]);
    return { type: "object", properties: Object.fromEntries(fields) };
  }
  if (typeof value === "boolean" || typeof value === "number") return { type: typeof value };
  return typeof value === "string" && entryWithKey(value) ? ANY_REF : { type: "string" };
}

/** What names an entry, rather than being one of its fields. */
export const IDENTITY = ["id", "name", "type", "blueprintId", "_genericBlueprint"];

/** The schema with a kind of value in place of each generic one. Unchanged if it has none. */
function withGeneric(given: Schema, kind: ValueKind | undefined): Schema {
  const { "x-widget": widget, "x-starts-null": _, default: _holdsNulls, ...rest } = resolve(given);
  if (widget === "generic") {
    const variable = rest["x-variable"] && kind?.key;
    return { ...kind?.schema, description: rest.description, "x-variable": variable };
  }
  let isChanged = false;
  const filled = (part: Schema) => {
    const result = withGeneric(part, kind);
    isChanged ||= result !== part;
    return result;
  };
  const { items, oneOf, properties, additionalProperties: values } = rest;
  const fields = Object.entries(properties ?? {}).map(([name, part]) => [name, filled(part)]);
  const parts = {
    items: items && filled(items),
    oneOf: oneOf?.map(filled),
    properties: properties && Object.fromEntries(fields),
    additionalProperties: isFields(values) ? filled(values) : values,
  };
  return isChanged ? { ...rest, ...parts, "x-widget": widget } : given;
}

/** The schema of what a field tells this variable, if it tells it anything. */
export function variableDataOf(variable: Entry | undefined): Schema | undefined {
  const data = variable && typeOf(variable)?.variable_data;
  return data ? withGeneric(data, kindGivenBy(variable)) : undefined;
}

const declared = new WeakMap<EntryType, Record<string, Schema>>();

/** The hub's own types take variables where the installed extension says that they do. */
function declaredFields(type: EntryType): Record<string, Schema> {
  let fields = declared.get(type);
  if (!fields) {
    fields = { ...(type.schema.properties as Record<string, Schema>) };
    for (const [name, key] of Object.entries(
      draft().catalog.variable_fields[type.blueprint] ?? {},
    )) {
      if (fields[name]) fields[name] = { ...fields[name], "x-variable": key };
    }
    declared.set(type, fields);
  }
  return fields;
}

/** The schema of each field that an entry has or could have. */
export function fieldsOf(entry: Entry): Record<string, Schema> {
  const type = typeOf(entry);
  let known = type ? declaredFields(type) : {};
  if (type?.gives) known = withGeneric({ properties: known }, kindGivenBy(entry)).properties ?? {};
  const others = Object.entries(entry.data)
    .filter(([name]) => !Object.hasOwn(known, name))
    .map(([name, value]) => [name, guessSchema(value, name)]);
  const all: [string, Schema][] = [...Object.entries(known), ...others] as [string, Schema][];
  return Object.fromEntries(all.filter(([name]) => !IDENTITY.includes(name)));
}
