"""Item Frame: fill real item frames and turn them to the right angles."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import Annotated

from puzzles.rules.boards.board import Board, BoardContext, Reaction, Verdict, one_of
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import (
    Fields,
    Int,
    Material,
    Position,
    ProgressText,
    Text,
    widget,
)
from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.puzzle import Puzzle, example_position
from puzzles.rules.entries.sounds import CHIME, Sound
from puzzles.rules.events import Click, Input
from puzzles.rules.needs import Need, has_frame
from puzzles.rules.problems import Problem, warning
from puzzles.rules.solvers.answers import Answer, Undecided
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Frame, Terrain

ANGLES = 8
#: The frames that this session has turned to their angles.
Marked = tuple[int, ...]


class FrameTarget(Fields):
    position: Position = Position()
    """The block in which a real item frame hangs."""
    correct_rotation: Int = 0
    """The right angle, in steps of 45 degrees from 0 to 7."""
    required_item: Material = "AIR"
    """What the frame must hold. AIR is anything."""

    @property
    def angle(self) -> int:
        return min(max(self.correct_rotation, 0), ANGLES - 1)


class ItemFrame(Puzzle):
    """Put items into frames, and turn each to its angle."""

    blueprint = "puzzle_item_frame"
    title = "Item Frame"
    mark = "M3 3h18v18H3zM8 16l8-8M11 8h5v5"
    hub_only = False
    needs = {"frame_targets": 1}
    real_blocks = {"frameTargets": Need("No item frame hangs at {at}.", has_frame, "frame")}
    example = {
        "frameTargets": [
            {"position": example_position(x, 1), "correctRotation": angle, "requiredItem": "ARROW"}
            for x, angle in ((1, 1), (3, 5))
        ],
        "amount": 2,
    }

    puzzle_type: str = "ITEM_FRAME"
    hint_message: ProgressText = (
        "<yellow>Rotate the item frames to the correct angles! {progress}/{total}"
    )
    reset_on_wrong: bool = False
    """Whether clicking a frame that holds the wrong item clears the progress."""
    frame_targets: tuple[FrameTarget, ...] = ()
    """Frames that already hang in the world. Everyone sees them turn."""
    check_item: bool = True
    """Whether the frames must hold their required items."""
    rotate_sound: Sound = Sound.named("entity.item_frame.rotate_item")
    """Played when a frame turns."""
    correct_sound: Sound = CHIME
    """Played when a frame reaches its angle."""
    missing_frame_message: Annotated[str, widget("text", placeholders=["x", "y", "z"])] = (
        "<red>No item frame at <white>{x} {y} {z}"
    )
    """Shown on the action bar when no frame hangs at a position."""
    wrong_item_message: Text = "<red>That is not the right item in the frame."
    """Shown on the action bar when a frame holds another item."""
    inserting_message: Text = "<gray>Inserting the item…"
    """Shown on the action bar while the item is taken from the hand."""
    missing_item_message: Text = "<yellow>First place the requested item in the frame."
    """Shown on the action bar when an empty frame is clicked without its item."""
    item_placed_message: Text = "<green>Item placed — rotate the frame."
    """Shown on the action bar once the item is in the frame."""
    rotation_message: Annotated[str, widget("text", placeholders=["current", "total"])] = (
        "<gray>Rotation {current}/{total}"
    )
    """Shown on the action bar after each turn, counting from 1."""

    @property
    def steps(self) -> int:
        return len(self.frame_targets)

    @property
    def can_fail(self) -> bool:
        return any(map(self.item_for, self.frame_targets))

    def item_for(self, target: FrameTarget) -> str | None:
        """The item that a frame must hold, if that matters."""
        return target.required_item if self.check_item and target.required_item != "AIR" else None

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        for index, target in enumerate(self.frame_targets):
            if target.angle != target.correct_rotation:
                message = f"Angles run from 0 to {ANGLES - 1}, so this counts as {target.angle}."
                yield warning("no_such_angle", ("frameTargets", index, "correctRotation"), message)

    def extension_departures(self) -> Iterator[str]:
        yield "Hints do not count the correct frames: they always say 0."


class FrameBoard(Board[ItemFrame, Marked]):
    entry_type = ItemFrame
    state_type = Marked
    assumption = "No game server has reported these frames, so they were taken to hang there empty."

    @cached_property
    def frames(self) -> tuple[Block, ...]:
        return tuple(target.position.block for target in self.puzzle.frame_targets)

    def start(self, context: BoardContext) -> Marked:
        return ()

    def progress(self, state: Marked) -> int:
        return len(state)

    def clickable(self, state: Marked) -> Collection[Block]:
        return self.frames

    def watched(self) -> list[Box]:
        return [Box(block, block) for block in self.frames]

    def wants(self, state: Marked, event: Input) -> bool:
        return isinstance(event, Click) and event.button == "right" and event.block in self.frames

    def on_input(
        self, state: Marked, event: Input, context: BoardContext
    ) -> Reaction[Marked] | None:
        if not isinstance(event, Click):
            return None
        puzzle, block, index = self.puzzle, event.block, self.frames.index(event.block)
        frame, wanted = context.terrain.frame(block), puzzle.item_for(puzzle.frame_targets[index])
        if frame is None:
            context.say(puzzle.missing_frame_message, x=block.x, y=block.y, z=block.z)
            context.warn(f"Puzzle {puzzle.id} has no item frame at {block} in {block.world}.")
        elif wanted in (None, frame.item):
            return self._rotate(state, index, frame, context)
        elif frame.item:
            context.say(puzzle.wrong_item_message)
            return Reaction(() if puzzle.reset_on_wrong else state, Verdict.MISTAKE)
        elif event.held and event.held["material"] == wanted:
            context.say(puzzle.inserting_message)
            context.take(one_of(event.held), index)
        else:
            context.say(puzzle.missing_item_message)
        return None

    def on_taken(
        self, state: Marked, token: int, item: Stack, context: BoardContext
    ) -> Reaction[Marked] | None:
        if token >= len(self.frames):
            return None
        block, wanted = self.frames[token], self.puzzle.item_for(self.puzzle.frame_targets[token])
        frame = context.terrain.frame(block)
        if frame is None or frame.item or item["material"] != wanted:
            return None
        context.terrain.set_frame(block, Frame(wanted, frame.rotation))
        context.emit(
            {"type": "set_frame", "block": block.json(), "rotation": frame.rotation, "item": item}
        )
        context.say(self.puzzle.item_placed_message)
        return Reaction(state)

    def _rotate(
        self, state: Marked, index: int, frame: Frame, context: BoardContext
    ) -> Reaction[Marked]:
        puzzle, block, rotation = self.puzzle, self.frames[index], (frame.rotation + 1) % ANGLES
        context.terrain.set_frame(block, Frame(frame.item, rotation))
        context.emit({"type": "set_frame", "block": block.json(), "rotation": rotation})
        context.play(puzzle.rotate_sound)
        context.say(puzzle.rotation_message, current=rotation + 1, total=ANGLES)
        state = tuple(marked for marked in state if marked != index)
        if rotation == puzzle.frame_targets[index].angle:
            context.play(puzzle.correct_sound)
            state += (index,)
        return Reaction(state, Verdict.SOLVED if len(state) == puzzle.steps else Verdict.NONE)

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        writer = SolutionWriter(self.puzzle, terrain)
        for index, target in enumerate(self.puzzle.frame_targets):
            block, wanted = target.position.block, self.puzzle.item_for(target)
            frame = terrain.frame(block) if terrain.is_known(Box(block, block)) else Frame()
            # Either is mended in the world at any time, so neither should hold up a publish.
            path = "frameTargets", index, "position"
            if frame is None:
                return Undecided(f"No item frame was reported at {block}: hang one there.", path)
            if wanted and frame.item not in (None, wanted):
                return Undecided(f"The frame at {block} holds {frame.item}: take that out.", path)
            side = writer.approach(block)
            if wanted and not frame.item:
                writer.give({"material": wanted, "amount": 1})
                writer.click(block, side)
            for _ in range((target.angle - frame.rotation) % ANGLES or ANGLES):
                writer.click(block, side)
        return writer.solution()

    def assume_unreported(self, terrain: Terrain, is_known: Callable[[Block], bool]) -> None:
        for block in self.frames:
            if not (is_known(block) or terrain.frame(block)):
                terrain.set_frame(block, Frame())
