/** The links between entries. */
import { asText, type Fields, isFields, isVariable, type Path, setAt } from "./json";
import { fieldsOf, guessSchema, resolve, type Schema, variantOf } from "./schema";
import { type Entry, entryWithKey, keyOf, liveEntries, typeOf } from "./store";

export interface Reference {
  path: Path;
  /** The id of the entry referred to. */
  key: string;
  role: string;
}

/** A field of the entry itself that holds references. The graph gives it a handle. */
export interface Port {
  name: string;
  role: string;
  many: boolean;
}

const found = new WeakMap<Fields, { references: Reference[]; ports: Port[] }>();

export function linksOf(entry: Entry): { references: Reference[]; ports: Port[] } {
  let links = found.get(entry.data);
  if (!links) {
    links = { references: [], ports: [] };
    for (const [name, field] of Object.entries(fieldsOf(entry))) {
      const schema = resolve(field);
      const role = (schema.items ?? schema)["x-role"];
      if (role !== undefined) links.ports.push({ name, role, many: !!schema.items });
      collect(entry.data[name], schema, [name], links.references);
    }
    found.set(entry.data, links);
  }
  return links;
}

function collect(value: unknown, given: Schema | undefined, path: Path, into: Reference[]): void {
  const general = resolve(given ?? guessSchema(value));
  const schema = variantOf(general, value) ?? general;
  if (isVariable(value)) {
    into.push({ path: [...path, "ref"], key: asText(value.ref), role: "" });
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries())
      collect(item, schema.items, [...path, index], into);
  } else if (isFields(value)) {
    for (const [name, item] of Object.entries(value)) {
      collect(item, schema.properties?.[name], [...path, name], into);
    }
  } else if (schema["x-widget"] === "ref" && asText(value)) {
    into.push({ path, key: asText(value), role: schema["x-role"] ?? "" });
  }
}

/** The references to any of these entries from all the others. */
export function usesOf(targets: readonly Entry[]): { entry: Entry; reference: Reference }[] {
  const [ids, keys] = [new Set(targets.map(({ id }) => id)), new Set(targets.map(keyOf))];
  return liveEntries().flatMap((entry) =>
    ids.has(entry.id)
      ? []
      : linksOf(entry)
          .references.filter(({ key }) => keys.has(key))
          .filter(({ key }) => ids.has(entryWithKey(key, entry.page)?.id ?? 0))
          .map((reference) => ({ entry, reference })),
  );
}

/** Whether an entry may be the target of a reference. Another extension's always may. */
export const fits = (entry: Entry, role: string) =>
  !role || (typeOf(entry)?.roles.includes(role) ?? true);

export function renamed(entry: Entry, keys: ReadonlyMap<string, string>): Fields {
  return linksOf(entry).references.reduce(
    (data, { path, key }) => setAt(data, path, keys.get(key) ?? key),
    entry.data,
  );
}

/** An entry's data without the references at these paths, which are in the order found. */
export function unlinked(data: Fields, paths: readonly Path[]): Fields {
  // From the end, so that taking one out of a list does not move the next.
  return paths.reduceRight(
    (left, path) => setAt(left, path, typeof path.at(-1) === "number" ? undefined : ""),
    data,
  );
}
