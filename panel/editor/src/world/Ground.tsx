/** The real blocks on a plan: its layer's walls, the ground under it, and what is unknown. */
import { memo, useId } from "react";
import { colourOf } from "../form/materials";
import { AIR, type Blocks, placeAt, type Spot, sortOf, UNKNOWN } from "./blocks";

/** How many layers down the ground is looked for. */
const DEPTH = 8;
/** Further than any plan shows. */
const FAR = 2048;

/** `x` and `z` are the world's at the drawing's zero, and `y` is the layer. */
export const Ground = memo(({ blocks, x, y, z }: { blocks?: Blocks } & Spot) => {
  const hatch = useId();
  const { walls, floors, litter, unknown } = blocks ? outlines(blocks, { x, y, z }) : NOTHING;
  const paths = (shapes: Map<number, string>) =>
    [...shapes].map(([place, d]) => {
      const material = blocks?.palette[place]?.material ?? "";
      return <path key={place} d={d} color={colourOf(material)} data-material={material} />;
    });
  // All is unknown but the box, in which the unknown cells are filled again.
  const box = blocks
    ? `M${blocks.from.x - x} ${blocks.from.z - z}H${blocks.to.x + 1 - x}V${blocks.to.z + 1 - z}H${blocks.from.x - x}z`
    : "";
  return (
    <>
      <pattern id={hatch} width="1" height="1" patternUnits="userSpaceOnUse">
        <path className="hatch" d="M-1 1l2-2M0 1l1-1M0 2l2-2" />
      </pattern>
      <path
        className="unknown"
        fill={`url(#${hatch})`}
        fillRule="evenodd"
        d={`M${-FAR} ${-FAR}H${FAR}V${FAR}H${-FAR}z${box}${unknown}`}
      />
      {floors.map((shapes, depth) => (
        <g key={depth} className="floor" opacity={0.26 * 0.78 ** depth}>
          {paths(shapes)}
        </g>
      ))}
      <g className="litter">{paths(litter)}</g>
      <g className="walls">{paths(walls)}</g>
    </>
  );
});

const NOTHING = { walls: new Map(), floors: [], litter: new Map(), unknown: "" };

/** One path for each kind of block, of runs along x, since a square each would be too slow. */
function outlines(blocks: Blocks, origin: Spot) {
  const { from, to, palette } = blocks;
  const isFilled = palette.map(({ solid, material }) => solid || /^(WATER|LAVA)$/.test(material));
  const isLitter = palette.map(
    ({ material }, place) =>
      place > AIR && !isFilled[place] && !sortOf(material) && material !== "AIR",
  );
  const layers = Array.from({ length: DEPTH + 1 }, () => new Map<number, string>());
  const litter = new Map<number, string>();
  const add = (shapes: Map<number, string> | undefined, place: number, d: string) =>
    shapes?.set(place, (shapes.get(place) ?? "") + d);

  /** The first thing that is seen from above: its place in the palette, and its depth. */
  function seen(x: number, z: number): number {
    if (placeAt(blocks, x, origin.y, z) === UNKNOWN) return UNKNOWN;
    for (let depth = 0; depth <= DEPTH; depth++) {
      const place = placeAt(blocks, x, origin.y - depth, z);
      if (isFilled[place]) return place * 16 + depth;
    }
    return -1;
  }

  for (let z = from.z; z <= to.z; z++) {
    let [start, run] = [from.x, seen(from.x, z)];
    for (let x = from.x; x <= to.x; x++) {
      const [here, next] = [placeAt(blocks, x, origin.y, z), x < to.x ? seen(x + 1, z) : -2];
      if (isLitter[here])
        add(litter, here, `M${x - origin.x + 0.35} ${z - origin.z + 0.35}h.3v.3h-.3z`);
      if (next === run) continue;
      const d = `M${start - origin.x} ${z - origin.z}h${x + 1 - start}v1h${start - x - 1}z`;
      if (run >= 0) add(layers[run % 16], Math.floor(run / 16), d);
      [start, run] = [x + 1, next];
    }
  }
  const [walls = new Map<number, string>(), ...floors] = layers;
  const unknown = walls.get(UNKNOWN) ?? "";
  walls.delete(UNKNOWN);
  return { walls, floors, litter, unknown };
}
