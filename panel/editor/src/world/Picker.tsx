/** Filling a position by a click on a real block. */
import { useState } from "react";
import { type Cell, cellOf, idOf, NOWHERE } from "../board/cells";
import { Plan } from "../board/Plan";
import { closeDialog, Dialog } from "../controls/Dialog";
import { notify } from "../controls/notices";
import type { PositionButtonProps } from "../extensions";
import { ALL_SORTS } from "./fixtures";
import { placeNear, placesOf } from "./places";
import { useStart } from "./useStart";
import { useWalls } from "./useWalls";
import { usualWorld } from "./worlds";

export function Picker({ entry, position, onChange }: PositionButtonProps) {
  const [start] = useState(() => (position.world && cellOf(position)) || placeNear(entry));
  const [cursor, setCursor] = useState(() => start ?? { ...NOWHERE, world: usualWorld(entry) });
  const [site, setSite] = useState(cursor);
  const [aim, setAim] = useState<"block" | "air">("block");
  const walls = useWalls(entry.page, cursor);
  function goTo(cell: Cell) {
    setCursor(cell);
    setSite(cell);
  }
  useStart(entry.page, !start, goTo);
  function pick(cell: Cell) {
    closeDialog();
    notify(`Picked ${idOf(cell)} in ${cell.world}.`);
    onChange(cell);
  }
  const own = cellOf(position);
  return (
    <Dialog title="Pick from the world" className="world-picker">
      <Plan
        label="World"
        help="Click a lever, a button, a plate, a frame or any block. Drag to pan."
        {...{ cursor, setCursor, walls, goTo, aim }}
        subject={[]}
        site={site}
        shown={[entry.id]}
        things={placesOf(entry)
          .filter(({ cell }) => cell.world === cursor.world)
          .map((place) => ({
            ...place,
            mood: own && idOf(own) === idOf(place.cell) ? "chosen" : "",
          }))}
        wanted={ALL_SORTS}
        onTap={pick}
        sceneTools={
          <select
            aria-label="What a click picks"
            value={aim}
            onChange={({ target }) => setAim(target.value as "air")}
          >
            <option value="block">Pick the block</option>
            <option value="air">Pick the air beside it</option>
          </select>
        }
      />
    </Dialog>
  );
}
