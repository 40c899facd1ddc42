import { componentsOf, kindOf, sentenceOf, sourcesOf, tables } from "../../area/conditions";
import { asFields, asList, asText, type Fields, getAt, type Path, setAt } from "../../draft/json";
import { inWords } from "../../draft/words";
import { positionOf } from "../../form/positions";
import { angleOf, type Cell, cellOf, constantOf, movedTo, quarterTurned } from "../cells";
import { COLOUR, shadeOf } from "../light";
import type { Look } from "../Token";
import type { Kind, Option, Toolset } from "../toolset";

const TINT: Option = { ...COLOUR, field: "color" };
const ANY: Option = { field: "anyColor", label: "Any colour", usual: false };
const AIMS = ["NORTH", "EAST", "SOUTH", "WEST", "UP", "DOWN"];
const AIM: Option = { field: "direction", label: "Aim", usual: "NORTH", choices: AIMS };
const TURNS: Option = { field: "rotatable", label: "Players can turn it", usual: true };
const FEET: Option = { field: "activableByPlayers", label: "Players press it", usual: false };
/** Each kind's tool, its look and the options beside the board. */
const KINDS: Record<string, [string, Look, ...Option[]]> = {
  LASER_SENDER: ["Sender", { colour: "", glyph: "emitter" }, TINT, AIM],
  MIRROR: ["Mirror", { colour: "#dfe5ea", glyph: "mirror" }, TURNS, AIM],
  LASER_RECEIVER: ["Receiver", { colour: "", glyph: "receiver", round: true }, TINT, ANY],
  BURNABLE_BLOCK: ["Burnable", { colour: "", glyph: "bricks" }, TINT, ANY],
  LASER_SOLIDIFIER: ["Solidifier", { colour: "#a97ca9", glyph: "glass" }],
  DISAPPEARING_BLOCK: ["Disappearing", { colour: "#4a3a75", text: "−" }],
  APPEARING_BLOCK: ["Appearing", { colour: "#4a3a75", text: "+" }],
  REDSTONE_BLOCK: ["Redstone", { colour: "#b5281b", text: "R" }],
  REDSTONE_SENSOR: ["Sensor", { colour: "#c08a4e", glyph: "upright" }],
  ELEVATOR: ["Elevator", { colour: "#c9ced8", text: "↕" }],
  MUSIC_BLOCK: ["Music", { colour: "#7a5238", text: "♪" }],
  LOCK: ["Lock", { colour: "#8b8e91", glyph: "dial" }],
  KEY_CHEST: ["Key", { colour: "#c79a45", text: "K" }],
  BONUS: ["Bonus", { colour: "#2f8f83", text: "★" }],
  CUBE_DISTRIBUTOR: ["Distributor", { colour: "#6f7378", glyph: "pedestal" }],
  CUBE_BUTTON: ["Button", { colour: "#a3503f", glyph: "button" }],
  PRESSURE_PLATE: ["Plate", { colour: "#9d9d97", glyph: "plate" }, FEET],
};
/** How high a box is made when both its corners are placed on one layer. */
const HEADROOM = 3;

const put = (data: Fields, path: Path, cell: Cell) =>
  setAt(data, path, movedTo(getAt(data, path), cell));

