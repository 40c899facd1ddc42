"""A stand-in on foot. The rules hear of each cell, as they do from a game server."""

from dataclasses import replace

from panel.playtest import routes
from panel.playtest.fake_server import FakeServer, PlaytestPlayer
from panel.playtest.ground import Ground
from panel.playtest.setup import PlaytestSetup
from puzzles.rules.entries.areas import Area
from puzzles.rules.events import Point
from puzzles.rules.space import Block, Face
from stats.core.errors import RefusedError

#: The milliseconds in which a sprinting player crosses a block.
STRIDE = 180


class Walker:
    def __init__(self, setup: PlaytestSetup, server: FakeServer, player: PlaytestPlayer) -> None:
        self._setup, self._server, self._player = setup, server, player
        self._area = setup.puzzle if isinstance(setup.puzzle, Area) else None

    @property
    def feet(self) -> Block:
        return self._server.server_state.players[self._player.uuid].position.block

    @property
    def ground(self) -> Ground:
        """As it is now: a step can shut a door."""
        drawn = {Block(*at): shown["material"] for at, shown in self._player.blocks.items()}
        return replace(self._setup.ground, drawn=drawn)

    def step(self, way: Face) -> None:
        """However quick the key presses are, the clock sees no more than a sprint."""
        server_state, self._player.trail = self._server.server_state, []
        self._server.wait(max(0, self._player.ready_at - server_state.now))
        if (cell := self.ground.step(self.feet, way)) is None:
            raise RefusedError(self.ground.obstacle(self.feet.beside(way)))
        self._player.ready_at = server_state.now + STRIDE
        self._enter(cell)

    def walk_to(self, goal: Block) -> None:
        self._follow(routes.route_to(self.ground, self.feet, goal, self._area))

    def reach(self, block: Block) -> bool:
        """In an area, go to where a block can be clicked. False if they were taken elsewhere."""
        if self._area is None:
            return True
        return self._follow(routes.route_within_reach(self.ground, self.feet, block, self._area))

    def teleport(self, cell: Block) -> None:
        self._player.trail = []
        self._server.walk(self._player, standing_in(self.place_at(cell)))

    def place_at(self, cell: Block) -> Block:
        if (place := self.ground.foothold(cell)) is None:
            raise RefusedError(self.ground.obstacle(cell))
        return place

    def fall(self) -> None:
        """If the block that they stood on has gone."""
        feet = self.feet
        is_gone = self._server.built.get(feet.beside("DOWN")) == "AIR"
        if is_gone and (landing := self.ground.landing(feet)) != feet:
            self._enter(landing)

    def _follow(self, route: list[Block]) -> bool:
        self._player.trail = []
        for cell in route:
            before = self.feet
            self._server.wait(STRIDE)
            if self.feet != before:
                return False
            ground = self.ground
            ahead = cell._replace(y=max(cell.y, before.y))
            if not ground.fits(ahead):
                raise RefusedError(f"{self._player.name} was stopped. {ground.obstacle(ahead)}")
            self._player.trail.append(before)
            # The floor that the route counted on may have gone.
            is_gone = self._server.built.get(cell.beside("DOWN")) == "AIR"
            self._enter(ground.landing(cell) if is_gone else cell)
            if self.feet != cell:
                return False
        return True

    def _enter(self, cell: Block) -> None:
        """A fall passes through each cell on the way down, unless a teleport ends it."""
        for y in range(max(self.feet.y, cell.y), cell.y - 1, -1):
            if (passed := cell._replace(y=y)) != self.feet:
                self._server.walk(self._player, standing_in(passed))
                if self.feet != passed:
                    return


def standing_in(block: Block) -> Point:
    x, _, z = block.centre
    return Point(block.world, x, block.y, z)
