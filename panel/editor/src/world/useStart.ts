import { useEffect, useEffectEvent, useRef } from "react";
import { type Cell, NOWHERE } from "../board/cells";
import { entriesBeside, placesOf } from "./places";
import { useArrival } from "./Schematics";
import { spawnOf, useWorlds, type Worlds } from "./worlds";

function firstPlace(page: number, { names: [world], servers }: Worlds): Cell | undefined {
  const main = servers.flatMap(({ worlds }) => worlds).find(({ name }) => name === world);
  const known = (main && spawnOf(main)) ?? entriesBeside(page).flatMap(placesOf)[0]?.cell;
  return known ?? (world ? { ...NOWHERE, world } : undefined);
}

/** Takes a view that `isLost` to the main world's spawn, once, and any view to a new schematic. */
export function useStart(page: number, isLost: boolean, goTo: (cell: Cell) => void): void {
  const worlds = useWorlds(page);
  const arrival = useArrival((last) => last.cell);
  const hasGone = useRef(false);
  const go = useEffectEvent(() => {
    const cell =
      arrival ?? (isLost && !hasGone.current && worlds ? firstPlace(page, worlds) : undefined);
    if (!cell) return;
    hasGone.current = true;
    useArrival.setState({ cell: undefined });
    goTo(cell);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are the triggers.
  useEffect(() => go(), [worlds, arrival]);
}
