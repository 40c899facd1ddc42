/** Reading a position from whatever a builder has on the clipboard. */
import { asFields, asText } from "../draft/json";
import { parseNumber } from "./numbers";

export interface Position {
  world: string;
  x: number;
  y: number;
  z: number;
  yaw: number;
  pitch: number;
}

const PARTS = ["world", "x", "y", "z", "yaw", "pitch"] as const;
const WORLDS: Record<string, string> = {
  overworld: "world",
  the_nether: "world_nether",
  the_end: "world_the_end",
};

/** A stored position, in either of Typewriter's forms. */
export function positionOf(value: unknown): Position {
  const listed = typeof value === "string" ? value.split(",") : undefined;
  const [world, ...rest] = listed ?? PARTS.map((part) => asFields(value)[part]);
  const [x = 0, y = 0, z = 0, yaw = 0, pitch = 0] = rest.map((part) => Number(part) || 0);
  return { world: asText(world).trim(), x, y, z, yaw, pitch };
}

/** `10 64 -5`, `10, 64, -5`, `10,5 64 -5`, a `/tp` line, or what F3+C or F3+I copies. */
export function parsePosition(text: string): Partial<Position> | undefined {
  const dimension = /\bexecute in (?:[\w.-]+:)?([\w./-]+)/.exec(text)?.[1];
  const world = dimension ? { world: WORLDS[dimension] ?? dimension } : {};
  const command = /(?:^|[\s/:])(?:tp|teleport|setblock|summon)\s+(.*)/s.exec(text)?.[1];
  const numbers = (command ? wordsOfCommand(command) : wordsOf(text)).map(parseNumber);
  if (numbers.includes(undefined) || ![3, 5].includes(numbers.length)) return undefined;
  const [x, y, z, yaw, pitch] = numbers;
  return { ...world, x, y, z, ...(yaw !== undefined && { yaw, pitch }) };
}

/** A command names a player or an entity first, and may name a block after. */
function wordsOfCommand(command: string): string[] {
  const words = split(command.replace(/@\w\[.{0,1000}?\]/, ""));
  if (!/^[~^]|^[-−–+.,\d]+$/.test(words[0] ?? "")) words.shift();
  // A word that starts like a number is a mistyped one, and must not pass for the end.
  const end = words.findIndex((word) => !/^[-−–+.\d]/.test(word));
  return withoutCommas(end < 0 ? words : words.slice(0, end));
}

function wordsOf(text: string): string[] {
  const axes = [...text.toLowerCase().matchAll(/\b([xyz])\s*[:=]/g)].map(([, axis]) => axis);
  const words = withoutCommas(split(text.replace(/\b(?:xyz|block|[xyz])\s*[:=]/gi, " ")));
  if (!axes.length) return words;
  return [...[..."xyz"].map((axis) => words[axes.indexOf(axis)] ?? ""), ...words.slice(3)];
}

const split = (text: string) => text.split(/[\s;/()[\]]+/).filter(Boolean);

/** A comma between digits parts two numbers only if commas part them all. Else it is a point. */
function withoutCommas(words: string[]): string[] {
  const trimmed = words.map((word) => word.replace(/^,|,$/g, "")).filter(Boolean);
  const isList = words.slice(0, -1).every((word) => word.endsWith(","));
  return isList && trimmed.length < 3 ? trimmed.flatMap((word) => word.split(",")) : trimmed;
}
