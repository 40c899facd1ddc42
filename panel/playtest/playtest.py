"""One playtest: fake players on a fake server, doing as they are told or as the solver says."""

import secrets
import time
from collections.abc import Iterator
from uuid import UUID

from panel.playtest import commands
from panel.playtest.fake_server import FakeServer, PlaytestPlayer
from panel.playtest.setup import PlaytestSetup
from panel.playtest.walking import Walker, standing_in
from panel.playtest.walls import part_of
from puzzles.content.validation.solver_pool import answer
from puzzles.rules import catalog, events
from puzzles.rules.boards.board import Picture
from puzzles.rules.engine.commands import ADMIN
from puzzles.rules.engine.in_memory_game import InMemoryGame
from puzzles.rules.engine.play import Play
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.entry import Foreign
from puzzles.rules.entries.facts import StoredFact
from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.fake_client import follow_step
from puzzles.rules.footprints import boxes_of
from puzzles.rules.solvers.answers import Solution
from puzzles.rules.solvers.solving import solve
from puzzles.rules.space import Block
from puzzles.rules.terrain import AIR, Frame
from stats.core.errors import RefusedError

#: The game's default skins, and so the most players.
NAMES = "Steve", "Alex", "Ari", "Kai", "Noor", "Sunny", "Zuri", "Efe"
#: How many of an item a player is handed.
_HANDFUL = 16
#: In calls of ``pass_time``: the pause after a move of a solution, and the longest for a wait.
_PAUSE, _LONGEST_WAIT = 4, 150
#: The milliseconds that one such call usually stands for.
TIME_STEP = 100


