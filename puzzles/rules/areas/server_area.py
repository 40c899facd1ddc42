"""One area on one server: its layout, its state, who is inside, and the world as it makes it."""

from collections.abc import Iterator

from puzzles.rules.areas.layout import Layout
from puzzles.rules.areas.optics import AreaOptics, Reaches
from puzzles.rules.areas.state import AreaState
from puzzles.rules.boards.beams import Beam
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.space import STEPS, Block
from puzzles.rules.state import Player, Visit

CUBE = "LIGHT_GRAY_GLAZED_TERRACOTTA"


class ServerArea:
    __slots__ = ("_reaches", "id", "inside", "layout", "server_state", "state")

    def __init__(self, server_state: ServerState, layout: Layout) -> None:
        self.server_state, self.layout, self.id = server_state, layout, layout.id
        if self.id not in server_state.areas:
            server_state.areas[self.id] = AreaState()
        self.state = server_state.areas[self.id]
        self.inside = server_state.visitors.setdefault(self.id, {})
        self._reaches: tuple[set[Block], Reaches] | None = None

    @property
    def sees_world(self) -> bool:
        return "world" in self.server_state.features

    def visits(self) -> Iterator[tuple[Player, Visit]]:
        return ((player, player.visits[self.id]) for player in self.inside.values())

    def voices(self) -> Iterator[PlayerMessenger]:
        return (PlayerMessenger(self.server_state, player) for player in self.inside.values())

    def blocks(self) -> dict[Block, str]:
        """The block of each component and each cube, as they now are."""
        state = self.state
        self.server_state.work += len(self.layout.parts)
        blocks = {}
        for key, part in self.layout.parts.items():
            active = key in state.active
            blocks[part.block.shifted(0, state.lifts.get(key, 0), 0)] = part.material_when(active)
            if outlet := part.outlet:
                blocks[outlet] = "REDSTONE_BLOCK" if active else "AIR"
        return blocks | dict.fromkeys(state.cubes.values(), CUBE)

    def obstacles(self) -> set[Block]:
        """The cells that the area's own blocks fill. A plate is flat."""
        plates = {plate.block for plate in self.layout.of["PRESSURE_PLATE"]}
        filled = {cell for cell, material in self.blocks().items() if material != "AIR"}
        return (filled - plates).union(self.state.cubes.values())

    def own_cells(self) -> set[Block]:
        """Where a report of the real world only echoes what the hub has set."""
        return self.layout.owned.union(cell for cell, _ in self.state.placed)

    def is_reported_powered(self, block: Block) -> bool:
        real = self.server_state.terrain.at(block)
        return real is not None and real.powered

    def beams(self) -> dict[str, Beam]:
        """The beam of each active sender."""
        layout, state, terrain = self.layout, self.state, self.server_state.terrain
        senders = [each for each in layout.of["LASER_SENDER"] if each.id in state.active]
        if not senders:
            return {}
        own = self.own_cells()
        if self._reaches is None or self._reaches[0] != own:
            self._reaches = own, Reaches(layout.box, terrain, own)
        self.server_state.work += 4 * len(senders)
        mirrors = {m.block: state.facings.get(m.id, m.direction) for m in layout.of["MIRROR"]}
        targets = {each.block for each in layout.of["LASER_RECEIVER"]}
        targets.update(b.block for b in layout.of["BURNABLE_BLOCK"] if b.id in state.active)
        optics = AreaOptics(mirrors, targets, self.obstacles(), self._reaches[1])
        return {each.id: optics.trace(each.block, STEPS[each.direction]) for each in senders}
