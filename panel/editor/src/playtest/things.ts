/** What a stand-in player sees: the builder's pieces, under whatever the effects have drawn. */
import { type Cell, idOf, sameCell } from "../board/cells";
import type { Thing } from "../board/Scenery";
import type { Look } from "../board/Token";
import { asDrawn, type Piece } from "../board/toolset";
import { inWords } from "../draft/words";
import { colourOf } from "../form/materials";
import type { Player, ViewState } from "./session";

const SHIRTS = "#3fc1c9 #8fce6b #f09a5b #b696ff #f27d9b #f3d545 #7fb0ff #c9ced8".split(" ");

export const lookOf = (player: Player, seat: number): Look => ({
  colour: SHIRTS[seat % SHIRTS.length] as string,
  text: player.name.charAt(0),
  round: true,
});

export const cellIn = ({ world, x, y, z }: Cell): Cell => ({ world, x, y, z });

export function thingsIn(viewState: ViewState, pieces: readonly Piece[]): Thing[] {
  const things = new Map<string, Thing>();
  const put = (thing: Thing) => things.set(idOf(thing.cell), thing);
  const plain = ({ material, ...cell }: Cell & { material: string }): Thing => ({
    cell: cellIn(cell),
    name: inWords(material),
    look: { colour: colourOf(material) },
  });

  for (const cell of viewState.placements)
    put({ ...plain({ ...cell, material: "AIR" }), name: "Grid" });
  for (const { cell, kind, look, name } of pieces) {
    // What follows the comma is how it starts, which play changes.
    const short = name.split(",")[0] as string;
    if (!kind.drawn) put({ cell, name: short, look: { ...look, ...kind.inPlay } });
  }
  const fixed = new Map(things);
  for (const { item, rotation, ...cell } of viewState.frames) {
    const name = `${fixed.get(idOf(cell))?.name ?? "Frame"}, ${item ? inWords(item) : "empty"}`;
    const [colour, angle] = [item ? "#e8c79c" : "#8a6a48", rotation * 45];
    put({ cell, name: `${name}, at ${angle}°`, look: { glyph: "dial", colour, angle } });
  }
  for (const { state, ...block } of viewState.drawn) {
    const own = fixed.get(idOf(block));
    const unstyled = pieces.find(({ kind, cell }) => kind.looksAsDrawn && sameCell(cell, block));
    const alike = pieces.find(({ kind, look }) => kind.drawn && look.material === block.material);
    if (own?.look.glyph === "lever") {
      const look: Look = { ...own.look, glyph: "flipped", colour: "#f3cd45" };
      if (state.powered) put({ ...own, look, name: `${own.name}, on`, mood: "lit" });
    } else if (own && unstyled) {
      put(asDrawn({ ...unstyled, ...own }, block.material));
    } else if (own?.look.material) {
      const look = { ...own.look, colour: colourOf(block.material) };
      const isLit = own.look.material !== block.material;
      put({ ...own, look, ...(isLit && { name: `${own.name}, lit`, mood: "lit" }) });
    } else {
      const thing = plain(block);
      const isGhost = !alike && block.material.endsWith("GLASS");
      const glyph = isGhost ? "glass" : alike?.look.glyph;
      put({ ...thing, look: { ...thing.look, glyph }, mood: isGhost ? "ghost" : "" });
    }
  }
  for (const block of viewState.built) {
    const isCovered = viewState.drawn.some((drawn) => idOf(drawn) === idOf(block));
    if (block.material === "AIR" || isCovered) continue;
    const thing = plain(block);
    const own = pieces.find(
      ({ kind, cell }) => kind.drawn && !kind.aloof && idOf(cell) === idOf(block),
    );
    const look = { ...own?.look, ...own?.kind.inPlay, ...thing.look };
    put({ ...thing, look, name: own ? `${own.name}: ${thing.name}` : thing.name });
  }
  for (const cell of viewState.uncounted) {
    const thing = things.get(idOf(cell));
    if (!thing) continue;
    const name = `${thing.name}, which no longer counts: place it again`;
    put({ cell, name, look: { ...thing.look, badge: "!" }, mood: "uncounted" });
  }
  const trail = viewState.trail
    .filter((cell) => !things.has(idOf(cell)))
    .map((cell) => ({
      cell,
      name: "Walked",
      look: { colour: SHIRTS[viewState.watched] as string, round: true },
      mood: "small trail",
    }));
  const dropped = viewState.dropped.map(plain).map((thing) => {
    return { ...thing, name: `Dropped: ${thing.name}`, mood: "small" };
  });
  const players = viewState.players.map((player, seat) => ({
    cell: cellIn(player),
    name: player.name,
    look: lookOf(player, seat),
    mood: seat === viewState.watched ? "small watched" : "small",
  }));
  return [...trail, ...things.values(), ...dropped, ...players];
}
