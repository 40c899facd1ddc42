/** Durations, which are stored in milliseconds, as people write them. */
import { parseNumber } from "./numbers";

const [DAY, HOUR, MINUTE, SECOND, TICK] = [86_400_000, 3_600_000, 60_000, 1000, 50];
const UNITS: [RegExp, number][] = [
  [/^(d|days?)$/, DAY],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(t|ticks?)$/, TICK],
  [/^(ms|msecs?|millis?|milliseconds?)$/, 1],
];
/** What a last number with no unit counts, by the unit before it: `1h30` ends in minutes. */
const NEXT: Record<number, number> = { 0: SECOND, [DAY]: HOUR, [HOUR]: MINUTE, [MINUTE]: SECOND };

/** `90`, `1m 30s`, `1:30`, `1,5 minutes` or `10t`. */
export function parseDuration(text: string): number | undefined {
  const words = text
    .trim()
    .toLowerCase()
    .replace(/^(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)$/, "$1h $2m $3s")
    .replace(/^(\d+):([0-5]\d(?:[.,]\d+)?)$/, "$1m $2s");
  const parts = [...words.matchAll(/([\d.,]+)\s*(?:([a-z]+),?\s*(?:and\s+)?|$)/gy)];
  if (!parts.length || parts.map(([all]) => all).join("") !== words) return undefined;
  const units: number[] = [];
  let total = 0;
  for (const [, digits = "", name] of parts) {
    const count = parseNumber(digits);
    const unit = name ? UNITS.find(([names]) => names.test(name))?.[1] : NEXT[units.at(-1) ?? 0];
    if (count === undefined || !unit || units.includes(unit)) return undefined;
    units.push(unit);
    total += count * unit;
  }
  return Number.isSafeInteger(Math.round(total)) ? Math.round(total) : undefined;
}

export function durationInWords(milliseconds: number): string {
  if (!(milliseconds > 0)) return `${milliseconds / SECOND || 0}s`;
  const parts = {
    d: Math.floor(milliseconds / DAY),
    h: Math.floor((milliseconds % DAY) / HOUR),
    m: Math.floor((milliseconds % HOUR) / MINUTE),
    s: (milliseconds % MINUTE) / SECOND,
  };
  return Object.entries(parts)
    .flatMap(([unit, count]) => (count ? `${count}${unit}` : []))
    .join(" ");
}
