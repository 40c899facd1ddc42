/** Names, values and times as a builder reads them. */
import { asFields, asText, type Fields, getAt, isFields, isVariable, type Path } from "./json";
import { blueprintOf, type Entry, entryWithKey, nameOf, typeOf } from "./store";

/** `onLifespanExpire` and `STONE_BRICKS` as "On lifespan expire" and "Stone bricks". */
export function inWords(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const titleOf = (entry: Entry) => typeOf(entry)?.title ?? inWords(blueprintOf(entry.data));

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${count} ${count === 1 ? one : many}`;

/** Such as "Levers 2 › Position". Items are counted from 1. */
export function pathInWords(path: Path): string {
  // The layers in which items, sounds and switches are stored do not show in the form either.
  const isLayer = (index: number) =>
    (path[index] === "value" && (index < path.length - 1 || path[index - 1] === "soundId")) ||
    path[index] === "soundId" ||
    // A map's key that is a reference is an id, which means nothing to a reader.
    [index, index + 1].some((at) => path[at] === ":key") ||
    [index, index - 1].some((at) => path[at] === "components" && path[at - 1] === "value");
  const parts = path
    .filter((_, index) => !isLayer(index))
    .map((key) => (typeof key === "number" ? ` ${key + 1}` : ` › ${inWords(key)}`));
  return parts.join("").replace(/^ › /, "");
}

export const withoutTags = (text: string) => text.replace(/<[^<>]*>/g, "");

/** A handle in the graph. A row of a list is known by its text, or else as "Options 2". */
export function portInWords(data: Fields, port: string): string {
  const [name = "", row] = port.split(".");
  if (!row) return pathInWords([name]);
  const text = getAt(data, [name, Number(row), "text"]);
  const plain = typeof text === "string" && withoutTags(text).trim();
  return plain ? `“${plain}”` : pathInWords([name, Number(row)]);
}

export function valueInWords(value: unknown): string {
  if (value == null || value === "") return "nothing";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Array.isArray(value)) return value.map(valueInWords).join("; ") || "nothing";
  if (isVariable(value)) return `variable ${valueInWords(value.ref)}`;
  if (!isFields(value)) {
    const target = typeof value === "string" && entryWithKey(value);
    return target ? nameOf(target) : String(value);
  }
  if ("x" in value && "z" in value) {
    const turn = value.yaw || value.pitch ? `, facing ${value.yaw ?? 0} ${value.pitch ?? 0}` : "";
    return `${value.x} ${value.y} ${value.z}${value.world ? ` in ${value.world}` : ""}${turn}`;
  }
  if ("case" in value && "value" in value) return valueInWords(value.value);
  if ("components" in value && Object.keys(value).length === 1)
    return valueInWords(value.components);
  if ("soundId" in value) return asText(asFields(value.soundId).value) || "silence";
  const parts = Object.entries(value).map(([name, item]) => {
    return `${inWords(name).toLowerCase()} ${valueInWords(item)}`;
  });
  return parts.join(", ");
}

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const when = (moment: string) => dates.format(new Date(moment));

/** Whether every word of a search is somewhere in a text. */
export function matcher(query: string): (text: string) => boolean {
  const plain = (text: string) => text.toLowerCase().replace(/[_.]/g, " ");
  const words = plain(query).split(/\s+/);
  return (text) => {
    const searched = plain(text);
    return words.every((word) => searched.includes(word));
  };
}
