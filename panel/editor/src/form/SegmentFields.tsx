/** A cinematic's segments: a timeline to drag them on, above the list of their fields. */
import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import { during } from "../draft/edits";
import { asFields, asList, setAt } from "../draft/json";
import { entryRoute, go } from "../draft/route";
import { blankOf } from "../draft/schema";
import { entriesOn, useDraft } from "../draft/store";
import { ListFields } from "./List";
import { type ControlProps, useForm } from "./props";
import {
  dragged,
  FRAMES_A_SECOND,
  type Grip,
  lastFrame,
  nextSpan,
  type Span,
  spanOf,
} from "./segments";
import { useRowKeys } from "./useRowKeys";

const TICKS = 5;
/** In pixels: how much of each end of a bar resizes it, and how far a click may stray. */
const [EDGE, STRAY] = [6, 3];

export function SegmentFields(parent: ControlProps) {
  const { items = {}, "x-frames": lengths = {} } = parent.schema;
  const next = { ...asFields(blankOf(items)), ...nextSpan(parent.value, lengths) };
  return (
    <>
      <Timeline {...parent} />
      <ListFields {...parent} schema={{ ...parent.schema, items: { ...items, "x-blank": next } }} />
    </>
  );
}

/** Whole seconds between the marks, with room to drag beyond the last segment. */
function secondsPerTick(frames: number): number {
  const least = (frames * 1.1) / FRAMES_A_SECOND / TICKS;
  return [1, 2, 3, 5, 10, 15, 20].find((step) => step >= least) ?? Math.ceil(least / 30) * 30;
}

interface Drag {
  /** So that a drag is undone as one step, however long it pauses. */
  gesture: symbol;
  from: Span;
  grip: Grip;
  x: number;
  tick: number;
  hasMoved: boolean;
}

function Timeline({ schema, value, path, label, update }: ControlProps) {
  const { entry } = useForm();
  const track = useRef<HTMLDivElement>(null);
  const [drag, setDrag] = useState<Drag | null>(null);
  const spans = asList(value).map(spanOf);
  const keys = useRowKeys(asList(value));
  // One scale for the whole page, so that its entries can be lined up.
  const longest = useDraft(() =>
    Math.max(
      lastFrame(value),
      ...entriesOn(entry.page).map(({ data }) => lastFrame(data.segments)),
    ),
  );
  const tick = drag?.tick ?? secondsPerTick(longest);
  const frames = tick * TICKS * FRAMES_A_SECOND;
  const share = (frame: number) => `${(100 * frame) / frames}%`;

  function move(index: number, from: Span, grip: Grip, by: number) {
    const span = dragged(from, grip, by, spans.toSpliced(index, 1), schema["x-frames"] ?? {});
    update(
      (old) => {
        const segment = asList(old)[index];
        return segment ? setAt(old, [index], { ...asFields(segment), ...span }) : old;
      },
      [...path, index],
    );
  }

  function grab({ currentTarget: bar, clientX: x, pointerId }: PointerEvent, from: Span) {
    if (bar.matches(":disabled")) return;
    const { left, right, width } = bar.getBoundingClientRect();
    const edge = Math.min(EDGE, width / 4);
    const grip = x < left + edge ? "start" : x > right - edge ? "end" : "whole";
    bar.setPointerCapture(pointerId);
    setDrag({ gesture: Symbol(), from, grip, x, tick, hasMoved: false });
  }

  function pull({ clientX }: PointerEvent, index: number) {
    if (!drag || (!drag.hasMoved && Math.abs(clientX - drag.x) < STRAY)) return;
    setDrag({ ...drag, hasMoved: true });
    const by = ((clientX - drag.x) * frames) / (track.current?.clientWidth || 1);
    during(drag.gesture, () => move(index, drag.from, drag.grip, Math.round(by)));
  }

  function nudge(event: KeyboardEvent, index: number, from: Span) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    move(index, from, event.shiftKey ? "end" : "whole", by);
  }

  return (
    <div className="timeline">
      <div ref={track} className="track">
        {spans.map((span, index) => {
          const name = `${label} ${index + 1}, frames ${span.startFrame} to ${span.endFrame}`;
          return (
            <button
              key={keys[index]}
              type="button"
              aria-label={name}
              title={`${name}. Drag it or either end, or use the arrow keys.`}
              style={{
                left: share(span.startFrame),
                width: share(Math.max(0, span.endFrame - span.startFrame)),
                ["--tone" as string]: schema["x-colour"] || undefined,
              }}
              onPointerDown={(event) => grab(event, span)}
              onPointerMove={(event) => pull(event, index)}
              onPointerCancel={() => setDrag(null)}
              onKeyDown={(event) => nudge(event, index, span)}
              onClick={() => {
                if (!drag?.hasMoved) go(entryRoute(entry.id, [...path, index, "startFrame"]));
                setDrag(null);
              }}
            >
              {index + 1}
            </button>
          );
        })}
      </div>
      <div className="ruler" aria-hidden>
        {Array.from({ length: TICKS }, (_, index) => (
          <span key={index}>{index * tick}s</span>
        ))}
      </div>
      <p className="muted">{FRAMES_A_SECOND} frames are one second.</p>
    </div>
  );
}
