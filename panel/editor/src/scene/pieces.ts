/** Puzzles' pieces, beams and outlines in the 3D view. */
import {
  BoxGeometry,
  Color,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Vector3,
} from "three";
import type { Thing } from "../board/Scenery";
import type { Marks } from "../board/toolset";
import type { Shapes } from "../hub/client";
import type { Spot } from "../world/blocks";
import { Faces } from "./faces";
import type { Box } from "./shapes";
import { emblem } from "./textures";

/** A piece as a block. One that shares its cell with a real block covers that. */
export type Body = Pick<Thing, "cell" | "look" | "mood"> & { covers: boolean };

const OUTLINES: Record<string, string> = { chosen: "#6ea8ff", faulty: "#ff6060", zone: "#58d68d" };
const middleOf = ({ x, y, z }: Spot) => new Vector3(x + 0.5, y + 0.5, z + 0.5);

function boxOf({ look, covers }: Body): Box {
  if (covers) return [-0.3, -0.3, -0.3, 16.3, 16.3, 16.3];
  if (look.glyph === "hole" || look.glyph === "plate" || look.colour === "transparent")
    return [1, 0, 1, 15, 1, 15];
  return look.round ? [3, 1, 3, 13, 13, 13] : [1, 0, 1, 15, 14, 15];
}

export function bodiesOf(bodies: readonly Body[]): Group {
  const [group, faces] = [new Group(), new Faces()];
  const origin = bodies[0]?.cell ?? { x: 0, y: 0, z: 0 };
  const emblems = new Map<string, MeshBasicMaterial>();
  for (const body of bodies) {
    const { cell, look } = body;
    const [x, y, z, box] = [cell.x - origin.x, cell.y - origin.y, cell.z - origin.z, boxOf(body)];
    const isDark = look.glyph === "hole" || look.colour === "transparent";
    faces.addBox(x, y, z, box, new Color(isDark ? "#14161a" : look.colour));
    if (!look.glyph && !look.text) continue;
    const key = JSON.stringify(look);
    if (!emblems.has(key))
      emblems.set(key, new MeshBasicMaterial({ map: emblem(look), transparent: true }));
    const width = (box[3] - box[0]) / 16;
    const top = new Mesh(new PlaneGeometry(width, width).rotateX(-Math.PI / 2), emblems.get(key));
    top.position.set(x + 0.5, y + box[4] / 16 + 0.01, z + 0.5);
    group.add(top);
  }
  group.add(new Mesh(faces.geometry(), new MeshBasicMaterial({ vertexColors: true })));
  group.position.set(origin.x, origin.y, origin.z);
  return group;
}

export function outline(from: Spot, to: Spot, colour: string): LineSegments {
  const [a, b] = [middleOf(from), middleOf(to)];
  const size = [b.x - a.x, b.y - a.y, b.z - a.z].map((span) => Math.abs(span) + 1.04);
  const lines = new LineSegments(
    new EdgesGeometry(new BoxGeometry(...size)),
    new LineBasicMaterial({ color: colour, depthTest: false, transparent: true }),
  );
  lines.position.copy(a.lerp(b, 0.5));
  return lines;
}

function rod(from: Spot, to: Spot, colour: string, width: number, opacity: number): Mesh {
  const [a, b] = [middleOf(from), middleOf(to)];
  const mesh = new Mesh(
    new BoxGeometry(width, width, a.distanceTo(b)),
    new MeshBasicMaterial({ color: colour, opacity, transparent: true, depthWrite: false }),
  );
  mesh.position.copy(a.lerp(b, 0.5));
  mesh.lookAt(b);
  return mesh;
}

/** What a click goes through. */
export function linesOf(
  marked: readonly Pick<Thing, "cell" | "mood">[],
  beams: readonly Shapes["Beam"][],
  marks?: Marks,
): Group {
  const parts = [
    ...marked.flatMap(({ cell, mood = "" }) =>
      OUTLINES[mood] ? outline(cell, cell, OUTLINES[mood]) : [],
    ),
    ...beams.flatMap(({ start, end, color }) => [
      rod(start, end, color, 0.1, 1),
      rod(start, end, color, 0.26, 0.25),
    ]),
    ...(marks?.boxes ?? []).map(({ from, to, name }) =>
      outline(from, to, OUTLINES[name] ?? "#6ea8ff"),
    ),
    ...(marks?.links ?? []).map(({ from, to }) => rod(from, to, "#f2c14e", 0.07, 0.8)),
  ];
  return parts.length ? new Group().add(...parts) : new Group();
}
