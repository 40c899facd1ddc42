/** Reading a position from whatever a builder has on the clipboard. */
import { asFields, asText } from "../draft/json";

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

/** `10 64 -5`, `10, 64, -5`, a `/tp` line, or what F3+C or F3+I copies. */
export function parsePosition(text: string): Partial<Position> | undefined {
  const line = text.replaceAll("−", "-").trim();
  const dimension = /\bexecute in (?:[\w.-]+:)?([\w./-]+)/.exec(line)?.[1];
  const world = dimension ? { world: WORLDS[dimension] ?? dimension } : {};
  const command = /(?:^|[\s/:])(?:tp|teleport|setblock|summon)\s+(.*)/s.exec(line)?.[1];
  const words = (command ?? line)
    .replace(/@\w\[.{0,1000}?\]/, "")
    .replace(/\b(?:xyz|block|[xyz])\s*[:=]/gi, " ")
    .split(/[\s,;/()[\]]+/)
    .filter(Boolean);
  const isNumber = (word: string) => /^[-+]?(\d+(\.\d*)?|\.\d+)$/.test(word);
  // A command names a player or an entity first, and may name a block after.
  if (command && words[0] && !isNumber(words[0]) && !/^[~^]/.test(words[0])) words.shift();
  const end = words.findIndex((word) => !isNumber(word));
  if (!command && end >= 0) return undefined;
  const [x, y, z, yaw, pitch, more] = words.slice(0, end < 0 ? undefined : end).map(Number);
  if (x === undefined || y === undefined || z === undefined || more !== undefined) return undefined;
  if (yaw === undefined) return { ...world, x, y, z };
  return pitch === undefined ? undefined : { ...world, x, y, z, yaw, pitch };
}
