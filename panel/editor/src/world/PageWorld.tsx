/** A whole page, or a chain, in its place. */
import { useState } from "react";
import { type Cell, NOWHERE, nearestIn } from "../board/cells";
import { Plan } from "../board/Plan";
import { toolsetOf } from "../board/toolsetOf";
import { asList, asText } from "../draft/json";
import { openEntry } from "../draft/route";
import { blueprintOf, type Entry, entriesOn, entryWithKey, nameOf, useDraft } from "../draft/store";
import { counted } from "../draft/words";
import { api, ask } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { placesOf, reachedFrom } from "./places";
import { useStart } from "./useStart";
import { useWalls } from "./useWalls";
import { sameWorld } from "./worlds";

/** The most puzzles whose beams are traced. */
const MOST_TRACED = 16;
/** What lies further than this from the open entry would not fit in one view with it. */
const TOGETHER = 160;

export default function PageWorld({ page, entry }: { page: number; entry?: Entry }) {
  useDraft((state) => state.entries);
  const chain = entry && blueprintOf(entry.data) === "puzzle_chain" ? entry : undefined;
  const steps = asList(chain?.data.puzzleEntryIds).flatMap(
    (key) => entryWithKey(asText(key), page) ?? [],
  );
  const entries = reachedFrom(chain ? [...steps, chain] : entriesOn(page)).filter(
    (each) => placesOf(each).length,
  );
  const first = ((entry && placesOf(entry)[0]) ?? entries.flatMap(placesOf)[0])?.cell;
  const [cursor, setCursor] = useState(first ?? NOWHERE);
  const [site, setSite] = useState<Cell>();
  const [seen, setSeen] = useState(entry?.id);
  if (seen !== entry?.id) {
    setSeen(entry?.id);
    setSite(undefined);
    if (first) setCursor(first);
  }
  const walls = useWalls(page, cursor);
  function goTo(cell: Cell) {
    setCursor(cell);
    setSite(cell);
  }
  useStart(page, !first && !site, goTo);

  const isHere = (cell: Cell) => sameWorld(page, cell.world, cursor.world);
  const places = entries.flatMap(placesOf).filter(({ cell }) => isHere(cell));
  const isNear = (cell: Cell) =>
    !!first && Math.hypot(cell.x - first.x, cell.z - first.z) <= TOGETHER;
  const near = places.filter(({ cell }) => isNear(cell));
  const together = [...new Set(near.map((place) => place.entry))];
  const traced = together.filter((each) => toolsetOf(each)?.asksHub).slice(0, MOST_TRACED);
  const { answer: beams = [] } = useAnswer(
    async () => {
      const server = walls.about?.server ?? undefined;
      const pictures = traced.map(({ data, page }) =>
        ask(api.POST("/api/v1/board/beams/", { body: { entry: data, page, server } })),
      );
      // The puzzle's own board says why its beams cannot be drawn.
      const settled = await Promise.allSettled(pictures);
      return settled.flatMap((each) => (each.status === "fulfilled" ? each.value.beams : []));
    },
    JSON.stringify([traced.map(({ data }) => data), walls.blocks?.version]),
  );
  const stops = steps.flatMap((step) => placesOf(step)[0]?.cell ?? []).filter(isHere);
  const links = stops.slice(1).map((to, at) => ({ from: stops[at] as Cell, to, name: "step" }));
  const boxes = together.flatMap((each) => toolsetOf(each)?.marks?.(each.data).boxes ?? []);
  const elsewhere = entries.length - together.length;
  return (
    <div className="board">
      <Plan
        label="World"
        help="Click a piece to open its entry. Drag to pan."
        {...{ cursor, setCursor, walls, goTo, site, beams }}
        paints
        subject={near.map(({ cell }) => cell)}
        shown={entries.map(({ id }) => id)}
        things={places.map((place) => ({ ...place, mood: place.entry === entry ? "chosen" : "" }))}
        titleOf={(each) =>
          (steps.includes(each) ? `${steps.indexOf(each) + 1}. ` : "") + nameOf(each)
        }
        marks={{ boxes, links }}
        onTap={(cell) => {
          const place = nearestIn(places, cell);
          if (place) openEntry(place.entry.id);
          else setCursor(cell);
        }}
      >
        <div className="plan-notes">
          {!entries.length && (
            <p>
              Nothing {chain ? "in this chain" : "on this page"} has a place yet. Open a puzzle's
              Board to place it.
            </p>
          )}
          {elsewhere > 0 && (
            <p>
              {counted(elsewhere, "entry is", "entries are")} far from here. Use Go to a place,
              below.
            </p>
          )}
        </div>
      </Plan>
    </div>
  );
}
