import { useMemo } from "react";
import { sameCell } from "../board/cells";
import { Chip } from "../board/Token";
import type { Builder } from "../board/useBuilder";
import { attempt } from "../controls/notices";
import { counted } from "../draft/words";
import type { Fixture } from "./blocks";
import { inRoomOf, lookOf, sortsFor } from "./fixtures";
import { neighboursIn } from "./places";
import type { Walls } from "./useWalls";

/** How far from the middle of the view a room is looked for, in blocks. */
const NEAR = 16;

/** Offers to make pieces of all the free levers, or the like, in the room that is in view. */
export function UseFixtures({ builder, walls }: { builder: Builder; walls: Walls }) {
  const { pieces, toolset, entry } = builder;
  const { blocks, focus } = walls;
  const kind = builder.kind ?? (pieces.length ? undefined : toolset.kinds[0]);
  const sorts = sortsFor(kind);
  const taken = blocks && sorts.length ? neighboursIn(blocks, entry.page, [entry.id]) : [];
  const isFree = ({ cell, sort }: Fixture) =>
    sorts.includes(sort) && ![...pieces, ...taken].some((each) => sameCell(each.cell, cell));
  const away = ({ cell }: Fixture) =>
    focus ? Math.hypot(cell.x - focus.x, cell.y - focus.y, cell.z - focus.z) : Infinity;
  const nearest = blocks?.fixtures.filter(isFree).sort((a, b) => away(a) - away(b))[0];
  const start = pieces[0]?.cell ?? (nearest && away(nearest) <= NEAR ? nearest.cell : undefined);
  const { x = 0, y, z = 0 } = (nearest && start) ?? {};
  const room = useMemo(
    () => (blocks && y !== undefined ? inRoomOf(blocks, { x, y, z }) : []),
    [blocks, x, y, z],
  );
  const free = room.filter(isFree);
  const sort = sorts.find((one) => free.some((fixture) => fixture.sort === one));
  if (!kind || !sort) return null;

  const cells = free.filter((fixture) => fixture.sort === sort).map(({ cell }) => cell);
  function takeAll() {
    builder.edit((data) => cells.reduce((all, cell) => kind?.add(all, cell, "") ?? all, data));
    builder.pick("select");
    if (cells[0]) builder.point(cells[0]);
  }
  const what =
    cells.length > 1 ? counted(cells.length, `${pieces.length ? "other " : ""}${sort}`) : sort;
  return (
    <button type="button" className="primary use-fixtures" onClick={() => attempt(takeAll)}>
      <Chip look={lookOf(sort)} /> Use the {what} in this room
    </button>
  );
}
