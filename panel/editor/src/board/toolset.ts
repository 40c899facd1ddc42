/** A type's pieces in the board view. Only a type with special tools has a file in `toolsets/`. */
import { asFields, asList, type Fields, getAt, isVariable, type Path, setAt } from "../draft/json";
import { inWords } from "../draft/words";
import { colourOf } from "../form/materials";
import { type Cell, cellOf, constantOf, movedTo, quarterTurned } from "./cells";
import type { Look } from "./Token";

export interface Piece {
  kind: Kind;
  index: number;
  /** Where the entry keeps it. */
  path: Path;
  cell: Cell;
  look: Look;
  /** Such as "Mirror 2, facing east". */
  name: string;
}

/** A field of a piece that is set beside the board. Without `choices` it is a material. */
export interface Option {
  field: string;
  label: string;
  usual: string | boolean;
  choices?: readonly string[];
}

/** One kind of piece. Each function takes an entry's data, and those that edit return new data. */
export interface Kind {
  name: string;
  /** As its tool shows it. */
  look: Look;
  options?: Option[];
  /** The materials on offer, for a kind that is painted with a drag and erased with AIR. */
  brushes?: string[];
  /** Whether players see it only as the rules draw it. */
  drawn?: boolean;
  /** Whether it takes the colour of the block that the rules draw in its place. */
  looksAsDrawn?: boolean;
  /** Whether it only marks a place, so that nobody can stand on it. */
  aloof?: boolean;
  /** What players see otherwise than the builder. */
  inPlay?: Partial<Look>;
  pieces(data: Fields): Piece[];
  add(data: Fields, cell: Cell, brush: string): Fields;
  remove(data: Fields, piece: Piece): Fields;
  /** Without it, a drag moves the whole puzzle. */
  move?(data: Fields, piece: Piece, cell: Cell): Fields;
  turn?(data: Fields, piece: Piece): Fields;
  /** Finishes a quarter turn of the whole puzzle, whose positions have turned already. */
  rotated?(data: Fields): Fields;
}

/** Something that is put in order by clicking pieces, such as a code. */
export interface Sequence {
  tool: string;
  help: string;
  read(data: Fields): string;
  /** The data once `piece` has been clicked, after the `earlier` ones. */
  click(data: Fields, piece: Piece, earlier: readonly Piece[]): Fields;
  /** Whether this click begins another pass. */
  startsOver?(piece: Piece, earlier: readonly Piece[]): boolean;
}

/** What is drawn under the pieces: outlines, and arrows to what depends on a piece. */
export type Marks = Record<"boxes" | "links", { from: Cell; to: Cell; name: string }[]>;

export interface Toolset {
  blueprint: string;
  /** Later ones are drawn on top. */
  kinds: Kind[];
  /** What to do on an empty board. */
  advice: string;
  sequence?: Sequence;
  /** Whether pieces of different kinds may share a block. */
  stacks?: boolean;
  /** Whether the hub is asked for the beams and blocks that a player first finds. */
  asksHub?: boolean;
  /** Whether no solver knows the type. */
  unsolved?: boolean;
  marks?(data: Fields): Marks;
  /** A sentence on the chosen piece, or else on the whole. */
  explain?(data: Fields, piece?: Piece): string;
}

export const piecesOf = (toolset: Toolset, data: Fields) =>
  toolset.kinds.flatMap((kind) => kind.pieces(data));

export function blockLook(glyph: Look["glyph"], stored: unknown, usual: string): Look {
  const material = constantOf(stored, usual);
  return { glyph, material, colour: colourOf(material) };
}

/** A piece that `looksAsDrawn`, where the rules draw this material. */
export const asDrawn = (piece: Piece, material: string): Piece => ({
  ...piece,
  name: `${piece.name}, ${inWords(material)}`,
  look: { ...piece.look, colour: colourOf(material) },
});

