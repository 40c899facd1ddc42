/** The board view's tools, and what a press or a key does with each. */
import { useState } from "react";
import { changeEntry, type Gesture } from "../draft/edits";
import { type Fields, same } from "../draft/json";
import { mayBuildOn } from "../draft/limits";
import { IDENTITY } from "../draft/schema";
import { draft, type Entry, liveEntries, typeOf } from "../draft/store";
import type { Blocks } from "../world/blocks";
import {
  type Cell,
  cellsAlong,
  NOWHERE,
  nearestIn,
  type Step,
  sameCell,
  shifted,
  stepTo,
} from "./cells";
import type { Drag } from "./Plan";
import { clearOfOthers, freeSiteNear, toFreeFloor } from "./site";
import { type Kind, type Piece, piecesOf, type Toolset } from "./toolset";
import { toolsetOf } from "./toolsetOf";
import { movedWhole, rotatedWhole } from "./whole";

export type Tool = "select" | "sequence" | "whole" | Kind;
export type Builder = ReturnType<typeof useBuilder>;
const AT_ORIGIN = "No piece can be in block 0 0 0, which counts as not set.";

/** The layer with the most pieces; for a new puzzle, a place beside another of its page. */
export function startingCell(entry: Entry): Cell {
  const cellsOf = (each: Entry) => {
    const toolset = toolsetOf(each);
    return toolset ? piecesOf(toolset, each.data).map(({ cell }) => cell) : [];
  };
  const layers = [...Map.groupBy(cellsOf(entry), ({ y }) => y).values()];
  const own = layers.sort((a, b) => b.length - a.length)[0]?.[0];
  if (own) return { ...own, world: own.world || "world" };
  const [other] = liveEntries().flatMap((each) => (each.page === entry.page ? cellsOf(each) : []));
  return other?.world ? other : NOWHERE;
}

