"""One simulated player. Each thing that it does is a generator that yields a tick's events."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from puzzles.client.simulation.puzzle_map import Json, PuzzleMap
from puzzles.rules.boards.board import TICK
from puzzles.rules.boards.combination_lock import CombinationLock
from puzzles.rules.boards.coop_pressure import CoopPressure
from puzzles.rules.boards.item_frame import ItemFrame
from puzzles.rules.boards.lever_order import LeverOrder
from puzzles.rules.boards.memory_sequence import REPLAY_PAUSE, MemorySequence
from puzzles.rules.effects import PointJson
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.fake_client import FakeClient, follow_step
from puzzles.rules.solvers.answers import Solution, Step
from puzzles.rules.solvers.solving import solve
from puzzles.rules.space import Block
from puzzles.rules.terrain import Terrain

Ticks = Iterator[list[Json]]
#: Added to each wait, so that the hub's timer has run when it ends.
_SLACK = 300
_PATIENCE = 20_000
_MOST_SLIPS = 3


@dataclass(frozen=True)
class Habits:
    """Times are in milliseconds. Each player is somewhat quicker or slower than these."""

    stride: int = 230
    thought: int = 700
    #: The chance that a move is a wrong one, where one can be.
    slips: float = 0.08
    #: The chance that a player walks away from a puzzle halfway.
    quits: float = 0.06


@dataclass
class SharedWorld:
    """What the players of one server have to share."""

    #: With the item frames as they now hang.
    terrain: Terrain
    #: The puzzles whose frames somebody is turning.
    busy: set[str] = field(default_factory=set)
    #: For each cooperative puzzle, the plates that are spoken for, and whether each is reached.
    plates: dict[str, dict[int, bool]] = field(default_factory=lambda: defaultdict(dict))


class SimulatedPlayer:
    def __init__(
        self, name: str, puzzle_map: PuzzleMap, world: SharedWorld, habits: Habits, random: Random
    ) -> None:
        self.name, self.uuid = name, str(uuid5(NAMESPACE_URL, f"puzzlehub:simulated:{name}"))
        self.puzzle_map, self.world, self.habits, self.random = puzzle_map, world, habits, random
        self.client = FakeClient(self.uuid, endless_items=True)
        self._slowness = Random(name).uniform(0.6, 1.6)  # noqa: S311
        #: None makes the next walk a single step.
        self._feet: Block | None = None

    def visit(self, groups: Mapping[str, str], first: Puzzle | None = None) -> Ticks:
        """Join, try every puzzle and leave. With ``first``, begin at that one and finish it."""
        left = self.random.sample(self.puzzle_map.puzzles, len(self.puzzle_map.puzzles))
        self._feet = None if first else self.puzzle_map.spawn
        position = _standing_in(self.puzzle_map.spawn)
        yield [self._event("join", name=self.name, position=position, groups=dict(groups))]
        if self.puzzle_map.chains and self.random.random() < 0.5:
            chain = self.random.choice(self.puzzle_map.chains)
            turns = {key: turn for turn, key in enumerate(map(str, chain.puzzle_entry_ids))}
            left.sort(key=lambda puzzle: turns.get(puzzle.id, len(turns)))
            yield [self._event("command", line=f"puzzle chain {chain.id}")]
        while left:
            puzzle = first or next(filter(self._needs_a_hand, left), left[0])
            left.remove(puzzle)
            yield from self._play(puzzle, may_quit=first is None)
            first = None
            yield from self._pause(self.habits.thought)
        yield [self._event("quit")]

    def _needs_a_hand(self, puzzle: Puzzle) -> bool:
        return 0 < len(self.world.plates[puzzle.id]) < self.puzzle_map.solutions[puzzle.id].players

    def _play(self, puzzle: Puzzle, *, may_quit: bool) -> Ticks:
        steps = self.puzzle_map.solutions[puzzle.id].steps
        if isinstance(puzzle, CoopPressure):
            yield from self._hold_a_plate(puzzle, steps)
        elif isinstance(puzzle, ItemFrame):
            yield from self._turn_frames(puzzle)
        else:
            if self.random.random() < self.habits.quits and may_quit:
                steps = steps[: max(1, len(steps) // 2)]
            for slips_left in range(_MOST_SLIPS, -1, -1):
                if (yield from self._follow(puzzle, steps, may_slip=slips_left > 0)):
                    break
                yield from _wait(max(0, puzzle.cooldown_on_fail) * 1000 + REPLAY_PAUSE)

    def _follow(
        self, puzzle: Puzzle, steps: Sequence[Step], *, may_slip: bool = False
    ) -> Generator[list[Json], None, bool]:
        """Returns False after a wrong move, when the steps must be begun again."""
        for step in steps:
            if step["type"] == "walk":
                yield from self._walk(step["position"])
            elif step["type"] == "wait":
                yield from _wait(step["milliseconds"])
            else:
                for event in follow_step(step, [self.client]):
                    yield from self._pause(self.habits.thought)
                    slipping = may_slip and self.random.random() < self.habits.slips
                    if slipping and (wrong := self._spoiled(puzzle, event)):
                        yield [wrong]
                        return False
                    yield [event]
        return True

    def _spoiled(self, puzzle: Puzzle, event: Json) -> Json | None:
        if event["type"] == "place":
            return event | {"held": {"material": "DIRT"}}
        others = [block.json() for block in puzzle.anchors if block.json() != event["block"]]
        if others and isinstance(puzzle, LeverOrder | CombinationLock | MemorySequence):
            return event | {"block": self.random.choice(others)}
        return None

    def _turn_frames(self, puzzle: ItemFrame) -> Ticks:
        """The frames are real, so each player takes them as the last one left them."""
        answer = None if puzzle.id in self.world.busy else solve(puzzle, self.world.terrain)
        if isinstance(answer, Solution):
            self.world.busy.add(puzzle.id)
            yield from self._follow(puzzle, answer.steps)
            yield from _wait(0)
            self.world.busy.remove(puzzle.id)

    def _hold_a_plate(self, puzzle: CoopPressure, steps: Sequence[Step]) -> Ticks:
        places = [step["position"] for step in steps if step["type"] == "walk"]
        plates = self.world.plates[puzzle.id]
        own = next((plate for plate in range(len(places)) if plate not in plates), None)
        if own is None:
            return
        plates[own] = False
        yield from self._walk(places[own])
        plates[own] = True
        for _ in range(_PATIENCE // TICK):
            if sum(plates.values()) == len(places):
                yield from _wait(round(puzzle.hold_duration * 1000))
                break
            yield []
        del plates[own]

    def _walk(self, position: PointJson) -> Ticks:
        goal = Block.containing(position["world"], position["x"], position["y"], position["z"])
        for place in (*map(_standing_in, self.puzzle_map.way(self._feet or goal, goal)), position):
            yield [self._event("move", position=place)]
            yield from _idle(self.habits.stride - TICK)
        self._feet = goal

    def _pause(self, usual: int) -> Ticks:
        return _idle(round(usual * self._slowness * self.random.lognormvariate(0, 0.4)))

    def _event(self, kind: str, **fields: Any) -> Json:
        return {"type": kind, "player": self.uuid, **fields}


def _standing_in(cell: Block) -> PointJson:
    return {"world": cell.world, "x": cell.x + 0.5, "y": cell.y, "z": cell.z + 0.5}


def _wait(milliseconds: int) -> Ticks:
    return _idle(milliseconds + _SLACK)


def _idle(milliseconds: int) -> Ticks:
    return ([] for _ in range(round(milliseconds / TICK)))