class Playtest:
    def __init__(self, setup: PlaytestSetup, earlier: "Playtest | None" = None) -> None:
        """It takes over the players, teams and hand-set facts of an ``earlier`` one."""
        self.setup = setup
        memory_game = InMemoryGame(
            setup.rulebook, seed=secrets.randbits(32), date=time.time_ns() // 1_000_000
        )
        memory_game.server_states[0].terrain = setup.terrain
        self.server = FakeServer(memory_game)
        self._set_by_hand: dict[tuple[str, str], int] = {}
        self._solution: Iterator[None] | None = None
        #: The board as a solution left it. The rules take it away at the moment of the solve.
        self.solved_board: Picture | None = None
        # Where the answer takes no search, it tells how many must play, and with which items.
        quick, shared = None, False
        if isinstance(puzzle := setup.puzzle, Puzzle):
            quick = None if catalog.board_type(puzzle).searches else solve(puzzle, setup.terrain)
            shared = puzzle.shares_progress
        known = quick if isinstance(quick, Solution) else Solution((), 0)
        self._needed_items = [step["item"] for step in known.steps if step["type"] == "give"]

        for player in earlier.players if earlier else ():
            self._add_player(player.name, player.team)
        fewest = 1 if earlier else max(known.players, 2 if shared else 1)
        while len(self.players) < min(fewest, len(NAMES)):
            self._add_player()
        self.watched = self.players[0]
        for (uuid, fact), value in (earlier._set_by_hand if earlier else {}).items():
            if uuid in self.server.players and self.can_set(fact):
                self._set_fact(uuid, fact, value)

    @property
    def players(self) -> list[PlaytestPlayer]:
        return list(self.server.players.values())

    @property
    def is_solving(self) -> bool:
        return self._solution is not None

    def can_set(self, fact: str) -> bool:
        return isinstance(self.setup.rulebook.entries.get(fact), StoredFact | Foreign)

    def pass_time(self, milliseconds: int) -> None:
        """While a solution plays, only its waits take time, so that its pace costs it nothing."""
        if self._solution is None:
            self.server.wait(milliseconds)
            for player in self.players:
                self._walker(player).fall()
        elif next(self._solution, "over"):
            self._solution = None

    def carry_out(self, command: commands.PlayCommand) -> None:
        player, server = self.watched, self.server
        if isinstance(command, commands.WatchPlayer):
            self.watched = self.players[min(command.player, len(self.players) - 1)]
            return
        # Whoever steps in takes over from the solver.
        self._solution = self.solved_board = None
        match command:
            case commands.AtBlock():
                self._act(player, command)
            case commands.TakeStep():
                self._walker(player).step(command.way)
            case commands.FillFrame():
                self._fill_frame(command.block, command.material)
            case commands.NoArguments():
                self._do(player, command)
            case commands.JoinTeam():
                player.team = command.team
                self._join(player, server.server_state.players[player.uuid].position)
            case commands.AddItem():
                player.take_in_hand({"material": command.material, "amount": _HANDFUL})
            case commands.HoldSlot():
                slots = enumerate(player.inventory)
                player.held = next((stack for slot, stack in slots if slot == command.slot), None)
            case commands.SetFact():
                self._set_fact(player.uuid, command.fact, command.value)
            case commands.RunCommand():
                server.send(events.Command(player.uuid, command.line, [ADMIN]))
            case commands.Skip():
                server.wait(command.seconds * 1000)

    def show_solution(self) -> None:
        """Begin to play the solver's answer. Nothing may have been played yet."""
        if not isinstance(self.setup.puzzle, Puzzle):
            raise RefusedError("No solver knows areas.")
        found = answer(self.setup.parsed, part_of(self.setup.terrain, boxes_of(self.setup.puzzle)))
        if not isinstance(found, Solution):
            raise RefusedError(f"There is no solution to show. {found.reason}")
        while len(self.players) < found.players:
            self._add_player()
        self._solution = self._perform(found, self.players[: found.players])

    def _perform(self, solution: Solution, solvers: list[PlaytestPlayer]) -> Iterator[None]:
        server, key, first = self.server, self.setup.puzzle.id, solvers[0]
        for player in solvers:
            server.send(events.Admit(player.uuid, key))
        state, play = server.server_state.players[first.uuid], None
        for step in solution.steps:
            if session := state.sessions.get(key):
                play = Play(server.server_state, state, session)
            if step["type"] == "wait":
                left = step["milliseconds"]
                stride = max(TIME_STEP, left // _LONGEST_WAIT)
                for passed in range(0, left, stride):
                    server.wait(min(stride, left - passed))
                    yield
            for event in follow_step(step, solvers):
                yield from [None] * (1 if step["type"] == "walk" else _PAUSE)
                server.send_from_client(event)
            if key in state.nearby and key not in state.visited:
                server.note("warning", "The puzzle's criteria keep them out.", first.uuid)
                return
        if play and play.session.run.ending == "solved":
            self.solved_board = play.board.picture(play.session.state)

    def _walker(self, player: PlaytestPlayer) -> Walker:
        return Walker(self.setup, self.server, player)

    def _act(self, player: PlaytestPlayer, command: commands.AtBlock) -> None:
        server, block, walker = self.server, command.block, self._walker(player)
        if command.type == "walk":
            walker.walk_to(block)
        elif command.type == "teleport":
            walker.teleport(block)
        elif command.type == "drop":
            self._drop(player, standing_in(walker.place_at(block)))
        elif command.type == "place":
            server.send(events.Place(player.uuid, block, _held_by(player)))
        elif walker.reach(block):
            held = player.held and player.held.copy()
            server.send(
                events.Click(player.uuid, block, "right", command.face, command.facing, held)
            )

    def _drop(self, player: PlaytestPlayer, position: events.Point) -> None:
        _held_by(player)
        self.server.drop(player, position)

    def _fill_frame(self, block: Block, material: str) -> None:
        if (frame := self.setup.terrain.frame(block)) is None:
            raise RefusedError(f"No item frame hangs at {block}.")
        item = None if material in AIR else material
        self.setup.terrain.set_frame(block, Frame(item, frame.rotation))

    def _do(self, player: PlaytestPlayer, command: commands.NoArguments) -> None:
        server, here = self.server, self.server.server_state.players[player.uuid].position
        if command.type == "add_player":
            self.watched = self._add_player()
        elif command.type == "drop_here":
            self._drop(player, here)
        elif command.type == "die":
            server.send(events.Death(player.uuid))
            server.send(events.Respawn(player.uuid, here))
        elif command.type == "reconnect":
            server.send(events.Quit(player.uuid))
            player.forget_boards()
            self._join(player, here)
        elif command.type == "remove_player" and len(self.players) > 1:
            del server.players[player.uuid]
            server.send(events.Quit(player.uuid))
            self.watched = self.players[0]

    def _add_player(self, name: str = "", team: str | None = "red") -> PlaytestPlayer:
        free = [each for each in NAMES if all(each != player.name for player in self.players)]
        if not free:
            raise RefusedError(f"A playtest has at most {len(NAMES)} players.")
        seat = NAMES.index(name or free[0])
        player = PlaytestPlayer(str(UUID(int=seat + 1)), NAMES[seat], team)
        for item in self._needed_items:
            player.add_item(item)
        for stack in player.inventory:
            stack["amount"] = max(stack["amount"], _HANDFUL)
        player.held = next(iter(player.inventory), None)
        self.server.players[player.uuid] = player
        places = self.setup.places_to_stand
        place = standing_in(places[seat % len(places)])
        if isinstance(self.setup.puzzle, Area):
            # A run that began with a login inside would be tainted.
            self._join(player, standing_in(self.setup.puzzle.box.low.shifted(0, -9, 0)))
            self.server.send(events.Move(player.uuid, place))
        else:
            self._join(player, place)
        return player

    def _join(self, player: PlaytestPlayer, position: events.Point) -> None:
        groups: dict[str, str | None] = dict.fromkeys(self.setup.groups, player.team)
        self.server.send(events.Join(player.uuid, player.name, position, groups))

    def _set_fact(self, player: str, fact: str, value: int) -> None:
        if not self.can_set(fact):
            raise RefusedError("Only a stored fact can be set.")
        self._set_by_hand[player, fact] = value
        self.server.memory_game.set_fact(player, fact, value)
        self.server.settle()


def _held_by(player: PlaytestPlayer) -> Stack:
    if not player.held:
        raise RefusedError(f"{player.name} holds nothing. Pick an item first.")
    return player.held.copy()
