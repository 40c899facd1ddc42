/** The stretches of a cinematic, in frames. */
import { asFields, asList } from "../draft/json";

export const FRAMES_A_SECOND = 20;
const USUAL_LENGTH = 2 * FRAMES_A_SECOND;

export interface Span {
  startFrame: number;
  endFrame: number;
}

/** How long a segment may be. */
export interface Lengths {
  minimum?: number;
  maximum?: number;
}

export type Grip = "start" | "end" | "whole";

export function spanOf(segment: unknown): Span {
  const { startFrame, endFrame } = asFields(segment);
  return { startFrame: Number(startFrame) || 0, endFrame: Number(endFrame) || 0 };
}

export const lastFrame = (segments: unknown) =>
  asList(segments).reduce<number>((last, each) => Math.max(last, spanOf(each).endFrame), 0);

const between = (least: number, wanted: number, most: number) =>
  Math.max(least, Math.min(most, wanted));

export function nextSpan(segments: unknown, { minimum = 1, maximum = Infinity }: Lengths): Span {
  const startFrame = lastFrame(segments);
  return { startFrame, endFrame: startFrame + between(minimum, USUAL_LENGTH, maximum) };
}

/** A span with one end or both moved, as far as its neighbours and its lengths allow. */
export function dragged(
  span: Span,
  grip: Grip,
  by: number,
  others: Span[],
  lengths: Lengths,
): Span {
  const { startFrame: start, endFrame: end } = span;
  const { minimum = 1, maximum = Infinity } = lengths;
  const floor = Math.max(0, ...others.map((o) => o.endFrame).filter((frame) => frame <= start));
  const ceiling = Math.min(...others.map((o) => o.startFrame).filter((frame) => frame >= end));
  if (grip === "start") {
    const least = Math.max(floor, end - maximum);
    return { startFrame: between(least, start + by, end - minimum), endFrame: end };
  }
  if (grip === "end") {
    const most = Math.min(ceiling, start + maximum);
    return { startFrame: start, endFrame: between(start + minimum, end + by, most) };
  }
  const step = between(floor - start, by, ceiling - end);
  return { startFrame: start + step, endFrame: end + step };
}
