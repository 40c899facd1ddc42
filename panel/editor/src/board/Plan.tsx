/** One layer of the world from above, with a cursor. The board view and the playtest draw on it. */
import { ChevronDown, ChevronUp, Minus, Plus, Scan } from "lucide-react";
import {
  type KeyboardEvent,
  lazy,
  type PointerEvent,
  type ReactNode,
  Suspense,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import { IconButton } from "../controls/IconButton";
import { attempt } from "../controls/notices";
import { inWords } from "../draft/words";
import type { Shapes } from "../hub/client";
import type { Spot } from "../world/blocks";
import { kindAt, placeAt, UNKNOWN, without } from "../world/blocks";
import { Ground } from "../world/Ground";
import { useLayout } from "../world/layout";
import { PaintBar, usePainter } from "../world/painting";
import { type Subject, useSurroundings } from "../world/useSurroundings";
import { whyUnknown } from "../world/useWalls";
import { WorldBar } from "../world/WorldBar";
import { around, type Camera, fitted, showing, useViewport, zoomed } from "./camera";
import { type Cell, idOf, nearestIn, type Step, sameCell, shifted } from "./cells";
import { Beams, Markings, Rulers, Things, Titles } from "./Scenery";
import type { Look } from "./Token";
import type { Marks } from "./toolset";
import "./board.css";
import "./drawing.css";
import "./plan.css";
import "../world/world.css";

const Scene = lazy(() => import("../scene/Scene"));

/** What becomes of a press that has moved on to another cell. */
export interface Drag {
  enter?(cell: Cell): void;
  drop?(cell: Cell): void;
}

interface Props extends Subject {
  label: string;
  /** What a click or a key does now. */
  help: string;
  /** Its y is the layer that is shown. */
  cursor: Cell;
  setCursor(cell: Cell): void;
  /** The cells to keep in sight. */
  subject: readonly Cell[];
  /** A place that the builder has asked to see, with or without the subject. */
  site?: Cell;
  /** With it, the builder can choose another world or place. */
  goTo?(cell: Cell): void;
  /** Whether walls can be painted here. */
  paints?: boolean;
  /** Real blocks that a playtest has changed. */
  gone?: readonly Spot[];
  /** Whether a click in 3D means the block that it lands on, or the air before that. */
  aim?: "block" | "air";
  sceneTools?: ReactNode;
  beams?: Shapes["Beam"][];
  marks?: Marks;
  /** Shown in the free cell under the pointer. */
  preview?: Look;
  /** Without a `Drag`, moving the pointer pans. */
  onPress?(cell: Cell): Drag | undefined;
  /** A click, or Enter at the cursor. */
  onTap(cell: Cell): void;
  /** An arrow or page key with Shift. */
  onShove?(step: Step): void;
  /** What other keys do, by their lower-case names. */
  keys?: Record<string, (() => void) | undefined>;
  children?: ReactNode;
}

const STEPS: Record<string, Step> = {
  arrowup: { z: -1 },
  arrowdown: { z: 1 },
  arrowleft: { x: -1 },
  arrowright: { x: 1 },
  pageup: { y: 1 },
  pagedown: { y: -1 },
};
/** Pixels that a click may slip. */
const SLIP = 5;
const ZOOM = 1.25;
/** Milliseconds for which a view must rest before its blocks are asked for. */
const SETTLING = 120;

export function Plan(props: Props) {
  const { cursor, setCursor, subject, site, walls, beams = [] } = props;
  const layout = useLayout((chosen) => chosen.layout);
  const painter = usePainter(walls.world);
  const { onPress, onTap } = painter.isOn ? painter : props;
  const preview = painter.isOn ? painter.look : props.preview;
  const { real, neighbours, titles } = useSurroundings(
    painter.isOn ? { ...props, wanted: [] } : props,
    cursor.y,
  );
  const things = [...props.things, ...real];
  // biome-ignore lint/correctness/useExhaustiveDependencies: each answer brings a new list.
  const blocks = useMemo(
    () => walls.blocks && without(walls.blocks, props.gone ?? []),
    [walls.blocks, props.gone?.map(idOf).join()],
  );
  const helpId = useId();
  const surface = useRef<HTMLDivElement>(null);
  const viewport = useViewport(surface);
  const [camera, setCamera] = useState<Camera>();
  const [pointed, setPointed] = useState<Cell>();
  const press = useRef<{ x: number; y: number; cell: Cell; drag?: Drag; moved?: true }>(null);

  const [fits, setFits] = useState(0);

  function show(cells: readonly Cell[]) {
    setCamera(cells.length ? fitted(cells, viewport) : around(site ?? cursor, viewport));
    setFits((old) => old + 1);
  }
  const fit = () => show(subject);
  const zoom = (factor: number, right?: number, down?: number) =>
    setCamera((old) => old && zoomed(old, factor, right, down));

  // A position that is pasted into the form, or an undo, can take the whole puzzle out of sight.
  const findSubject = useEffectEvent(() => {
    const cells = subject.length ? subject : [cursor];
    const seen = camera && cells.some((cell) => showing(camera, cell, viewport) === camera);
    if (seen || (camera && site) || press.current || !viewport.width) return;
    fit();
    if (camera && cells[0]) setCursor(cells[0]);
  });
  const whereabouts = `${viewport.width > 0} ${(subject.length ? subject : [cursor]).map(idOf)}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the whereabouts are the trigger.
  useEffect(() => findSubject(), [whereabouts]);

  const [awaitsSize, setAwaitsSize] = useState(false);
  const [lastLayout, setLastLayout] = useState(layout);
  if (layout !== lastLayout) {
    setLastLayout(layout);
    setAwaitsSize([layout, lastLayout].includes("both") && subject.length > 0 && !site);
  }
  const tellView = useEffectEvent(() => {
    if (!camera) return;
    const reach = Math.max(viewport.width, viewport.height) / camera.size / 2;
    walls.look({ x: Math.floor(camera.x), y: cursor.y, z: Math.floor(camera.z) }, reach);
  });
  // biome-ignore-start lint/correctness/useExhaustiveDependencies: these are the triggers.
  useEffect(() => {
    if (site && viewport.width) show([]);
  }, [site]);
  useEffect(() => {
    if (awaitsSize) fit();
    setAwaitsSize(false);
  }, [viewport]);
  useEffect(() => {
    const timer = setTimeout(tellView, walls.focus ? SETTLING : 0);
    return () => clearTimeout(timer);
  }, [camera, viewport, cursor.y]);
  // biome-ignore-end lint/correctness/useExhaustiveDependencies: as above.

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    zoom(ZOOM ** -Math.sign(event.deltaY), ...offsetOf(event));
  });
  useEffect(() => {
    // React's own wheel listeners are passive, and so could not keep the page from zooming.
    const [element, listener] = [surface.current, (event: WheelEvent) => onWheel(event)];
    element?.addEventListener("wheel", listener, { passive: false });
    return () => element?.removeEventListener("wheel", listener);
  }, []);

  function offsetOf(event: { clientX: number; clientY: number }): [number, number] {
    const { left = 0, top = 0 } = surface.current?.getBoundingClientRect() ?? {};
    return [event.clientX - left - viewport.width / 2, event.clientY - top - viewport.height / 2];
  }

  function cellUnder(event: PointerEvent): Cell {
    const [[right, down], { x = 0, z = 0, size = 1 } = {}] = [offsetOf(event), camera];
    // Of things that share a cell, the one that is pointed at.
    const thing = (event.target as Element).closest(preview ? ".wanted" : "[data-layer]");
    const y = Number(thing?.getAttribute("data-layer") ?? cursor.y);
    return { ...cursor, y, x: Math.floor(x + right / size), z: Math.floor(z + down / size) };
  }

  function onPointerDown(event: PointerEvent) {
    if (event.button > 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const start = { x: event.clientX, y: event.clientY, cell: cellUnder(event) };
    press.current =
      event.button === 1 ? { ...start, moved: true } : { ...start, drag: onPress?.(start.cell) };
  }

  function onPointerMove(event: PointerEvent) {
    const [held, cell] = [press.current, cellUnder(event)];
    if (!pointed || !sameCell(pointed, cell)) setPointed(cell);
    if (!held) return;
    const [right, down] = [event.clientX - held.x, event.clientY - held.y];
    if (held.drag) {
      if (cell.x === held.cell.x && cell.z === held.cell.z) return;
      Object.assign(held, { cell, moved: true });
      void attempt(() => held.drag?.enter?.(cell));
    } else if (held.moved || Math.hypot(right, down) > SLIP) {
      Object.assign(held, { x: event.clientX, y: event.clientY, moved: true });
      setCamera(
        (old) => old && { ...old, x: old.x - right / old.size, z: old.z - down / old.size },
      );
    }
  }

  function onPointerUp() {
    const held = press.current;
    press.current = null;
    if (held?.moved) void attempt(() => held.drag?.drop?.(held.cell));
    else if (held) void attempt(() => onTap(held.cell));
  }

  function moveCursor(step: Step) {
    setCursor(shifted(cursor, step));
    setCamera((old) => old && showing(old, shifted(cursor, step), viewport));
  }

  function onKeyDown(event: KeyboardEvent) {
    const key = event.key.toLowerCase();
    const [step, tap] = [STEPS[key], () => onTap(cursor)];
    const closer = () => zoom(ZOOM);
    const own = {
      enter: tap,
      " ": tap,
      f: fit,
      "+": closer,
      "=": closer,
      "-": () => zoom(1 / ZOOM),
    };
    const stepping = step && (() => (event.shiftKey ? props.onShove?.(step) : moveCursor(step)));
    const action = stepping ?? ({ ...own, ...props.keys } as Props["keys"])?.[key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    setPointed(undefined);
    void attempt(action);
  }

  function describe(cell: Cell): string {
    const [thing, id] = [nearestIn([...neighbours, ...things], cell), idOf(cell)];
    const { x, y, z } = cell;
    const isKnown = blocks && placeAt(blocks, x, y, z) !== UNKNOWN;
    const material = isKnown && kindAt(blocks, x, y, z).material;
    const ground = material ? inWords(material) : `Unknown. ${whyUnknown(walls, cell) ?? ""}`;
    const elsewhere = thing && thing.cell.y !== cell.y ? ` (at y ${thing.cell.y})` : "";
    const name = thing ? thing.name + elsewhere : ground;
    return `${id} · ${name}`;
  }

  const help = painter.isOn ? "Click or drag to paint walls, for the hub alone." : props.help;
  const snapped = (at = 0) => Math.round(at / 512) * 512;
  const origin = { x: snapped(camera?.x), y: cursor.y, z: snapped(camera?.z) };
  const isFree = pointed && !things.some((thing) => sameCell(thing.cell, pointed));
  const ghost =
    preview && isFree ? [{ cell: pointed, look: preview, name: "", mood: "preview" }] : [];
  const square = (cell: Cell) => ({
    x: cell.x - origin.x,
    y: cell.z - origin.z,
    width: 1,
    height: 1,
  });
  const inWorld =
    camera &&
    `translate(${viewport.width / 2} ${viewport.height / 2}) scale(${camera.size}) ` +
      `translate(${origin.x - camera.x} ${origin.z - camera.z})`;
  return (
    <div className="plan">
      <div className="plan-stage">
        <div className={`plan-panes ${layout === "plan" ? "" : layout}`}>
          <div className="plan-pane">
            <div
              ref={surface}
              className="surface"
              role="application"
              // biome-ignore lint/a11y/noNoninteractiveTabindex: it is worked with the keys.
              tabIndex={0}
              aria-label={props.label}
              aria-describedby={helpId}
              {...{ onPointerDown, onPointerMove, onPointerUp, onKeyDown }}
              onPointerCancel={() => {
                press.current = null;
              }}
              onPointerLeave={() => setPointed(undefined)}
            >
              {camera && (
                <svg aria-hidden="true">
                  <g transform={inWorld}>
                    <Ground blocks={blocks} {...origin} />
                  </g>
                  <Rulers camera={camera} viewport={viewport} />
                  <g className="world" transform={inWorld} data-origin={`${origin.x} ${origin.z}`}>
                    {pointed && <rect className="pointed" {...square(pointed)} />}
                    {props.marks && <Markings marks={props.marks} {...origin} />}
                    <g className="neighbours">
                      <Things things={neighbours} {...origin} />
                    </g>
                    <Beams beams={beams} {...origin} />
                    <Things things={[...things, ...ghost, ...painter.things]} {...origin} />
                    <rect className="cursor" {...square(cursor)} />
                  </g>
                  <Titles {...{ titles, camera, viewport }} />
                </svg>
              )}
            </div>
            <div className="plan-controls">
              <span className="north" title="North is up">
                N
              </span>
              <div>
                <IconButton
                  icon={ChevronUp}
                  label="Layer above"
                  onClick={() => moveCursor({ y: 1 })}
                />
                <span className="layer">y {cursor.y}</span>
                <IconButton
                  icon={ChevronDown}
                  label="Layer below"
                  onClick={() => moveCursor({ y: -1 })}
                />
              </div>
              <div>
                <IconButton icon={Plus} label="Zoom in" onClick={() => zoom(ZOOM)} />
                <IconButton icon={Minus} label="Zoom out" onClick={() => zoom(1 / ZOOM)} />
                <IconButton icon={Scan} label="Fit the puzzle" onClick={fit} />
              </div>
            </div>
          </div>
          {layout !== "plan" && camera && (
            <Suspense fallback={<div className="scene-pane" />}>
              <Scene
                {...{ blocks, fits, things, neighbours, titles, beams }}
                subject={site ? [] : subject}
                centre={{ ...cursor, x: camera.x, z: camera.z }}
                marks={props.marks}
                aim={
                  painter.isOn
                    ? painter.material && painter.material !== "AIR"
                      ? "air"
                      : "block"
                    : (props.aim ?? "air")
                }
                onPan={(x, z) => setCamera({ ...camera, x, z })}
                onFit={fit}
                onPoint={setPointed}
                onTap={(cell) => void attempt(() => onTap(cell))}
              >
                {props.sceneTools}
              </Scene>
            </Suspense>
          )}
        </div>
        {painter.isOn ? <PaintBar painter={painter} /> : props.children}
      </div>
      <footer>
        <p id={helpId} title={help}>
          {help}
        </p>
        <span className="whereabouts" aria-live={pointed ? "off" : "polite"}>
          {describe(pointed ?? cursor)}
        </span>
      </footer>
      <WorldBar
        {...{ walls, cursor }}
        goTo={props.goTo}
        painter={props.paints ? painter : undefined}
      />
    </div>
  );
}
