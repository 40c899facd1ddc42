"""Making the world show an area's state.

Its blocks are real, since everyone must be stopped by the same door and redstone must flow.
"""

from collections.abc import Iterator, Mapping

from puzzles.rules.areas.room import Room
from puzzles.rules.areas.state import AreaState
from puzzles.rules.boards import beams
from puzzles.rules.boards.board import NOTHING, Look, Picture
from puzzles.rules.effects import Effect
from puzzles.rules.engine.messenger import Voice
from puzzles.rules.engine.server_state import Realm
from puzzles.rules.space import Block

_BEAM_DENSITY = 2


def paint(room: Room) -> None:
    """Send all that has changed."""
    blocks, picture = _compose(room)
    lay(room.realm, room.state, blocks)
    old = room.realm.area_pictures.get(room.id, NOTHING)
    room.realm.area_pictures[room.id] = picture
    for voice in room.voices() if picture != old else ():
        _show(room, voice, old, picture)


def lay(realm: Realm, state: AreaState, blocks: Mapping[Block, str]) -> None:
    """Make these the area's real blocks, and clear those that it no longer has."""
    placed = dict(state.placed)
    for block, material in (dict.fromkeys(placed, "AIR") | dict(blocks)).items():
        if not state.laid or placed.get(block) != material:
            realm.effects.append({"type": "set_block", "block": block.json(), "material": material})
            if block not in blocks:
                # Or it would count as a wall until the game server reports it gone.
                realm.terrain.clear(block)
    state.placed, state.laid = list(blocks.items()), True


def redraw(room: Room) -> None:
    """Show the area again to those inside, whose game server has dropped all that was drawn."""
    room.realm.area_pictures[room.id] = _compose(room)[1]
    for voice in room.voices():
        reveal(room, voice)


def reveal(room: Room, voice: Voice) -> None:
    _show(room, voice, NOTHING, room.realm.area_pictures.get(room.id, NOTHING))


def conceal(room: Room, voice: Voice) -> None:
    _show(room, voice, room.realm.area_pictures.get(room.id, NOTHING), NOTHING)


def _compose(room: Room) -> tuple[dict[Block, str], Picture]:
    parts, traced = room.layout.parts, room.beams()
    blocks, glass = room.blocks(), _glass(room, traced)
    lines = [
        line
        for key, beam in traced.items()
        for line in beams.lines(beam.corners, parts[key].color, _BEAM_DENSITY)
    ]
    drawn = {}
    if room.sees_world:
        blocks |= glass
    else:
        # Here a beam may run through walls that the hub does not know, which glass would replace.
        drawn = {cell: Look(material) for cell, material in glass.items()}
    filled = tuple(cell for cell, material in blocks.items() if material != "AIR")
    empty = tuple(sorted(room.layout.owned.difference(filled)))
    return blocks, Picture(drawn, lines, (filled, empty))


def _glass(room: Room, traced: Mapping[str, beams.Beam]) -> dict[Block, str]:
    layout, terrain = room.layout, room.realm.terrain
    working = [each for each in layout.of["LASER_SOLIDIFIER"] if each.id in room.state.active]
    own = room.own_cells() if working else set()
    colors: dict[Block, list[beams.Color]] = {}
    for key, beam in traced.items():
        if any(key in each.senders or not each.senders for each in working):
            for cell in beam.cells():
                if cell not in layout.owned and (cell in own or terrain.at(cell) is None):
                    colors.setdefault(cell, []).append(layout.parts[key].color)
    return {cell: f"{beams.mix(each)}_STAINED_GLASS" for cell, each in colors.items()}


def _show(room: Room, voice: Voice, old: Picture, new: Picture) -> None:
    for effect in _differences(room, voice.uuid, old, new):
        voice.emit(effect)


def _differences(room: Room, player: str, old: Picture, new: Picture) -> Iterator[Effect]:
    for cell in old.blocks:
        if cell not in new.blocks:
            yield {
                "type": "show_block", "player": player, "block": cell.json(),
                "material": "AIR", "restore": True,
            }  # fmt: skip
    for cell, (material, _) in new.blocks.items():
        if old.blocks.get(cell) != new.blocks[cell]:
            yield {
                "type": "show_block", "player": player, "block": cell.json(), "material": material,
            }  # fmt: skip
    if new.lines != old.lines:
        yield {"type": "show_lines", "player": player, "key": room.id, "lines": new.lines}
    if new.guarded != old.guarded and "guards" in room.realm.features:
        clicks, placements = ([block.json() for block in part] for part in new.guarded)
        yield {
            "type": "guard", "player": player, "key": room.id,
            "clicks": clicks, "placements": placements,
        }  # fmt: skip
