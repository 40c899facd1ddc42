import { useReactFlow } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { useRoute } from "../draft/route";
import type { BoxNode } from "./EntryNode";
import { WIDTH } from "./plan";

/** The least zoom at which names can be read. */
const LEGIBLE = 0.8;
const MARGIN = 40;

/** Shows the whole page if it is small enough to read, and keeps the open entry in sight. */
export function useFraming(nodes: BoxNode[]) {
  const frame = useRef<HTMLDivElement>(null);
  const flow = useReactFlow();
  const open = useRoute((route) => route.entry);
  const framed = useRef(false);
  const reframe = useEffectEvent((afresh: boolean) => {
    const { clientWidth: width = 0, clientHeight: height = 0 } = frame.current ?? {};
    const right = Math.max(...nodes.map((node) => node.position.x + WIDTH));
    const bottom = Math.max(...nodes.map((node) => node.position.y + (node.height ?? 0)));
    const fitting = Math.min(1, (width - 2 * MARGIN) / right, (height - 2 * MARGIN) / bottom);
    let { x, y, zoom } = flow.getViewport();
    if (!framed.current || (afresh && fitting >= LEGIBLE)) {
      zoom = Math.max(fitting, LEGIBLE);
      x = Math.max(MARGIN, (width - right * zoom) / 2);
      y = Math.max(MARGIN, (height - bottom * zoom) / 2);
    }
    const node = nodes.find((each) => each.id === String(open));
    if (node) {
      const [left, top] = [node.position.x * zoom, node.position.y * zoom];
      const [across, down] = [WIDTH * zoom, (node.height ?? 0) * zoom];
      if (x + left < 0 || x + left + across > width) x = (width - across) / 2 - left;
      if (y + top < 0 || y + top + down > height) y = (height - down) / 2 - top;
    }
    framed.current = true;
    void flow.setViewport({ x, y, zoom });
  });
  const hasInspector = open !== undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: these change what there is room for.
  useEffect(() => {
    if (flow.viewportInitialized) reframe(true);
  }, [flow.viewportInitialized, nodes, hasInspector]);
  useEffect(() => {
    if (open && framed.current) reframe(false);
  }, [open]);
  useEffect(() => {
    const observer = new ResizeObserver(() => framed.current && reframe(false));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  return frame;
}
