/** What a plan draws. One unit is a block, counted from `origin`, since SVG's numbers are short. */
import type { Shapes } from "../hub/client";
import type { Camera, Viewport } from "./camera";
import { boundsOf, type Cell, idOf } from "./cells";
import { type Look, Token } from "./Token";
import type { Marks } from "./toolset";

export interface Thing {
  cell: Cell;
  look: Look;
  name: string;
  /** Its classes in drawing.css, such as "chosen". */
  mood?: string;
}

/** An entry's name, at the middle of its north side. */
export type Title = Origin & { text: string };

/** The world's x and z at the drawing's zero, and the layer that is shown. */
type Origin = Omit<Cell, "world">;

export function Markings({ marks, x, z }: { marks: Marks } & Origin) {
  const boxes = marks.boxes.map(({ from, to, name }, index) => {
    const { west, east, north, south } = boundsOf([from, to]);
    const size = { width: east - west + 1, height: south - north + 1 };
    return <rect key={index} className={`outline ${name}`} x={west - x} y={north - z} {...size} />;
  });
  const links = marks.links.map(({ from, to, name }) => {
    const [east, south] = [to.x - from.x, to.z - from.z];
    const tip = Math.max(Math.hypot(east, south) - 0.55, 0);
    const angle = (Math.atan2(south, east) * 180) / Math.PI;
    const place = `translate(${from.x - x + 0.5} ${from.z - z + 0.5}) rotate(${angle})`;
    return (
      <g
        key={`${name} ${idOf(from)} ${idOf(to)}`}
        className="dependency"
        data-name={name}
        transform={place}
      >
        <path className="shaft" d={`M0 0H${tip}`} />
        <path d={`M${tip - 0.2} -0.14l0.2 0.14l-0.2 0.14`} />
      </g>
    );
  });
  return [...boxes, ...links];
}

export function Beams({ beams, x, y, z }: { beams: Shapes["Beam"][] } & Origin) {
  return beams.map(({ start, end, color }, index) => {
    const ends = [start, end].map((at) => `${at.x - x + 0.5} ${at.z - z + 0.5}`);
    const here = Math.min(start.y, end.y) <= y && y <= Math.max(start.y, end.y);
    const stroke = `color-mix(in srgb, ${color} 70%, white)`;
    return (
      <g key={index} className={here ? "beam" : "beam elsewhere"} stroke={stroke}>
        <path className="glow" d={`M${ends.join("L")}`} />
        <path className="edge" d={`M${ends.join("L")}`} />
        <path d={`M${ends.join("L")}`} />
      </g>
    );
  });
}

/**
 * A thing on another layer is smaller, and says how far up or down it is. Things that are above
 * one another, as on a wall, share their cell: the highest is at its top right.
 */
export function Things({ things, x, y, z }: { things: readonly Thing[] } & Origin) {
  const away = (thing: Thing) => Math.abs(thing.cell.y - y);
  const columnOf = ({ cell, mood }: Thing) =>
    `${cell.x} ${cell.z} ${/small|preview/.test(mood ?? "")}`;
  const columns = Map.groupBy(things, columnOf);
  return things
    .toSorted((a, b) => away(b) - away(a))
    .map((thing, index) => {
      const { cell, look, name, mood = "" } = thing;
      const layers = [...new Set(columns.get(columnOf(thing))?.map((each) => each.cell.y))];
      const [rise, isStacked] = [cell.y - y, layers.length > 1];
      const share = isStacked ? 2 / (layers.length + 1) : 1;
      const shift = (layers.filter((layer) => layer < cell.y).length * share) / 2;
      const [left, top] = [cell.x - x + shift, cell.z - z + 1 - share - shift];
      return (
        <g
          key={index}
          className={`thing ${mood} ${rise ? "elsewhere" : ""} ${isStacked ? "stacked" : ""}`}
          data-name={name}
          data-cell={idOf(cell)}
          data-layer={isStacked || mood.includes("wanted") ? cell.y : undefined}
          transform={`translate(${left} ${top}) scale(${share / 24})`}
        >
          <g className="body">
            <Token look={look} />
          </g>
          <rect className="halo" width="24" height="24" rx="4.5" />
          {rise !== 0 && !isStacked && (
            <text className="rise" x="12" y="21.5" fontSize="6">
              {rise > 0 ? `▲${rise}` : `▼${-rise}`}
            </text>
          )}
        </g>
      );
    });
}

/** Entries' names. Its unit is a pixel. */
export function Titles(props: { titles: readonly Title[]; camera: Camera; viewport: Viewport }) {
  const { camera, viewport } = props;
  return (
    <g className="titles">
      {props.titles.map(({ text, x, z }, index) => (
        <text
          key={index}
          x={viewport.width / 2 + (x - camera.x) * camera.size}
          y={viewport.height / 2 + (z - camera.z) * camera.size - 10}
        >
          {text}
        </text>
      ))}
    </g>
  );
}

/** The grid's lines, with x along the top and z down the side. Its unit is a pixel. */
export function Rulers({ camera, viewport }: { camera: Camera; viewport: Viewport }) {
  const marks = (middle: number, pixels: number) => {
    const first = Math.floor(middle - pixels / 2 / camera.size);
    const width = 10 + 7 * String(first).length;
    const every = [1, 2, 5, 10].find((count) => count * camera.size >= width) ?? 20;
    return Array.from({ length: Math.ceil(pixels / camera.size) + 1 }, (_, index) => {
      const at = first + index;
      const edge = pixels / 2 + (at - middle) * camera.size;
      return { at, edge, numbered: at % every === 0 && edge > 20 };
    });
  };
  const [columns, rows] = [marks(camera.x, viewport.width), marks(camera.z, viewport.height)];
  const side = 10 + 6.5 * Math.max(...rows.map(({ at }) => String(at).length));
  const lines = [
    ...columns.map(({ edge }) => `M${edge} 0V${viewport.height}`),
    ...rows.map(({ edge }) => `M0 ${edge}H${viewport.width}`),
  ];
  return (
    <g className="rulers">
      <path d={lines.join("")} />
      <path className="band" d={`M0 0H${viewport.width}V19H${side}V${viewport.height}H0z`} />
      {columns.map(
        ({ at, edge, numbered }) =>
          numbered && (
            <text key={at} x={edge + camera.size / 2} y="10">
              {at}
            </text>
          ),
      )}
      {rows.map(
        ({ at, edge, numbered }) =>
          numbered && (
            <text key={at} className="row" x="5" y={edge + camera.size / 2}>
              {at}
            </text>
          ),
      )}
    </g>
  );
}