interface Listed
  extends Pick<Kind, "name" | "options" | "drawn" | "looksAsDrawn" | "inPlay" | "turn"> {
  /** The entry's list of them. */
  field: string;
  /** Whether each item is a position, rather than having one. */
  bare?: boolean;
  /** The field of an item that holds its position. */
  at?: string;
  /** The field of an item that holds a compass direction. */
  direction?: string;
  look(item: Fields, index: number, data: Fields): Look;
  /** Its name, if that is not its kind and number. */
  describe?(item: Fields, index: number, data: Fields): string;
  /** A new item's fields. Without it, they are those of the item before. */
  fresh?(items: Fields[]): Fields;
  /** Mends what referred to the items, once one has gone. */
  removed?(data: Fields, index: number): Fields;
}

/** A kind of which there is one: a position in the entry. */
export function single({ field, ...own }: Listed): Kind {
  const put = (data: Fields, cell: Cell) => ({ ...data, [field]: movedTo(data[field], cell) });
  const kind: Kind = {
    ...own,
    look: own.look({}, 0, {}),
    pieces(data) {
      const [cell, look] = [cellOf(data[field]), own.look({}, 0, data)];
      return cell ? [{ kind, index: 0, path: [field], cell, look, name: own.name }] : [];
    },
    add: put,
    move: (data, _, cell) => put(data, cell),
    remove: (data) => ({ ...data, [field]: { world: "", x: 0, y: 0, z: 0 } }),
  };
  return kind;
}

/** The usual kind: a list in the entry, with a position in each item. */
export function listed({ field, bare, at = "position", direction, ...own }: Listed): Kind {
  const inner = bare ? [] : [at];
  const itemsOf = (data: Fields) => asList(data[field]);
  const put = (data: Fields, path: Path, cell: Cell) =>
    setAt(data, [...path, ...inner], movedTo(getAt(data, [...path, ...inner]), cell));
  const turned = (data: Fields, path: Path) =>
    direction && !isVariable(getAt(data, path))
      ? setAt(data, [...path, direction], quarterTurned(getAt(data, [...path, direction])))
      : data;

  function nameOf(item: Fields, index: number, data: Fields): string {
    const name = own.describe?.(item, index, data) ?? `${own.name} ${index + 1}`;
    const way = direction && inWords(constantOf(item[direction], "NORTH")).toLowerCase();
    return way ? `${name}, facing ${way}` : name;
  }

  const kind: Kind = {
    turn: direction ? (data, { path }) => turned(data, path) : undefined,
    ...own,
    look: { ...own.look({}, 0, {}), badge: undefined },
    pieces: (data) =>
      itemsOf(data).flatMap((stored, index) => {
        const [cell, item] = [cellOf(getAt(stored, inner)), asFields(stored)];
        if (!cell) return [];
        const [look, name] = [own.look(item, index, data), nameOf(item, index, data)];
        return { kind, index, path: [field, index], cell, look, name };
      }),
    add(data, cell) {
      if (isVariable(data[field])) throw new Error(`A variable gives the ${inWords(field)}.`);
      const items = itemsOf(data);
      // An item that was added in the form gets its place first.
      const waiting = items.findIndex((item) => {
        const position = getAt(item, inner);
        return !cellOf(position) && !isVariable(position) && !isVariable(item);
      });
      if (waiting >= 0) return put(data, [field, waiting], cell);
      const last = isVariable(items.at(-1)) ? {} : asFields(items.at(-1));
      const fields = own.fresh?.(items.map(asFields)) ?? last;
      const position = movedTo(undefined, cell);
      return setAt(data, [field, items.length], bare ? position : { ...fields, [at]: position });
    },
    move: (data, { path }, cell) => put(data, path, cell),
    remove(data, { path, index }) {
      const left = setAt(data, path, undefined);
      return own.removed?.(left, index) ?? left;
    },
    rotated: (data) => itemsOf(data).reduce<Fields>((all, _, n) => turned(all, [field, n]), data),
  };
  return kind;
}