function component(key: string, [name, usual, ...options]: [string, Look, ...Option[]]): Kind {
  const isAimed = options.includes(AIM);
  const lookOf = (item: Fields): Look => {
    const angle = isAimed ? angleOf(constantOf(item.direction, "NORTH")) : 0;
    const look = { ...usual, colour: usual.colour || shadeOf(item.color), angle };
    return angle === undefined ? { ...look, glyph: "upright" } : look;
  };
  const turned = (data: Fields, path: Path) =>
    setAt(data, [...path, "direction"], quarterTurned(getAt(data, [...path, "direction"])));
  const kind: Kind = {
    name,
    options,
    look: lookOf({}),
    drawn: true,
    inPlay: key === "MIRROR" ? { glyph: "glass", angle: 0 } : undefined,
    pieces: (data) =>
      componentsOf(data).flatMap((item, index) => {
        const cell = kindOf(item) === key && cellOf(item.position);
        if (!cell) return [];
        const path = ["components", index];
        return { kind, index, path, cell, look: lookOf(item), name: asText(item.id) || name };
      }),
    add(data, cell) {
      const taken = componentsOf(data).map(({ id }) => id);
      let number = 1;
      while (taken.includes(`${name.toLowerCase()}_${number}`)) number++;
      const item = {
        id: `${name.toLowerCase()}_${number}`,
        kind: key,
        position: movedTo({}, cell),
      };
      return setAt(data, ["components", taken.length], item);
    },
    move: (data, { path }, cell) => put(data, [...path, "position"], cell),
    remove: (data, { path }) => setAt(data, path, undefined),
    turn: isAimed ? (data, { path }) => turned(data, path) : undefined,
    rotated: (data) =>
      (isAimed ? kind.pieces(data) : []).reduce((all, { path }) => turned(all, path), data),
  };
  return kind;
}

/** A corner is set once it names a world, even in block 0 0 0. */
function cornerAt(data: Fields, path: Path): Cell | undefined {
  const { world } = positionOf(getAt(data, path));
  return world ? (cellOf(getAt(data, path)) ?? { world, x: 0, y: 0, z: 0 }) : undefined;
}

const zonesOf = (data: Fields): Path[] =>
  asList(data.victoryZones).map((_, index) => ["victoryZones", index]);

/** Two clicks make a box. `fresh` is where the one after these boxes is kept. */
function corners(name: string, colour: string, boxes: typeof zonesOf, fresh?: string): Kind {
  const look: Look = { colour, glyph: "corner", round: true };
  const pathsOf = (data: Fields) =>
    boxes(data).flatMap((box) => [
      [...box, "from"],
      [...box, "to"],
    ]);
  const kind: Kind = {
    name,
    look,
    drawn: true,
    aloof: true,
    pieces: (data) =>
      pathsOf(data).flatMap((path, index) => {
        const cell = cornerAt(data, path);
        return cell ? { kind, index, path, cell, look, name: `${name} ${index + 1}` } : [];
      }),
    add(data, cell) {
      const path = pathsOf(data).find((each) => !cornerAt(data, each));
      if (!path && !fresh) throw new Error("Both corners are placed. Drag one to resize the area.");
      const first = path?.at(-1) === "to" && cornerAt(data, [...path.slice(0, -1), "from"]);
      const raised = first && first.y === cell.y ? { ...cell, y: cell.y + HEADROOM } : cell;
      return put(data, path ?? [fresh as string, boxes(data).length, "from"], raised);
    },
    move: (data, { path }, cell) => put(data, path, cell),
    remove: (data, { path }) => setAt(data, fresh ? path.slice(0, -1) : path, undefined),
  };
  return kind;
}

export default {
  blueprint: "puzzle_area",
  advice: "Place two opposite corners of the area, then its components.",
  asksHub: true,
  stacks: true,
  unsolved: true,
  kinds: [
    corners("Corner", "#6ea8ff", () => [[]]),
    corners("Zone corner", "#58d68d", zonesOf, "victoryZones"),
    ...Object.entries(KINDS).map(([key, described]) => component(key, described)),
  ],
  marks: (data) => ({
    boxes: [[], ...zonesOf(data)].flatMap((path) => {
      const [from, to] = ["from", "to"].map((name) => cornerAt(data, [...path, name]));
      return from && to ? { from, to, name: path.length ? "zone" : "bounds" } : [];
    }),
    links: componentsOf(data).flatMap((item) =>
      sourcesOf(data, item).flatMap((source) => {
        const [from, to] = [cellOf(source.position), cellOf(item.position)];
        return from && to ? { from, to, name: `${asText(source.id)} → ${asText(item.id)}` } : [];
      }),
    ),
  }),
  explain(data, piece) {
    if (piece?.path[0] !== "components") return sentenceOf(data.victory);
    const item = asFields(getAt(data, piece.path));
    const takesOne = kindOf(item) in tables()["x-mods"];
    return takesOne ? sentenceOf(item.condition, item) : inWords(kindOf(item));
  },
} satisfies Toolset;
