/** Which part of the world a plan shows. */
import { type RefObject, useEffect, useState } from "react";
import { boundsOf, type Cell } from "./cells";

export interface Camera {
  /** The place in the world that is in the middle. */
  x: number;
  z: number;
  /** Pixels to a block. */
  size: number;
}

export interface Viewport {
  width: number;
  height: number;
}

const [SMALLEST, LARGEST, LARGEST_FITTED] = [8, 96, 52];
const [ROOM, SMALLEST_AROUND] = [22, 16];

export function useViewport(element: RefObject<Element | null>): Viewport {
  const [viewport, setViewport] = useState({ width: 0, height: 0 });
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setViewport({ width: entry.contentRect.width, height: entry.contentRect.height });
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return viewport;
}

export function fitted(cells: readonly Cell[], { width, height }: Viewport): Camera {
  const { west, east, north, south } = boundsOf(cells);
  const sizes = [width / (east - west + 7), height / (south - north + 6), LARGEST_FITTED];
  const size = Math.max(SMALLEST, Math.floor(Math.min(...sizes)));
  return { x: (west + east + 1) / 2, z: (north + south + 1) / 2, size };
}

/** A room's worth of the world around a cell. */
export function around({ x, z }: Cell, { width, height }: Viewport): Camera {
  const size = Math.max(SMALLEST_AROUND, Math.floor(Math.min(width, height) / ROOM));
  return { x: x + 0.5, z: z + 0.5, size };
}

/** The place that is `right` and `down` pixels from the middle stays where it is. */
export function zoomed(camera: Camera, factor: number, right = 0, down = 0): Camera {
  const size = Math.min(LARGEST, Math.max(SMALLEST, camera.size * factor));
  const slip = 1 / camera.size - 1 / size;
  return { x: camera.x + right * slip, z: camera.z + down * slip, size };
}

/** The same camera if it shows the cell, or else the nearest one that does. */
export function showing(camera: Camera, cell: Cell, { width, height }: Viewport): Camera {
  const within = (at: number, wanted: number, pixels: number) => {
    const reach = Math.max(0, pixels / 2 / camera.size - 1);
    return Math.min(Math.max(at, wanted + 0.5 - reach), wanted + 0.5 + reach);
  };
  const [x, z] = [within(camera.x, cell.x, width), within(camera.z, cell.z, height)];
  return x === camera.x && z === camera.z ? camera : { ...camera, x, z };
}
