/** Collects shaded faces into one geometry, which needs no lights and is drawn in one call. */
import { BufferGeometry, type Color, Float32BufferAttribute } from "three";
import type { Box } from "./shapes";

type Triple = readonly [number, number, number];
export interface Side {
  normal: Triple;
  /** Counter-clockwise from outside, as 0 or 1 along each axis. */
  corners: readonly Triple[];
  light: number;
}

const side = (normal: Triple, light: number, corners: string): Side => ({
  normal,
  light,
  corners: corners.split(" ").map((corner) => [...corner].map(Number) as unknown as Triple),
});

export const TOP = side([0, 1, 0], 1, "010 011 111 110");
export const SIDES = [
  TOP,
  side([0, -1, 0], 0.35, "000 100 101 001"),
  side([0, 0, 1], 0.68, "001 101 111 011"),
  side([0, 0, -1], 0.56, "100 000 010 110"),
  side([1, 0, 0], 0.44, "101 100 110 111"),
  side([-1, 0, 0], 0.48, "000 001 011 010"),
];
const EVEN = [1, 1, 1, 1];

export class Faces {
  private readonly positions: number[] = [];
  private readonly colours: number[] = [];
  private readonly uvs: number[] = [];
  private readonly indices: number[] = [];

  /** One side of a box in the block at x, y, z. `shades` darkens each corner. */
  add(
    x: number,
    y: number,
    z: number,
    box: Box,
    { corners, light }: Side,
    colour: Color,
    shades = EVEN,
  ) {
    const first = this.positions.length / 3;
    for (let at = 0; at < 4; at++) {
      const [east, up, south] = corners[at] as Triple;
      const shade = light * (shades[at] as number);
      this.positions.push(
        x + box[east ? 3 : 0] / 16,
        y + box[up ? 4 : 1] / 16,
        z + box[south ? 5 : 2] / 16,
      );
      this.colours.push(colour.r * shade, colour.g * shade, colour.b * shade);
    }
    this.uvs.push(0, 0, 1, 0, 1, 1, 0, 1);
    this.indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
  }

  addBox(x: number, y: number, z: number, box: Box, colour: Color) {
    for (const each of SIDES) this.add(x, y, z, box, each, colour);
  }

  geometry(): BufferGeometry {
    return new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.positions, 3))
      .setAttribute("color", new Float32BufferAttribute(this.colours, 3))
      .setAttribute("uv", new Float32BufferAttribute(this.uvs, 2))
      .setIndex(this.indices);
  }
}
