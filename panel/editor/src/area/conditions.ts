/** An area's conditions: what is legal, what depends on what, and how each reads. */
import { constantOf } from "../board/cells";
import { asFields, asList, asText, type Fields } from "../draft/json";
import { resolve } from "../draft/schema";
import { counted, inWords } from "../draft/words";

/** The rules' own tables, which come in the schemas of a component and a condition. */
interface Tables {
  "x-mods": Record<string, string[]>;
  "x-on-by-default": string[];
  "x-targets": string[];
  "x-counted": Record<string, string>;
  "x-ranges": Record<string, number | null>;
}

export const tables = () =>
  ({ ...resolve({ $ref: "AreaComponent" }), ...resolve({ $ref: "Condition" }) }) as Tables;
export const componentsOf = (area: Fields) => asList(area.components).map(asFields);
export const kindOf = (component: Fields) => constantOf(component.kind, "DISAPPEARING_BLOCK");
export const modOf = (condition: unknown) => constantOf(asFields(condition).mod, "NO_VICTORY");

/** The components that one may follow: no cycle comes of any of them. */
export function targetsFor(area: Fields, owner: Fields | undefined): string[] {
  const all = new Map(componentsOf(area).map((each) => [asText(each.id), each]));
  function leadsToOwner(id: string, seen = new Set<string>()): boolean {
    if (owner && id === owner.id) return true;
    const condition = all.get(id)?.condition;
    if (seen.has(id) || modOf(condition) !== "COMPONENT_STATE") return false;
    return leadsToOwner(asText(asFields(condition).target), seen.add(id));
  }
  const kinds = tables()["x-targets"];
  return [...all]
    .filter(([id, each]) => id && kinds.includes(kindOf(each)) && !leadsToOwner(id))
    .map(([id]) => id);
}

/** The components whose state or use decides this one's. */
export function sourcesOf(area: Fields, component: Fields): Fields[] {
  const [all, mod] = [componentsOf(area), modOf(component.condition)];
  const countedKind = tables()["x-counted"][mod];
  const names = (link: unknown, kind: string) =>
    kindOf(component) === kind &&
    (asText(link) || all.find((each) => kindOf(each) === kind)?.id) === component.id;
  return all.filter(
    (each) =>
      (mod === "COMPONENT_STATE" && each.id === asFields(component.condition).target) ||
      kindOf(each) === countedKind ||
      (kindOf(each) === "CUBE_BUTTON" && names(each.distributor, "CUBE_DISTRIBUTOR")) ||
      (kindOf(each) === "KEY_CHEST" && !each.lockArea && names(each.lock, "LOCK")),
  );
}

const ACTIVE_WORDING: Record<string, string> = {
  LASER_SENDER: "fires",
  LASER_SOLIDIFIER: "makes beams solid",
  REDSTONE_BLOCK: "gives a signal",
  APPEARING_BLOCK: "appears",
  DISAPPEARING_BLOCK: "disappears",
  ELEVATOR: "travels",
  MUSIC_BLOCK: "plays",
  CUBE_DISTRIBUTOR: "gives cubes",
};
/** What each mod counts, for one and for many. */
const COUNTS: Record<string, [string, string]> = {
  LASER_RECEIVERS: ["receiver is lit", "receivers are lit"],
  PLAYERS: ["player is inside", "players are inside"],
  REDSTONE_SENSORS: ["sensor is powered", "sensors are powered"],
  LOCKS: ["lock is open", "locks are open"],
  PRESSURE_PLATES: ["plate is pressed", "plates are pressed"],
  TIME: ["second has passed", "seconds have passed"],
  BONUS: ["bonus has been found", "bonuses have been found"],
  SERVER_BONUS: [
    "bonus is confirmed for the best player",
    "bonuses are confirmed for the best player",
  ],
};

export const firesOnEmptying = (condition: Fields) =>
  modOf(condition) === "PLAYERS" && condition.max === 0;

function clauseOf(condition: Fields): string {
  const [mod, min, max] = [modOf(condition), Number(condition.min ?? 0), condition.max];
  if (mod === "ALWAYS") return "at all times";
  if (mod === "REDSTONE") return "while it gets a redstone signal";
  if (mod === "VICTORY_AREA") return "through a victory zone";
  if (firesOnEmptying(condition)) return "the instant that the last player leaves";
  const words = COUNTS[mod];
  if (!words) {
    const state = condition.inverted ? "not active" : "active";
    return `while ${asText(condition.target) || "its target"} is ${state}`;
  }
  if (max == null) return `while at least ${counted(min, ...words)}`;
  const range = min === max ? "exactly" : min ? `${min} to` : "at most";
  return `while ${range} ${counted(Number(max), ...words)}`;
}

/** The condition of a component or, with none, of the area's victory. */
export function sentenceOf(stored: unknown, owner?: Fields): string {
  const condition = asFields(stored);
  if (!owner && modOf(condition) === "NO_VICTORY") return "Nobody wins here: the area is a hub.";
  const subject = owner
    ? `${asText(owner.id) || inWords(kindOf(owner))} ${ACTIVE_WORDING[kindOf(owner)] ?? "is active"}`
    : "A player wins by leaving";
  if (owner && stored == null) {
    const isOn = tables()["x-on-by-default"].includes(kindOf(owner));
    return `${subject} ${isOn ? "at all times" : "only once it has a condition"}.`;
  }
  const [wait, hold] = firesOnEmptying(condition) ? [] : [condition.minDuration, condition.minHold];
  return [
    `${subject} ${clauseOf(condition)}.`,
    wait ? `A change counts once it has lasted ${counted(Number(wait), "second")}.` : "",
    hold ? `Each state is kept for at least ${counted(Number(hold), "second")}.` : "",
  ]
    .join(" ")
    .trim();
}
