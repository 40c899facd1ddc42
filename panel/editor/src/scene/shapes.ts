/** Our own simple shapes for the game's blocks. */
import type { BlockKind, Fixture } from "../world/blocks";

/** West, bottom, north, east, top and south, in sixteenths of a block. */
export type Box = readonly [number, number, number, number, number, number];
export const CUBE: Box = [0, 0, 0, 16, 16, 16];

const INVISIBLE = /^(UNKNOWN|AIR|LIGHT|STRUCTURE_VOID|TRIPWIRE|MOVING_PISTON)$/;
export const isClear = (material: string) => /GLASS|^WATER$|^ICE$|^BARRIER$|PORTAL$/.test(material);

/** A box that is drawn for something that faces north, turned to face another way. */
function turned([w, b, n, e, t, s]: Box, facing = "north"): Box {
  if (facing === "south") return [16 - e, b, 16 - s, 16 - w, t, 16 - n];
  if (facing === "east") return [16 - s, b, w, 16 - n, t, e];
  return facing === "west" ? [n, b, 16 - e, s, t, 16 - w] : [w, b, n, e, t, s];
}

const upsideDown = ([w, b, n, e, t, s]: Box): Box => [w, 16 - t, n, e, 16 - b, s];

export function shapeOf({ material, solid, properties }: BlockKind): Box[] {
  const { facing, half, type, open } = properties;
  const placed = (boxes: Box[]) =>
    half === "top" || type === "top" ? boxes.map(upsideDown) : boxes;
  function post(radius: number, arm: number, top: number): Box[] {
    const ways = ["north", "east", "south", "west"].filter(
      (way) => !["false", "none", undefined].includes(properties[way]),
    );
    const arms = ways.map((way) => turned([8 - arm, 0, 0, 8 + arm, top, 8 - radius], way));
    return [[8 - radius, 0, 8 - radius, 8 + radius, 16, 8 + radius], ...arms];
  }
  if (INVISIBLE.test(material)) return [];
  if (/_SLAB$/.test(material) && type !== "double") return placed([[0, 0, 0, 16, 8, 16]]);
  if (/_STAIRS$/.test(material))
    return placed([[0, 0, 0, 16, 8, 16], turned([0, 8, 0, 16, 16, 8], facing)]);
  if (/_TRAPDOOR$/.test(material) && open !== "true") return placed([[0, 0, 0, 16, 3, 16]]);
  if (/DOOR$|^LADDER$/.test(material)) return [turned([0, 0, 13, 16, 16, 16], facing)];
  if (/_WALL_(SIGN|BANNER)$/.test(material)) return [turned([1, 4, 14, 15, 12, 16], facing)];
  if (/_PANE$|_BARS$|CHAIN$|_ROD$/.test(material)) return post(1, 1, 16);
  if (/_FENCE$/.test(material)) return post(2, 1, 13);
  if (/_FENCE_GATE$/.test(material)) return [turned([0, 5, 7, 16, 15, 9], facing)];
  if (/_WALL$/.test(material)) return post(4, 3, 14);
  if (/CARPET$|RAIL$|^(SNOW|LILY_PAD|REPEATER|COMPARATOR)$/.test(material))
    return [[0, 0, 0, 16, 1.5, 16]];
  if (material === "REDSTONE_WIRE") return [[5, 0, 5, 11, 0.5, 11]];
  if (/WALL_TORCH$/.test(material)) return [turned([7, 4, 13, 9, 13, 15], facing)];
  if (/TORCH$/.test(material)) return [[7, 0, 7, 9, 10, 9]];
  if (/^(SOUL_)?LANTERN$|^POTTED_|FLOWER_POT|CANDLE$|_HEAD$|_SKULL$/.test(material))
    return [[5, 0, 5, 11, 8, 11]];
  if (/CHEST$|_BED$/.test(material)) return [[1, 0, 1, 15, 13, 15]];
  return solid || /^(WATER|LAVA)$|PORTAL$/.test(material) ? [CUBE] : [[6, 0, 6, 10, 6, 10]];
}

/** Each as it lies on a floor: its base, and what stands out of it. */
const FIXTURES: Record<Fixture["sort"], Box[]> = {
  lever: [
    [4, 0, 3, 12, 3, 13],
    [7, 3, 6, 9, 11, 8],
  ],
  button: [[4, 0, 5, 12, 3, 11]],
  plate: [[1, 0, 1, 15, 1.5, 15]],
  frame: [
    [2, 0, 2, 14, 1, 14],
    [5, 1, 5, 11, 2, 11],
  ],
};

export function fixtureShape({ sort, face, facing }: Fixture): Box[] {
  return FIXTURES[sort].map(([w, b, n, e, t, s]) => {
    const box: Box = face === "wall" ? [w, 16 - s, 16 - t, e, 16 - n, 16 - b] : [w, b, n, e, t, s];
    return turned(face === "ceiling" ? upsideDown(box) : box, facing);
  });
}
