/** The real blocks as meshes, cut away above a layer. */
import { Color, DoubleSide, Group, Mesh, MeshBasicMaterial } from "three";
import { colourOf } from "../form/materials";
import { type Blocks, placeAt, sortOf, UNKNOWN } from "../world/blocks";
import { FIXTURE_COLOUR } from "../world/fixtures";
import { Faces, SIDES, type Side, TOP } from "./faces";
import { type Box, CUBE, fixtureShape, isClear, shapeOf } from "./shapes";
import { edged, hatched } from "./textures";

/** A corner's light, by how many of the three blocks around it are there. */
const CORNER_LIGHT = [1, 0.68, 0.5, 0.38];
/** The top of a block that the cut goes through, as on a builder's section. */
const CUT_LIGHT = 0.5;
const FLAT: Box = [0, 0, 0, 16, 0, 16];

export function terrainOf(blocks: Blocks, cut: number): Group {
  const { from, to, palette } = blocks;
  const kinds = palette.map((kind) => {
    const boxes = sortOf(kind.material) ? [] : shapeOf(kind);
    const [isCube, clear] = [boxes[0] === CUBE, isClear(kind.material)];
    return {
      boxes,
      isCube,
      clear,
      hides: isCube && !clear,
      colour: new Color(boxes.length ? colourOf(kind.material) : 0),
    };
  });
  const hiding = Uint8Array.from(kinds, ({ hides }) => Number(hides));
  const hides = (x: number, y: number, z: number) =>
    y > cut ? 0 : (hiding[placeAt(blocks, x, y, z)] as number);
  const [opaque, clear] = [new Faces(), new Faces()];

  /** For the face that looks into the block at x, y, z. */
  function shadesOf(x: number, y: number, z: number, { normal, corners }: Side, grain: number) {
    return corners.map((corner) => {
      const [a, b, c] = [0, 1, 2].map((axis) =>
        normal[axis] ? 0 : 2 * (corner[axis] as number) - 1,
      ) as [number, number, number];
      const around =
        hides(x + a, y, z) + hides(x, y + b, z) + hides(x, y, z + c) + hides(x + a, y + b, z + c);
      return grain * (CORNER_LIGHT[around] ?? 1);
    });
  }

  for (let y = from.y; y <= Math.min(cut, to.y); y++) {
    for (let z = from.z; z <= to.z; z++) {
      for (let x = from.x; x <= to.x; x++) {
        const place = placeAt(blocks, x, y, z);
        const kind = kinds[place];
        if (!kind?.boxes.length) continue;
        const faces = kind.clear ? clear : opaque;
        if (!kind.isCube) {
          for (const box of kind.boxes)
            faces.addBox(x - from.x, y - from.y, z - from.z, box, kind.colour);
          continue;
        }
        for (const side of SIDES) {
          const [east, up, south] = [x + side.normal[0], y + side.normal[1], z + side.normal[2]];
          if (up < from.y || hides(east, up, south)) continue;
          const next = placeAt(blocks, east, up, south);
          if (kind.clear && up <= cut && kinds[next]?.clear && kinds[next].isCube) continue;
          const grain = (up > cut && hiding[next] ? CUT_LIGHT : 1) * grainAt(x, y, z);
          const shades = shadesOf(east, up, south, side, grain);
          faces.add(x - from.x, y - from.y, z - from.z, CUBE, side, kind.colour, shades);
        }
      }
    }
  }
  const [bright, dark] = [new Color(FIXTURE_COLOUR), new Color("#7a5238")];
  for (const fixture of blocks.fixtures.filter(({ cell }) => cell.y <= cut)) {
    const { x, y, z } = fixture.cell;
    const [base, top] = fixtureShape(fixture);
    const held = fixture.item ? new Color(colourOf(fixture.item)) : dark;
    if (base) opaque.addBox(x - from.x, y - from.y, z - from.z, base, bright);
    if (top) opaque.addBox(x - from.x, y - from.y, z - from.z, top, held);
  }
  const look = { vertexColors: true, map: edged() };
  const glassy = { ...look, transparent: true, opacity: 0.45, depthWrite: false };
  const group = new Group().add(
    new Mesh(opaque.geometry(), new MeshBasicMaterial(look)),
    new Mesh(clear.geometry(), new MeshBasicMaterial(glassy)),
  );
  group.position.set(from.x, from.y, from.z);
  return group;
}

/** A little unevenness, which is the same each time, so that a wall reads as blocks. */
function grainAt(x: number, y: number, z: number): number {
  const mixed = Math.imul(
    Math.imul(x, 73_856_093) ^ Math.imul(y, 19_349_663) ^ Math.imul(z, 83_492_791),
    0x9e3779b1,
  );
  return 0.9 + 0.1 * ((mixed >>> 24) / 255);
}

/** A hatched sheet under the unknown blocks of a layer. */
export function unknownOf(blocks: Blocks, layer: number): Mesh {
  const { from, to } = blocks;
  const [faces, white] = [new Faces(), new Color()];
  for (let z = from.z; z <= to.z; z++) {
    for (let x = from.x; x <= to.x; x++) {
      if (placeAt(blocks, x, layer, z) === UNKNOWN)
        faces.add(x - from.x, 0, z - from.z, FLAT, TOP, white);
    }
  }
  const look = { map: hatched(), transparent: true, depthWrite: false, side: DoubleSide };
  const sheet = new Mesh(faces.geometry(), new MeshBasicMaterial(look));
  sheet.position.set(from.x, layer + 0.01, from.z);
  return sheet;
}
