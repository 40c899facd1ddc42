"""Lights Out: a whole puzzle type in one module. See docs/developers/adding-a-puzzle-type.md."""
# ruff: noqa: RUF012

from functools import cached_property
from itertools import combinations

from puzzles.rules.boards.board import Board, Look, Reaction, Verdict
from puzzles.rules.entries.fields import Fields, Material, Position
from puzzles.rules.entries.puzzle import Puzzle, example_position
from puzzles.rules.events import Click
from puzzles.rules.problems import error
from puzzles.rules.solvers.answers import Budget, ExhaustedError, NoSolution, Undecided
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import STEPS

MOST_POSITIONS = 20_000


class Lamp(Fields):
    position: Position = Position()
    """Where the lamp is drawn."""
    lit: bool = True
    """Whether it starts lit."""


class LightsOut(Puzzle):
    """Put every lamp out. A click switches a lamp and those that touch it."""

    blueprint = "puzzle_lights_out"
    title = "Lights Out"
    needs = {"lamps": 1}
    example = {
        "lamps": [
            {"position": example_position(x, z), "lit": (x, z) in {(1, 1), (2, 2), (3, 3)}}
            for z in (1, 2, 3)
            for x in (1, 2, 3)
        ]
    }

    lamps: tuple[Lamp, ...] = ()
    """Lamps that touch switch each other."""
    lit_material: Material = "GLOWSTONE"
    """What a lit lamp is drawn as."""
    dark_material: Material = "DEEPSLATE"
    """What a lamp that is out is drawn as."""

    @property
    def steps(self):
        return 1

    def problems(self, entries):
        yield from super().problems(entries)
        if self.lamps and not any(lamp.lit for lamp in self.lamps):
            yield error("all_out", ("lamps",), "At least one lamp must start lit.")


class LightsOutBoard(Board[LightsOut, tuple[bool, ...]]):
    """The state says whether each lamp is lit."""

    entry_type = LightsOut
    state_type = tuple[bool, ...]
    searches = True

    @cached_property
    def lamps(self):
        return tuple(lamp.position.block for lamp in self.puzzle.lamps)

    @cached_property
    def first_state(self):
        return tuple(lamp.lit for lamp in self.puzzle.lamps)

    def switched(self, state, clicked):
        touching = {clicked, *map(clicked.beside, STEPS)}
        return tuple(lit != (lamp in touching) for lamp, lit in zip(self.lamps, state, strict=True))

    def start(self, context):
        return self.first_state

    def progress(self, state):
        return int(not any(state))

    def draw(self, state):
        looks = {True: Look(self.puzzle.lit_material), False: Look(self.puzzle.dark_material)}
        return {lamp: looks[lit] for lamp, lit in zip(self.lamps, state, strict=True)}

    def clickable(self, state):
        return self.lamps

    def wants(self, state, event):
        return isinstance(event, Click) and event.block in self.lamps

    def on_input(self, state, event, context):
        state = self.switched(state, event.block)
        return Reaction(state, Verdict.NONE if any(state) else Verdict.SOLVED)

    def solve(self, terrain, effort):
        try:
            clicks = self.fewest_clicks(Budget(MOST_POSITIONS * effort))
        except ExhaustedError:
            return Undecided("There are too many lamps to try every choice.")
        if clicks is None:
            return NoSolution("No clicks put every lamp out.", ("lamps",))
        writer = SolutionWriter(self.puzzle, terrain)
        writer.click_each(clicks)
        return writer.solution()

    def fewest_clicks(self, budget):
        """The order of clicks does not matter, and a second click undoes the first."""
        for count in range(1, len(self.lamps) + 1):
            for clicks in combinations(self.lamps, count):
                budget.spend()
                state = self.first_state
                for lamp in clicks:
                    state = self.switched(state, lamp)
                if not any(state):
                    return clicks
        return None
