/** The worlds of a page's servers, and which of them a new position is in. */
import { useEffect } from "react";
import { create } from "zustand";
import type { Cell } from "../board/cells";
import { asFields, asText, isFields } from "../draft/json";
import { usesOf } from "../draft/references";
import { type Entry, liveEntries, useDraft } from "../draft/store";
import { api, ask, type Shapes } from "../hub/client";

export type Worlds = Shapes["Worlds"];
const useLists = create<Record<number, Worlds>>(() => ({}));
const asked = new Map<number, { changes: number; at: number }>();
/** For this many milliseconds, all of a form's fields share one answer. */
const FRESH = 5000;

/** Undefined until the hub has answered. */
export function useWorlds(page: number): Worlds | undefined {
  const changes = useDraft((state) => state.blocksHeard);
  useEffect(() => {
    const last = asked.get(page);
    if (last?.changes === changes && Date.now() - last.at < FRESH) return;
    asked.set(page, { changes, at: Date.now() });
    ask(api.GET("/api/v1/world/servers/", { params: { query: { page } } })).then(
      (worlds) => useLists.setState({ [page]: worlds }),
      // Without the list, a world's name is typed.
      () => asked.delete(page),
    );
  }, [page, changes]);
  return useLists((lists) => lists[page]);
}

const listedFor = (page: number) =>
  useLists.getState()[page]?.servers.flatMap(({ worlds }) => worlds) ?? [];
const keyOf = (name: string) => name.toLowerCase().replaceAll(" ", "_");

/** The listed world that a position means, by its UUID or by its name in any case. */
export const worldCalled = (page: number, name: string) =>
  listedFor(page).find((one) => one.uuid === keyOf(name) || keyOf(one.name) === keyOf(name));

export const sameWorld = (page: number, a: string, b: string) =>
  keyOf(worldCalled(page, a)?.name ?? a) === keyOf(worldCalled(page, b)?.name ?? b);

export const mainWorld = (page: number) => useLists.getState()[page]?.names[0] ?? "world";

export function spawnOf({ name, spawn }: Shapes["World"]): Cell | undefined {
  const [x = 0, y = 0, z = 0] = spawn ?? [];
  return spawn ? { world: name, x, y, z } : undefined;
}

function worldIn(value: unknown): string {
  const own = asText(asFields(value).world);
  const inner = Array.isArray(value) || isFields(value) ? Object.values(value) : [];
  return inner.reduce<string>((found, item) => found || worldIn(item), own);
}

/** An entry, then those that trigger it or name it, the nearest first, and then its page's. */
export function* relativesOf(entry: Entry): Generator<Entry> {
  const seen = new Set([entry.id]);
  for (let ring = [entry]; ring.length; ) {
    yield* ring;
    const users = usesOf(ring).map((use) => use.entry);
    ring = users.filter(({ id }) => !seen.has(id) && seen.add(id));
  }
  yield* liveEntries().filter((other) => other.page === entry.page);
}

/** The world of an entry's other positions, or else of the puzzle that it belongs to. */
export function usualWorld(entry: Entry): string {
  for (const each of relativesOf(entry)) {
    const world = worldIn(each.data);
    if (world) return world;
  }
  return mainWorld(entry.page);
}

/** The world of a pasted position. The game calls every main world "overworld", read as "world". */
export function pastedWorld(page: number, pasted: string | undefined, usual: string): string {
  if (!pasted) return usual;
  const suffix = /^world(|_nether|_the_end)$/.exec(pasted)?.[1];
  const main = listedFor(page).find((one) => one.is_first)?.name;
  const own = (main ?? usual.replace(/_(nether|the_end)$/, "")) + suffix;
  const meant = suffix === undefined || (suffix && !main) ? pasted : own;
  return sameWorld(page, meant, usual) ? usual : (worldCalled(page, meant)?.name ?? meant);
}
