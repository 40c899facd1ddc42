/** The links between entries. */
import {
  asFields,
  asList,
  asText,
  type Fields,
  getAt,
  isFields,
  isVariable,
  type Path,
  setAt,
} from "./json";
import { fieldsOf, guessSchema, narrowed, resolve, type Schema, variableDataOf } from "./schema";
import {
  draft,
  type Entry,
  type EntryType,
  entryWithKey,
  keyOf,
  liveEntries,
  typeOf,
} from "./store";

export interface Reference {
  path: Path;
  /** The id of the entry referred to. */
  key: string;
  role: string;
}

/** A field that holds references, and that the graph gives a handle. */
export interface Port {
  /** Its path, with dots. */
  name: string;
  path: Path;
  role: string;
  many: boolean;
}

interface Links {
  references: Reference[];
  ports: Port[];
}

const TAGS = "tags:";
/** Ends the path of a reference that is a map's key rather than a value. */
export const AS_KEY = ":key";
const found = new WeakMap<Fields, Links & { type?: EntryType }>();

export function linksOf(entry: Entry): Links {
  const type = typeOf(entry);
  let links = found.get(entry.data);
  if (!links || links.type !== type) {
    links = { references: [], ports: [], type };
    for (const [name, field] of Object.entries(fieldsOf(entry))) {
      const [schema, value] = [resolve(field), entry.data[name]];
      links.ports.push(...portAt([name], schema));
      if (type?.extension) links.ports.push(...branches(name, schema, value));
      collect(value, schema, [name], links.references);
    }
    found.set(entry.data, links);
  }
  return links;
}

function portAt(path: Path, schema: Schema): Port[] {
  const role = resolve(schema.items ?? schema)["x-role"];
  return role === undefined ? [] : [{ name: path.join("."), path, role, many: !!schema.items }];
}

/** Where each row of a list triggers entries of its own, as a dialogue's options do. */
function branches(name: string, list: Schema, rows: unknown): Port[] {
  const fields = Object.entries(resolve(list.items ?? {}).properties ?? {});
  return asList(rows)
    .flatMap((_, row) => fields.flatMap(([part, one]) => portAt([name, row, part], resolve(one))))
    .filter(({ role }) => role === "action");
}

function collect(value: unknown, given: Schema | undefined, path: Path, into: Reference[]): void {
  const schema = narrowed(given ?? guessSchema(value), value);
  if (isVariable(value)) {
    const key = asText(value.ref);
    into.push({ path: [...path, "ref"], key, role: "" });
    collect(value.data, variableDataOf(entryWithKey(key)), [...path, "data"], into);
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries())
      collect(item, schema.items, [...path, index], into);
  } else if (isFields(value)) {
    const { propertyNames: keys, additionalProperties: values } = schema;
    for (const [name, item] of Object.entries(value)) {
      if (keys) collect(name, keys, [...path, name, AS_KEY], into);
      const part = schema.properties?.[name] ?? (keys && isFields(values) ? values : undefined);
      collect(item, part, [...path, name], into);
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

/** Whether an entry of this type may be the target of a reference. */
export function plays(type: EntryType, role: string): boolean {
  if (!role.startsWith(TAGS)) return !role || type.roles.includes(role);
  const wanted = role.slice(TAGS.length).split(",");
  return wanted.some((tag) => type.tags.includes(tag));
}

/** An entry of an unknown type may be anything but one of the hub's own puzzles and areas. */
export function fits(entry: Entry, role: string): boolean {
  const type = typeOf(entry);
  return type ? plays(type, role) : role !== "puzzle" && role !== "area";
}

/** Whether any server of a page is among these, of which null is all. */
export function runsOnAny(page: number | undefined, servers: string[] | null): boolean {
  const own = draft().pages.get(page ?? 0)?.servers;
  // A page that runs nowhere yet may be meant for any server.
  if (own?.length === 0 || !servers) return true;
  return servers.some((name) => own?.includes(name) ?? true);
}

/** Whether an entry on one page can find those of another, on some server. */
export const runsBeside = (page: number, other: number) =>
  page === other || runsOnAny(page, draft().pages.get(other)?.servers ?? null);

/** An entry's data with a link from one of its handles. */
export function linked(data: Fields, { path, many }: Port, key: string): Fields {
  const listed = asList(getAt(data, path));
  if (many && listed.includes(key)) return data;
  return setAt(data, path, many ? [...listed, key] : key);
}

export function renamed(entry: Entry, keys: ReadonlyMap<string, string>): Fields {
  // From the end, so that a map's value is done before its key changes.
  return linksOf(entry).references.reduceRight((data, { path, key }) => {
    const next = keys.get(key) ?? key;
    if (path.at(-1) !== AS_KEY) return setAt(data, path, next);
    const pairs = Object.entries(asFields(getAt(data, path.slice(0, -2))));
    const map = Object.fromEntries(pairs.map(([name, item]) => [name === key ? next : name, item]));
    return setAt(data, path.slice(0, -2), map);
  }, entry.data);
}

/** An entry's data without the references at these paths, which are in the order found. */
export function unlinked(data: Fields, paths: readonly Path[]): Fields {
  // From the end, so that taking one out of a list does not move the next.
  return paths.reduceRight((left, path) => {
    if (path.at(-1) === AS_KEY) return setAt(left, path.slice(0, -1), undefined);
    return setAt(left, path, typeof path.at(-1) === "number" ? undefined : "");
  }, data);
}
