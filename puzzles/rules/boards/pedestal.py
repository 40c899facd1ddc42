"""Pedestal: offer an item."""

from collections.abc import Collection, Iterator
from math import dist

from puzzles.rules.boards.board import Board, BoardContext, Reaction, Verdict, one_of
from puzzles.rules.entries.fields import Blocks, Position, ProgressText
from puzzles.rules.entries.items import Item, MatchedItem, Stack
from puzzles.rules.entries.puzzle import Piece, Puzzle, example_position
from puzzles.rules.events import Click, Drop, Input, Pickup
from puzzles.rules.needs import MISPLACED, Need, is_filled
from puzzles.rules.solvers.answers import Answer
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import Block
from puzzles.rules.terrain import Terrain

_LEAST_RADIUS = 0.25
_OFFERED = Reaction(True, Verdict.SOLVED)


class Pedestal(Puzzle):
    """Offer an item: click the pedestal with it, or drop it or pick it up nearby."""

    blueprint = "puzzle_pedestal"
    title = "Pedestal Offering"
    mark = "M12 2l3 4-3 4-3-4zM6 13h12M9 13v8M15 13v8M5 21h14"
    hub_only = False
    extension_fails_when_locked = False
    pieces = {"targetPosition": Piece("Pedestal", "pedestal", colour="#b79be0")}
    advice = "Click where the pedestal stands. Choose its item in the form."
    real_blocks = {
        "targetPosition": Need(
            "There is no block at {at} to be the pedestal.", is_filled, "block", code=MISPLACED
        )
    }
    example = {
        "targetPosition": example_position(1, 1),
        "requiredItem": {
            "case": "custom_item",
            "value": {"components": [{"case": "material", "value": {"material": "DIAMOND"}}]},
        },
    }

    puzzle_type: str = "PEDESTAL_OFFERING"
    hint_message: ProgressText = "<yellow>Place the correct item on the pedestal!"
    reset_on_wrong: bool = False
    """Has no effect here: a wrong item does nothing."""
    target_position: Position = Position()
    """The pedestal's block."""
    required_item: MatchedItem = Item()
    """What to offer; its count is ignored. An item with no parts is anything, even a bare hand."""
    consume_item: bool = False
    """Whether a click takes one from the hand."""
    pickup_radius: Blocks = 1.5
    """How near the pedestal's centre a dropped or picked up item must be."""
    consume_dropped_item: bool = True
    """Whether a dropped or picked up stack is taken, all of it."""

    @property
    def steps(self) -> int:
        return 1

    @property
    def can_fail(self) -> bool:
        return False

    def extension_departures(self) -> Iterator[str]:
        yield "A dropped item may count for another player who is near."


class PedestalBoard(Board[Pedestal, bool]):
    """The state is whether the offering is made."""

    entry_type = Pedestal
    state_type = bool

    def start(self, context: BoardContext) -> bool:
        return False

    def progress(self, state: bool) -> int:
        return int(state)

    def clickable(self, state: bool) -> Collection[Block]:
        return (self.puzzle.target_position.block,)

    def wants(self, state: bool, event: Input) -> bool:
        puzzle, block = self.puzzle, self.puzzle.target_position.block
        if isinstance(event, Click):
            aimed = event.button == "right" and event.block == block
            return aimed and puzzle.required_item.matches(event.held)
        if not isinstance(event, Drop | Pickup) or event.position.world != block.world:
            return False
        spot = event.position.x, event.position.y, event.position.z
        # As in the extension, drops are sought in a cube and pickups in a sphere.
        if isinstance(event, Drop):
            distance = max(abs(a - b) for a, b in zip(spot, block.centre, strict=True))
        else:
            distance = dist(spot, block.centre)
        near = distance <= max(puzzle.pickup_radius, _LEAST_RADIUS)
        return near and puzzle.required_item.matches(event.item)

    def on_input(self, state: bool, event: Input, context: BoardContext) -> Reaction[bool] | None:
        puzzle = self.puzzle
        match event:
            case Click(held=held) if puzzle.consume_item and held and held["material"] != "AIR":
                context.take(one_of(held), 0)
                return None
            case Drop() if puzzle.consume_dropped_item:
                context.take(event.item, 0, event.entity)
                return None
            case Pickup() if puzzle.consume_dropped_item:
                context.take(event.item, event.item.get("amount", 1), inventory=True)
                return None
        return _OFFERED

    def on_taken(
        self, state: bool, token: int, item: Stack, context: BoardContext
    ) -> Reaction[bool] | None:
        """A pickup's token is its amount. A bridge may have taken only one of that."""
        if not self.puzzle.required_item.matches(item):
            return None
        if (rest := token - item.get("amount", 1)) > 0:
            context.emit(
                {"type": "remove_item", "player": context.uuid, "item": {**item, "amount": rest}}
            )
        return _OFFERED

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        writer, item = SolutionWriter(self.puzzle, terrain), self.puzzle.required_item
        block = self.puzzle.target_position.block
        side = writer.approach(block)
        if not item.matches(None):
            material = "STICK" if item.stack["material"] == "AIR" else item.stack["material"]
            writer.give({**item.stack, "material": material, "amount": 1})
        writer.click(block, side)
        return writer.solution()
