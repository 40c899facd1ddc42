import { create } from "zustand";
import { useRoute } from "../draft/route";
import { draft, type Entry, isLive } from "../draft/store";

/** The entries that are selected together in the graph. Usually that is just the open one. */
export const useSelection = create<{ ids: ReadonlySet<number> }>(() => ({ ids: new Set() }));

useRoute.subscribe(({ entry }) => useSelection.setState({ ids: new Set(entry ? [entry] : []) }));

export function selectedEntries(): Entry[] {
  const { ids } = useSelection.getState();
  return [...ids].flatMap((id) => draft().entries.get(id) ?? []).filter(isLive);
}
