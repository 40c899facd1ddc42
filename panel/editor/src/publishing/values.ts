/** A changed value as its field in the form shows it. */
import { asFields, asText, getAt, isFields, isVariable, type Path, same } from "../draft/json";
import { narrowed, resolve, type Schema, schemaInside } from "../draft/schema";
import { draft, type Entry, entryWithKey, keyOf, livePages, nameOf, typeOf } from "../draft/store";
import { inWords, valueInWords } from "../draft/words";
import { colourInHex } from "../form/colours";
import { durationInWords } from "../form/durations";

/** These have words of their own, which need no schema. */
const WHOLE = ["position", "sound", "item"];

const PLAIN: Schema = { type: "string" };

/** For the changes of an entry, or else of a page or a snippet. What has no type may be a link. */
export function schemaOf(entry: Entry | undefined): Schema {
  if (!entry) return { additionalProperties: PLAIN };
  const fields = asFields(typeOf(entry)?.schema.properties) as Record<string, Schema>;
  return { properties: { id: PLAIN, name: PLAIN, page: PLAIN, ...fields } };
}

/** The schema of the field at a path. `data` tells which member of a union each step is. */
export function schemaAt(given: Schema, data: unknown, path: Path): Schema {
  const [step, ...rest] = path;
  const schema = narrowed(given, data);
  return step === undefined
    ? given
    : schemaAt(schemaInside(schema, step), getAt(data, [step]), rest);
}

/** A hyphen is too short to be noticed, and the sign of a coordinate matters. */
const signed = (text: string) => text.replace(/(^|\s)-(?=\d)/g, "$1−");

function nameFor(key: string): string | undefined {
  const entry =
    entryWithKey(key) ?? [...draft().entries.values()].findLast((each) => keyOf(each) === key);
  return entry && nameOf(entry);
}

export function asShown(value: unknown, given: Schema = {}): string {
  const schema = narrowed(given, value);
  const widget = schema["x-widget"] ?? "";
  const part = (name: string) => {
    const inner = schemaInside(schema, name);
    return asShown(asFields(value)[name] ?? resolve(inner).default, inner);
  };
  if (value == null || value === "" || typeof value === "boolean") return valueInWords(value);
  if (isVariable(value)) return `variable ${asShown(value.ref)}`;
  if (Array.isArray(value)) {
    return value.map((item) => asShown(item, schema.items)).join("; ") || "nothing";
  }
  if (typeof value === "number") {
    if (widget === "colour") return colourInHex(value);
    if (widget === "duration" && value >= 0) return durationInWords(value);
    return signed([value, schema["x-unit"]].join(" ").trim());
  }
  if (!isFields(value)) {
    const text = asText(value);
    if (schema.enum || widget === "material") return inWords(text);
    if (widget === "page") return livePages().find(({ key }) => key === text)?.name ?? text;
    return ((widget === "ref" || !schema.type) && nameFor(text)) || text;
  }
  if (widget === "criterion" || widget === "modifier") {
    return ["fact", "operator", "value"].map(part).join(" ");
  }
  if (widget === "optional") return value.enabled ? part("value") : "off";
  if (WHOLE.includes(widget) || !schema.properties) return signed(valueInWords(value));
  const parts = Object.keys(value)
    .filter((name) => !same(value[name], []))
    .map((name) => `${inWords(name).toLowerCase()} ${part(name)}`);
  return parts.join(", ") || "nothing";
}

/** One side of a clash. The path is within an entry's state, so a field's starts with `data`. */
export function sideInWords(entry: Entry, [part, ...path]: Path, value: unknown): string {
  if (part === "deleted") return value ? "deleted" : "edited";
  if (part === "page") return draft().pages.get(Number(value))?.name ?? "another page";
  if (value === undefined && typeof path.at(-1) === "number") return "removed";
  return asShown(value, schemaAt(schemaOf(entry), entry.data, path));
}
