/** The 3D view. Only this file and those beside it use three.js, which loads when it opens. */
import { Scan } from "lucide-react";
import {
  type PointerEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from "react";
import { boundsOf, type Cell, idOf } from "../board/cells";
import type { Thing, Title } from "../board/Scenery";
import { Token } from "../board/Token";
import type { Marks } from "../board/toolset";
import { IconButton } from "../controls/IconButton";
import type { Shapes } from "../hub/client";
import { type Blocks, kindAt, type Spot } from "../world/blocks";
import { chooseLayout } from "../world/layout";
import { bodiesOf, linesOf, outline } from "./pieces";
import { Stage } from "./stage";
import { terrainOf, unknownOf } from "./terrain";
import "./scene.css";

interface Props {
  blocks?: Blocks;
  /** What the plan has in its middle, on its layer. The two views move together. */
  centre: Cell;
  onPan(x: number, z: number): void;
  /** The cells to have in sight, which are looked for again whenever `fits` changes. */
  subject: readonly Cell[];
  fits: number;
  onFit(): void;
  things: readonly Thing[];
  neighbours: readonly Thing[];
  titles: readonly Title[];
  beams: readonly Shapes["Beam"][];
  marks?: Marks;
  /** Whether a click means the block that it lands on, or the air before that. */
  aim: "block" | "air";
  onPoint(cell: Cell | undefined): void;
  onTap(cell: Cell): void;
  children?: ReactNode;
}

/** Pixels that a click may slip. */
const SLIP = 5;
const [LOWEST_CUT, HIGHEST_CUT] = [-4, 16];
/** How much of the world is seen where there is no puzzle yet, in blocks. */
const ROOM = 24;

/** How many layers over the plan's to keep: up to the highest piece or lever, but not the ceiling. */
function headroom(blocks: Blocks | undefined, layer: number, things: readonly Thing[]): number {
  const rises = things.map(({ cell }) => cell.y - layer).filter((rise) => rise <= 3);
  const wanted = Math.max(1, ...rises);
  const { x = 0, z = 0 } = things[0]?.cell ?? {};
  const isRoofed = blocks && things.length && kindAt(blocks, x, layer + 1, z).solid;
  return isRoofed ? Math.max(0, ...rises) : wanted;
}

export default function Scene(props: Props) {
  const { blocks, centre, subject, things, neighbours, beams, marks } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLDivElement>(null);
  const pressed = useRef<{ x: number; y: number }>(null);
  const [stage, setStage] = useState<Stage | "failed">();
  const [chosenRise, setRise] = useState<number>();
  const [drawn, setDrawn] = useState<Blocks>();
  const ready = stage === "failed" ? undefined : stage;
  const cut = centre.y + (chosenRise ?? headroom(blocks, centre.y, things));

  const fixtures = new Set(blocks?.fixtures.map(({ cell }) => idOf(cell)));
  const visible = [...things, ...neighbours].filter(({ cell }) => cell.y <= cut);
  const pinned = visible.filter(({ cell }) => fixtures.has(idOf(cell)));
  const bodies = visible
    .filter(({ cell }) => !fixtures.has(idOf(cell)))
    .map(({ cell, look }) => ({
      cell,
      look,
      covers: !!blocks && kindAt(blocks, cell.x, cell.y, cell.z).solid,
    }));

  /** Pins and names are HTML, which follows the camera. */
  const placeOverlay = useEffectEvent(() => {
    for (const element of overlay.current?.querySelectorAll<HTMLElement>("[data-at]") ?? []) {
      const [x = 0, y = 0, z = 0] = (element.dataset.at ?? "").split(" ").map(Number);
      const at = ready?.project({ x, y, z });
      element.style.visibility = at ? "visible" : "hidden";
      if (at) element.style.translate = `${at[0]}px ${at[1]}px`;
    }
    overlay.current?.style.setProperty("--heading", `${ready?.controls.getAzimuthalAngle()}rad`);
    setDrawn(blocks);
  });
  const onMoved = useEffectEvent(({ x, z }: Spot) => props.onPan(x, z));
  useEffect(() => {
    try {
      const made = new Stage(canvas.current as HTMLCanvasElement, () => placeOverlay());
      made.controls.addEventListener("end", () => onMoved(made.controls.target));
      setStage(made);
      return () => made.close();
    } catch {
      setStage("failed");
    }
  }, []);

  const fit = useEffectEvent(() => {
    const { west, east, north, south } = boundsOf(subject);
    ready?.fit(centre, subject.length ? Math.max(east - west, south - north, 8) + 6 : ROOM);
  });
  const [shape, lines, pins] = [
    bodies,
    [visible.map(({ cell, mood }) => mood && [cell, mood]), beams, marks],
    [pinned.map(({ cell }) => cell), props.titles],
  ].map((part) => JSON.stringify(part));
  // biome-ignore-start lint/correctness/useExhaustiveDependencies: each part is built again when its description changes.
  useEffect(() => fit(), [ready, props.fits]);
  useEffect(() => ready?.moveTo(centre), [ready, centre.x, centre.y, centre.z]);
  useEffect(() => ready?.show("terrain", blocks && terrainOf(blocks, cut)), [ready, blocks, cut]);
  useEffect(
    () => ready?.show("unknown", blocks && unknownOf(blocks, centre.y)),
    [ready, blocks, centre.y],
  );
  useEffect(() => ready?.show("bodies", bodiesOf(bodies)), [ready, shape]);
  useEffect(() => ready?.show("lines", linesOf(visible, beams, marks)), [ready, lines]);
  useEffect(() => ready?.draw(), [ready, pins]);
  // biome-ignore-end lint/correctness/useExhaustiveDependencies: as above.

  function cellUnder(event: PointerEvent): Cell | undefined {
    const hit = ready?.hitAt(event);
    if (!hit) return undefined;
    const isThing = things.some(({ cell }) => idOf(cell) === idOf(hit.block));
    return { world: centre.world, ...hit[isThing ? "block" : props.aim] };
  }

  const pointed = useRef<string>(undefined);
  function point(cell: Cell | undefined) {
    if (pointed.current === (cell && idOf(cell))) return;
    pointed.current = cell && idOf(cell);
    ready?.show("pointed", cell && outline(cell, cell, "#ffffff"));
    props.onPoint(cell);
  }

  function onPointerUp(event: PointerEvent) {
    const { x = Infinity, y = 0 } = pressed.current ?? {};
    pressed.current = null;
    const cell = Math.hypot(event.clientX - x, event.clientY - y) <= SLIP && cellUnder(event);
    if (cell) props.onTap(cell);
  }

  if (stage === "failed") {
    return (
      <div className="scene-pane">
        <div className="empty">
          <p>This browser cannot draw in 3D, since it has no WebGL. The plan does everything.</p>
          <button type="button" onClick={() => chooseLayout("plan")}>
            Show the plan
          </button>
        </div>
      </div>
    );
  }
  return (
    <section className="scene-pane" aria-label="3D view" aria-busy={!blocks || drawn !== blocks}>
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label="Drag to orbit. Drag with the right button, or press the arrows, to pan."
        onPointerDown={({ button, clientX: x, clientY: y }) => {
          pressed.current = button ? null : { x, y };
        }}
        onPointerMove={(event) => point(event.buttons ? undefined : cellUnder(event))}
        onPointerLeave={() => point(undefined)}
        onPointerUp={onPointerUp}
      />
      <div ref={overlay} className="scene-overlay">
        {props.titles.map(({ text, x, y, z }, index) => (
          <span key={index} className="scene-title" data-at={`${x} ${y + 1.5} ${z}`}>
            {text}
          </span>
        ))}
        {pinned.map((thing, index) => (
          <button
            key={index}
            type="button"
            tabIndex={-1}
            className={`pin ${neighbours.includes(thing) ? "neighbour" : (thing.mood ?? "")}`}
            aria-label={`${thing.name} at ${idOf(thing.cell)}`}
            data-at={`${thing.cell.x + 0.5} ${thing.cell.y + 0.6} ${thing.cell.z + 0.5}`}
            onPointerEnter={() => point(thing.cell)}
            onClick={() => props.onTap(thing.cell)}
          >
            <svg className="chip" viewBox="0 0 24 24" aria-hidden="true">
              <Token look={thing.look} />
            </svg>
          </button>
        ))}
        <div className="scene-controls">
          <span className="compass" title="North">
            N
          </span>
          <div title="Everything above this layer is cut away">
            <span>Cut</span>
            <input
              type="range"
              aria-label="Cut away above"
              aria-valuetext={`y ${cut}`}
              min={LOWEST_CUT}
              max={HIGHEST_CUT}
              value={cut - centre.y}
              onChange={(event) => setRise(Number(event.target.value))}
            />
            <b>y {cut}</b>
            <IconButton icon={Scan} label="Reset the view" onClick={props.onFit} />
          </div>
        </div>
        <div className="scene-tools">{props.children}</div>
      </div>
    </section>
  );
}
