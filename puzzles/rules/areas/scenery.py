"""Making the world show an area's state.

Its blocks are real, since everyone must be stopped by the same door and redstone must flow.
"""

from collections.abc import Iterator, Mapping

from puzzles.rules.areas import guards
from puzzles.rules.areas.server_area import ServerArea
from puzzles.rules.areas.state import AreaState
from puzzles.rules.boards import beams
from puzzles.rules.boards.board import NOTHING, Look, Picture
from puzzles.rules.effects import Effect
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.space import Block

_BEAM_DENSITY = 2


def paint(server_area: ServerArea) -> None:
    """Send all that has changed."""
    blocks, picture = _compose(server_area)
    before = _filled(server_area.state)
    lay(server_area.server_state, server_area.state, blocks)
    near = server_area.server_state.reaching[server_area.id]
    if near and _filled(server_area.state) != before:
        guards.renew(server_area.server_state, server_area.layout, near.values())
    old = server_area.server_state.area_pictures.get(server_area.id, NOTHING)
    server_area.server_state.area_pictures[server_area.id] = picture
    for messenger in server_area.voices() if picture != old else ():
        _show(server_area, messenger, old, picture)


def lay(server_state: ServerState, state: AreaState, blocks: Mapping[Block, str]) -> None:
    """Make these the area's real blocks, and clear those that it no longer has."""
    placed = dict(state.placed)
    for block, material in (dict.fromkeys(placed, "AIR") | dict(blocks)).items():
        if not state.laid or placed.get(block) != material:
            server_state.effects.append(
                {"type": "set_block", "block": block.json(), "material": material}
            )
            if block not in blocks:
                # Or it would count as a wall until the game server reports it gone.
                server_state.terrain.clear(block)
    state.placed, state.laid = list(blocks.items()), True


def redraw(server_area: ServerArea) -> None:
    """Show the area again to those inside, whose game server has dropped all that was drawn."""
    server_area.server_state.area_pictures[server_area.id] = _compose(server_area)[1]
    for messenger in server_area.voices():
        reveal(server_area, messenger)


def reveal(server_area: ServerArea, messenger: PlayerMessenger) -> None:
    _show(
        server_area,
        messenger,
        NOTHING,
        server_area.server_state.area_pictures.get(server_area.id, NOTHING),
    )


def conceal(server_area: ServerArea, messenger: PlayerMessenger) -> None:
    _show(
        server_area,
        messenger,
        server_area.server_state.area_pictures.get(server_area.id, NOTHING),
        NOTHING,
    )


def _compose(server_area: ServerArea) -> tuple[dict[Block, str], Picture]:
    parts, traced = server_area.layout.parts, server_area.beams()
    blocks, glass = server_area.blocks(), _glass(server_area, traced)
    lines = [
        line
        for key, beam in traced.items()
        for line in beams.lines(beam.corners, parts[key].color, _BEAM_DENSITY)
    ]
    drawn = {}
    if server_area.sees_world:
        blocks |= glass
    else:
        # Here a beam may run through walls that the hub does not know, which glass would replace.
        drawn = {cell: Look(material) for cell, material in glass.items()}
    return blocks, Picture(drawn, lines, NOTHING.guarded)


def _filled(state: AreaState) -> list[tuple[Block, bool]]:
    return [(cell, material != "AIR") for cell, material in state.placed]


def _glass(server_area: ServerArea, traced: Mapping[str, beams.Beam]) -> dict[Block, str]:
    layout, terrain = server_area.layout, server_area.server_state.terrain
    working = [
        each for each in layout.of["LASER_SOLIDIFIER"] if each.id in server_area.state.active
    ]
    own = server_area.own_cells() if working else set()
    colors: dict[Block, list[beams.Color]] = {}
    for key, beam in traced.items():
        if any(key in each.senders or not each.senders for each in working):
            for cell in beam.cells():
                if cell not in layout.owned and (cell in own or terrain.at(cell) is None):
                    colors.setdefault(cell, []).append(layout.parts[key].color)
    return {cell: f"{beams.mix(each)}_STAINED_GLASS" for cell, each in colors.items()}


def _show(server_area: ServerArea, messenger: PlayerMessenger, old: Picture, new: Picture) -> None:
    for effect in _differences(server_area, messenger.uuid, old, new):
        messenger.emit(effect)


def _differences(
    server_area: ServerArea, player: str, old: Picture, new: Picture
) -> Iterator[Effect]:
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
        yield {"type": "show_lines", "player": player, "key": server_area.id, "lines": new.lines}
