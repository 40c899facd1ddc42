/** One layer of the world from above, with a cursor. The board view and the playtest draw on it. */
import { ChevronDown, ChevronUp, Minus, Plus, Scan } from "lucide-react";
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
} from "react";
import { IconButton } from "../controls/IconButton";
import { attempt } from "../controls/notices";
import { inWords } from "../draft/words";
import type { Shapes } from "../hub/client";
import { type Camera, fitted, showing, useViewport, zoomed } from "./camera";
import { type Cell, idOf, nearestIn, type Step, sameCell, shifted } from "./cells";
import { Beams, Ground, Markings, Rulers, type Thing, Things } from "./Scenery";
import type { Look } from "./Token";
import type { Marks } from "./toolset";
import { type Walls, WallsSource } from "./walls";
import "./board.css";
import "./drawing.css";
import "./plan.css";

/** What becomes of a press that has moved on to another cell. */
export interface Drag {
  enter?(cell: Cell): void;
  drop?(cell: Cell): void;
}

interface Props {
  label: string;
  /** What a click or a key does now. */
  help: string;
  /** Its y is the layer that is shown. */
  cursor: Cell;
  setCursor(cell: Cell): void;
  /** The cells to keep in sight. */
  subject: readonly Cell[];
  walls: Walls;
  things: readonly Thing[];
  beams: Shapes["Beam"][];
  marks?: Marks;
  /** Shown in the free cell under the pointer. */
  preview?: Look;
  /** Without a `Drag`, moving the pointer pans. */
  onPress(cell: Cell): Drag | undefined;
  /** A click, or Enter at the cursor. */
  onTap(cell: Cell): void;
  /** An arrow or page key with Shift. */
  onShove(step: Step): void;
  /** What other keys do, by their lower-case names. */
  keys: Record<string, (() => void) | undefined>;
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

export function Plan(props: Props) {
  const { cursor, setCursor, subject, things, walls, preview } = props;
  const helpId = useId();
  const surface = useRef<HTMLDivElement>(null);
  const viewport = useViewport(surface);
  const [camera, setCamera] = useState<Camera>();
  const [pointed, setPointed] = useState<Cell>();
  const press = useRef<{ x: number; y: number; cell: Cell; drag?: Drag; moved?: true }>(null);

  const fit = () => setCamera(fitted(subject.length ? subject : [cursor], viewport));
  const zoom = (factor: number, right?: number, down?: number) =>
    setCamera((old) => old && zoomed(old, factor, right, down));

  // A position that is pasted into the form, or an undo, can take the whole puzzle out of sight.
  const findSubject = useEffectEvent(() => {
    const cells = subject.length ? subject : [cursor];
    const seen = camera && cells.some((cell) => showing(camera, cell, viewport) === camera);
    if (seen || press.current || !viewport.width) return;
    fit();
    if (camera && cells[0]) setCursor(cells[0]);
  });
  const whereabouts = `${viewport.width > 0} ${(subject.length ? subject : [cursor]).map(idOf)}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the whereabouts are the trigger.
  useEffect(() => findSubject(), [whereabouts]);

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
    const layer = (event.target as Element).closest("[data-layer]")?.getAttribute("data-layer");
    const y = layer && !preview ? Number(layer) : cursor.y;
    return { ...cursor, y, x: Math.floor(x + right / size), z: Math.floor(z + down / size) };
  }

  function onPointerDown(event: PointerEvent) {
    if (event.button > 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const start = { x: event.clientX, y: event.clientY, cell: cellUnder(event) };
    press.current =
      event.button === 1
        ? { ...start, moved: true }
        : { ...start, drag: props.onPress(start.cell) };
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
    else if (held) void attempt(() => props.onTap(held.cell));
  }

  function moveCursor(step: Step) {
    setCursor(shifted(cursor, step));
    setCamera((old) => old && showing(old, shifted(cursor, step), viewport));
  }

  function onKeyDown(event: KeyboardEvent) {
    const key = event.key.toLowerCase();
    const [step, tap] = [STEPS[key], () => props.onTap(cursor)];
    const closer = () => zoom(ZOOM);
    const own = {
      enter: tap,
      " ": tap,
      f: fit,
      "+": closer,
      "=": closer,
      "-": () => zoom(1 / ZOOM),
    };
    const stepping = step && (() => (event.shiftKey ? props.onShove(step) : moveCursor(step)));
    const action = stepping ?? ({ ...own, ...props.keys } as Props["keys"])[key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    setPointed(undefined);
    void attempt(action);
  }

  function describe(cell: Cell): string {
    const [thing, id] = [nearestIn(things, cell), idOf(cell)];
    const wall = walls.blocks.find((block) => idOf(block) === id);
    const elsewhere = thing && thing.cell.y !== cell.y ? ` (at y ${thing.cell.y})` : "";
    const name = thing ? thing.name + elsewhere : wall && inWords(wall.material);
    return name ? `${id} · ${name}` : id;
  }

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
                <Ground blocks={walls.blocks} {...origin} />
              </g>
              <Rulers camera={camera} viewport={viewport} />
              <g className="world" transform={inWorld} data-origin={`${origin.x} ${origin.z}`}>
                {pointed && <rect className="pointed" {...square(pointed)} />}
                {props.marks && <Markings marks={props.marks} {...origin} />}
                <Beams beams={props.beams} {...origin} />
                <Things things={[...things, ...ghost]} {...origin} />
                <rect className="cursor" {...square(cursor)} />
              </g>
            </svg>
          )}
        </div>
        <div className="plan-controls">
          <span className="north" title="North is up">
            N
          </span>
          <div>
            <IconButton icon={ChevronUp} label="Layer above" onClick={() => moveCursor({ y: 1 })} />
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
        {props.children}
      </div>
      <footer>
        <p id={helpId} title={props.help}>
          {props.help}
        </p>
        <span className="whereabouts" aria-live={pointed ? "off" : "polite"}>
          {describe(pointed ?? cursor)}
        </span>
        <WallsSource walls={walls} />
      </footer>
    </div>
  );
}