export function useBuilder(entry: Entry, toolset: Toolset) {
  const pieces = piecesOf(toolset, entry.data);
  const [cursor, setCursor] = useState(() => {
    const cell = startingCell(entry);
    return pieces.length || cell === NOWHERE ? cell : freeSiteNear(entry, cell);
  });
  const [wanted, setTool] = useState<Tool>((!pieces.length && toolset.kinds[0]) || "select");
  const [brush, setBrush] = useState(toolset.kinds[0]?.brushes?.[1] ?? "AIR");
  const [lastChosen, setLastChosen] = useState<Piece>();
  const [clicked, setClicked] = useState<Piece[]>([]);

  const editable = mayBuildOn(entry.page);
  const tool = editable ? wanted : "select";
  const kind = typeof tool === "string" ? undefined : tool;
  const piecesAt = (cell: Cell) => pieces.filter((piece) => sameCell(piece.cell, cell));
  const under = lastChosen && !kind?.brushes && (kind || tool === "select") ? piecesAt(cursor) : [];
  const chosen = under.find((piece) => same(piece.path, lastChosen?.path)) ?? under.at(-1);

  const edit = (change: (data: Fields) => Fields, gesture?: Gesture) =>
    changeEntry(entry.id, change, gesture);
  const piecesNow = () => piecesOf(toolset, draft().entries.get(entry.id)?.data ?? {});
  /** Refuses a move that would lose a piece. */
  const shift = (change: (data: Fields) => Fields, gesture?: Gesture) =>
    edit((data) => {
      const next = change(data);
      if (piecesOf(toolset, next).length >= piecesOf(toolset, data).length) return next;
      throw new Error(AT_ORIGIN);
    }, gesture);
  const fits = (what: Kind, cell: Cell, mover?: Piece) =>
    !piecesNow().some(
      (other) =>
        sameCell(other.cell, cell) &&
        !same(other.path, mover?.path) &&
        (!toolset.stacks || other.kind === what),
    );

  function choose(piece: Piece | undefined, cell = piece?.cell) {
    setLastChosen(piece);
    if (cell) setCursor(cell);
  }

  function place(what: Kind, at: Cell, gesture?: Gesture) {
    const cell = { ...at, world: pieces[0]?.cell.world || at.world };
    if (what.brushes || fits(what, cell)) edit((data) => what.add(data, cell, brush), gesture);
    const placed = piecesNow().filter((piece) => piece.kind === what);
    const piece = nearestIn(placed, cell);
    // A corner may be raised, and the next pieces still belong on this layer.
    choose(piece, what.aloof ? cell : (piece?.cell ?? cell));
  }

  function move(piece: Piece, cell: Cell, gesture: Gesture) {
    if (!fits(piece.kind, cell, piece)) return;
    shift((data) => piece.kind.move?.(data, piece, cell) ?? data, gesture);
    choose(piece, cell);
  }

  function moveWhole(step: Step, gesture?: Gesture, world?: string) {
    shift((data) => movedWhole(data, step, world), gesture);
    setCursor((old) => ({ ...shifted(old, step), world: world ?? old.world }));
  }

  /** The type's example, as near to the cursor as it has room. Texts and triggers are kept. */
  function placeExample(blocks?: Blocks) {
    const { example, blank } = typeOf(entry) ?? {};
    const fields = Object.entries(example ?? {}).filter(
      ([name, value]) => !IDENTITY.includes(name) && !same(value, blank?.[name]),
    );
    const own = Object.fromEntries(fields);
    const first = piecesOf(toolset, own)[0];
    if (!first) return;
    const atCursor = movedWhole(own, stepTo(first.cell, cursor), cursor.world);
    const cells = piecesOf(toolset, atCursor).map(({ cell }) => cell);
    const step = (blocks && toFreeFloor(entry, cells, blocks)) ?? clearOfOthers(entry, cells, 1);
    const moved = movedWhole(atCursor, step);
    if (piecesOf(toolset, moved).length < piecesOf(toolset, own).length) throw new Error(AT_ORIGIN);
    edit((data) => ({ ...data, ...moved }));
    setCursor(shifted(cursor, step));
    pick("select");
  }

  const turn = (piece = chosen) => edit((data) => piece?.kind.turn?.(data, piece) ?? data);
  const remove = (piece = chosen) => edit((data) => piece?.kind.remove(data, piece) ?? data);
  const rotate = (quarters: number) => shift((data) => rotatedWhole(toolset, data, quarters));

  /** A tool that places sees only its own layer, so that pieces can be stacked. */
  function pieceFor(cell: Cell): Piece | undefined {
    if (chosen && sameCell(chosen.cell, cell) && (!kind || kind === chosen.kind)) return chosen;
    return kind ? (fits(kind, cell) ? undefined : piecesAt(cell).at(-1)) : nearestIn(pieces, cell);
  }

  function onTap(cell: Cell) {
    const piece = pieceFor(cell);
    if (kind && (kind.brushes || !piece)) {
      place(kind, cell);
    } else if (tool === "sequence" && piece) {
      const earlier = toolset.sequence?.startsOver?.(piece, clicked) ? [] : clicked;
      edit((data) => toolset.sequence?.click(data, piece, earlier) ?? data);
      setClicked([...earlier, piece]);
      setCursor({ ...cell, y: piece.cell.y });
    } else if (piece && piece === chosen) {
      turn();
    } else {
      choose(piece, piece?.cell ?? cell);
    }
  }

  function onPress(start: Cell): Drag | undefined {
    const [gesture, piece] = [Symbol("drag"), pieceFor(start)];
    let last = start;
    if (kind?.brushes) {
      return {
        enter(cell) {
          for (const each of cellsAlong(last, cell)) place(kind, each, gesture);
          last = cell;
        },
      };
    }
    if (!piece || !editable || tool === "sequence") return undefined;
    if (tool !== "whole" && piece.kind.move) {
      return { enter: ({ x, z }) => move(piece, { ...piece.cell, x, z }, gesture) };
    }
    return {
      enter(cell) {
        moveWhole({ ...stepTo(last, cell), y: 0 }, gesture);
        last = cell;
      },
    };
  }

  function onShove(step: Step) {
    if (!editable) return;
    if (tool === "whole" || (chosen && !chosen.kind.move)) {
      moveWhole(step, "shove");
    } else if (chosen) {
      let cell = shifted(chosen.cell, step);
      while (!fits(chosen.kind, cell, chosen)) cell = shifted(cell, step);
      move(chosen, cell, `shove ${chosen.path}`);
    }
  }

  function pick(next: Tool) {
    setTool(next);
    setClicked([]);
    setLastChosen(undefined);
  }

  /** The keys choose whatever the cursor comes to. */
  function point(cell: Cell) {
    choose(piecesAt(cell).at(-1), cell);
  }

  const state = { toolset, entry, pieces, cursor, tool, kind, brush, chosen, clicked, editable };
  const actions = { pick, point, setBrush, edit, place, turn, remove, rotate, moveWhole };
  return { ...state, ...actions, placeExample, onTap, onPress, onShove };
}
