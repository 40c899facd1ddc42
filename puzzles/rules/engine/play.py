"""One session in hand: what its board may do, and what its player sees of it."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from random import Random
from typing import Self

from puzzles.rules.boards.board import NOTHING, Look, Picture
from puzzles.rules.effects import ShowBlock, TakeItem
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.space import Block, BlockJson
from puzzles.rules.state import Player, Session
from puzzles.rules.terrain import Terrain


class Play(PlayerMessenger):
    """The ``BoardContext`` that boards are given."""

    __slots__ = ("board", "puzzle", "session")

    def __init__(self, server_state: ServerState, player: Player, session: Session) -> None:
        self.server_state, self.player, self.session = server_state, player, session
        self.board = server_state.board(player, session.run.entry)
        self.puzzle: Puzzle = self.board.puzzle

    @classmethod
    def of_player(cls, server_state: ServerState, player: Player) -> Iterator[Self]:
        """A player's sessions, less any that ends while the caller goes through them."""
        for key, session in list(player.sessions.items()):
            if player.sessions.get(key) is session:
                yield cls(server_state, player, session)

    @classmethod
    def on_server(cls, server_state: ServerState) -> Iterator[Self]:
        for player in server_state.players.values():
            yield from cls.of_player(server_state, player)

    @classmethod
    def at_puzzle(cls, server_state: ServerState, puzzle: str) -> Iterator[Self]:
        for player in list(server_state.near.get(puzzle, {}).values()):
            if session := player.sessions.get(puzzle):
                yield cls(server_state, player, session)

    @property
    def random(self) -> Random:
        return self.server_state.random

    @property
    def terrain(self) -> Terrain:
        return self.server_state.terrain

    @property
    def cooldown_left(self) -> int:
        return max(0, self.session.cooldown_until - self.server_state.now)

    @property
    def stations(self) -> Collection[int]:
        return self.server_state.stations.get(self.puzzle.id, ())

    @property
    def locked(self) -> bool:
        return 0 < self.puzzle.max_attempts <= self.session.mistakes

    @property
    def progress(self) -> int:
        return min(self.board.progress(self.session.state), self.puzzle.reward)

    def stand_on(self, station: int | None) -> bool:
        """Take a station, or none. True if that changed which of them are taken."""
        old, self.session.station = self.session.station, station
        if old == station:
            return False
        taken = self.server_state.stations[self.puzzle.id]
        if station is not None:
            taken[station] += 1
        if old is not None:
            taken[old] -= 1
            if not taken[old]:
                del taken[old]
                return True
        return station is not None and taken[station] == 1

    def say(self, text: str, **values: object) -> None:
        self.tell(text, "action_bar", **values)

    def warn(self, text: str) -> None:
        self.server_state.warnings.add(text)

    def take(
        self, item: Stack, token: int, entity: str | None = None, *, inventory: bool = False
    ) -> None:
        ticket = f"{self.session.run.id}/{token}"
        take: TakeItem = {"type": "take_item", "player": self.uuid, "item": item, "ticket": ticket}
        if entity is not None:
            take["entity"] = entity
        if inventory:
            take["inventory"] = True
        self.emit(take)

    def wake_in(self, milliseconds: int | None) -> None:
        self.server_state.touch(self.player)
        self.session.wake_at = None if milliseconds is None else self.after(milliseconds)

    def after(self, milliseconds: int) -> int:
        """Set a timer, and return its time."""
        return self.server_state.remind(self.player, self.server_state.now + milliseconds)

    def draw(self) -> None:
        """Send what has changed on the board."""
        self._show(self.board.picture(self.session.state))

    def draw_again(self, erased: Iterable[Block]) -> None:
        """Send the drawn blocks that a cancelled click has erased."""
        player = self.player.uuid
        drawn = self.server_state.pictures[player, self.puzzle.id].blocks
        self.server_state.effects += [
            _drawing(player, at, drawn[at]) for at in erased if at in drawn
        ]

    def erase(self) -> None:
        self._show(NOTHING)
        del self.server_state.pictures[self.uuid, self.puzzle.id]

    def _show(self, new: Picture) -> None:
        server_state, player, key = self.server_state, self.player.uuid, self.puzzle.id
        old = server_state.pictures.get((player, key), NOTHING)
        server_state.pictures[player, key] = new
        if new is old or not server_state.is_here(self.player):
            return
        effects, before, after = server_state.effects, old.blocks, new.blocks
        if after is not before:
            for block in before:
                if block not in after:
                    effects.append(self._restoring(block))
            for block, look in after.items():
                if before.get(block) != look:
                    effects.append(_drawing(player, block, look))
        if new.lines != old.lines:
            effects.append({"type": "show_lines", "player": player, "key": key, "lines": new.lines})
        if new.guarded != old.guarded and "guards" in server_state.features:
            clicks, placements = new.guarded
            effects.append({
                "type": "guard", "player": player, "key": key,
                "clicks": _listed(clicks), "placements": _listed(placements),
            })  # fmt: skip

    def _restoring(self, block: Block) -> ShowBlock:
        player = self.player.uuid
        for other in self.player.sessions:
            picture = self.server_state.pictures.get((player, other))
            if picture and block in picture.blocks:
                return _drawing(player, block, picture.blocks[block])
        real = self.server_state.terrain.at(block)
        return {
            "type": "show_block", "player": player, "block": block.json(),
            "material": real.material if real else self.board.backdrop, "restore": True,
        }  # fmt: skip


def _drawing(player: str, block: Block, look: Look) -> ShowBlock:
    effect: ShowBlock = {
        "type": "show_block", "player": player, "block": block.json(), "material": look.material,
    }  # fmt: skip
    if look.state:
        effect["state"] = dict(look.state)
    return effect


@lru_cache(maxsize=4096)
def _listed(blocks: tuple[Block, ...]) -> list[BlockJson]:
    return [block.json() for block in blocks]
