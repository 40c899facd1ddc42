"""The fields that every puzzle has, and the entry that names the statistics file."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple
from uuid import UUID

from puzzles.rules.entries.entry import Entry, Ranked
from puzzles.rules.entries.facts import Criterion, Fact
from puzzles.rules.entries.fields import (
    HOSTED_ONLY,
    Blocks,
    Int,
    Position,
    ProgressText,
    Seconds,
    StoredFactRef,
    Text,
    TriggerRef,
    widget,
)
from puzzles.rules.entries.sounds import Sound
from puzzles.rules.needs import Need, Needed
from puzzles.rules.problems import Path, Problem, counted, error, warning
from puzzles.rules.space import Block

Glyph = Literal["", "lever", "button", "bricks", "hole", "glass", "plate", "dial", "pedestal"]


class Piece(NamedTuple):
    """How the editor shows the positions in one of a puzzle's fields.

    With neither a colour nor a material, a piece looks like the block that the board draws there.
    """

    name: str
    glyph: Glyph = ""
    #: As #rrggbb.
    colour: str = ""
    #: The stored name of a material field, of the piece or else of the puzzle, that colours it.
    material: str = ""
    #: Whether players see it only where the board draws it, as they do a block that moves.
    drawn: bool = False


def example_position(x: int, z: int) -> dict[str, Any]:
    """A stored position on the level ground where the types' examples lie."""
    return {"world": "world", "x": x, "y": 64, "z": z}


class Puzzle(Ranked):
    page_type = "manifest"
    roles = frozenset({"puzzle", "audience"})
    hub_only = True
    #: The stored fields of a small puzzle of this type, which can be solved in an empty world.
    example: ClassVar[Mapping[str, Any]]
    #: By stored field name, the last on top. A field of positions that is left out is shown too.
    pieces: ClassVar[Mapping[str, Piece]] = {}
    #: What the board view tells a builder to do on an empty board.
    advice: ClassVar[str] = "Pick a piece in the top row, then click where it goes."
    #: The fewest positions with which the puzzle can run, for each list of pieces.
    needs: ClassVar[Mapping[str, int]] = {}
    #: By stored field name, what the real world must have at each position in that field.
    real_blocks: ClassVar[Mapping[str, Need]] = {}
    #: Whether the extension clears the progress after a mistake, whatever ``resetOnWrong`` says.
    extension_always_resets: ClassVar[bool] = False
    #: Whether the extension counts each click after the last attempt as another failure.
    extension_fails_when_locked: ClassVar[bool] = True

    puzzle_type: Annotated[str, widget("hidden")] = ""
    """A label that the extension stores. The entry's type decides what is played."""
    fact: StoredFactRef = StoredFactRef()
    """Raised by the amount when the puzzle is solved."""
    amount: Int = 1
    """The most progress that hints show, and the reward added to the fact."""
    time_limit: Seconds = 0
    """How long one try may take. 0 is no limit."""
    cooldown_on_fail: Seconds = 0
    """How long a player waits after a failure."""
    max_attempts: Int = 0
    """The mistakes that lock a session. 0 is no limit."""
    reset_on_wrong: Annotated[bool, HOSTED_ONLY] = True
    """Whether a wrong step clears the progress."""
    show_hints: bool = True
    """Whether the hint is sent after each step."""
    hint_message: ProgressText = ""
    """Sent in chat after each step. Blank sends nothing."""
    completion_message: Text = "<green>Puzzle completed!"
    """Sent in chat on the solve. Blank sends nothing."""
    on_start: TriggerRef = TriggerRef()
    """Triggered when a player reaches the board."""
    on_complete: TriggerRef = TriggerRef()
    """Triggered once on the solve."""
    on_fail: TriggerRef = TriggerRef()
    """Triggered by a mistake."""
    on_timeout: TriggerRef = TriggerRef()
    """Triggered when the time limit runs out."""
    on_lifespan_expire: TriggerRef = TriggerRef()
    """Triggered when the lifespan runs out."""
    lifespan: Seconds = 0
    """How long a session lasts, whatever the player does. 0 is no limit."""
    activation_radius: Blocks = 16
    """How near a player must be to one of the positions. 0 is anywhere in their world."""
    criteria: tuple[Criterion, ...] = ()
    """A player takes part only while all of these hold."""
    is_shared: bool = False
    """Whether the group of the fact plays one puzzle together."""
    solve_sound: Sound = Sound.named("ui.toast.challenge_complete")
    """Played on the solve."""
    solve_once: Annotated[bool, HOSTED_ONLY] = False
    """Makes a solve last for good in hosted play. Otherwise a death or a disconnect ends it."""
    meant_to_repeat: tuple[Literal["SOLVE", "START", "FAILURE", "TIMEOUT", "EXPIRY"], ...] = ()
    """What is meant to reward a player every time, so that the hub does not warn of it."""

    @property
    def reward(self) -> int:
        return max(1, self.amount)

    @property
    def steps(self) -> int:
        """The progress of a solved board, which ``amount`` should equal."""
        raise NotImplementedError

    @cached_property
    def positions(self) -> dict[Path, Position]:
        """The positions of the board's pieces; a sound's source is not one."""
        found = self.values_of(Position)
        return {path: position for path, position in found if "soundSource" not in path}

    @cached_property
    def anchors(self) -> tuple[Block, ...]:
        """The blocks from which the activation radius is measured."""
        return tuple(position.block for position in self.positions.values() if position.is_set)

    @property
    def blocks(self) -> dict[Block, Path]:
        """All that the board takes up at first, each with the field that puts it there."""
        placed = ((path, each) for path, each in self.positions.items() if each.is_set)
        return {position.block: path for path, position in placed if position.world}

    @property
    def can_fail(self) -> bool:
        """Whether anything that a player does triggers ``onFail``."""
        return True

    @cached_property
    def layout(self) -> dict[str, Any]:
        """The fields that a board's state depends on: its type's own, less the texts."""
        fields = self.model_dump(exclude=set(Puzzle.model_fields))
        return {name: value for name, value in fields.items() if not name.endswith("Message")}

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from self._placement_problems()
        if self.steps and self.reward != self.steps:
            yield warning(
                "amount",
                ("amount",),
                f"The board has {counted(self.steps, 'step')} but amount is {self.amount}, "
                "so hints will count wrongly.",
            )
        if self.extension_always_resets and not self.reset_on_wrong:
            message = "Only hosted play keeps the progress: the Puzzle extension resets it anyway."
            yield warning("reset_on_wrong", ("resetOnWrong",), message)
        fact = entries.get(self.fact)
        if self.shares_progress and not (isinstance(fact, Fact) and fact.group):
            yield warning(
                "nothing_shared", ("isShared",), "Nothing is shared until the fact has a group."
            )

    def world_needs(self) -> Iterator[Needed]:
        """What the real world must have for this puzzle. By default, what ``real_blocks`` says."""
        for path, position in self.positions.items():
            if position.is_set and (need := self.real_blocks.get(str(path[0]))):
                yield Needed(need, path, position.block)

    def extension_departures(self) -> Iterator[str]:
        """Sentences on how the extension plays this type otherwise than the hub."""
        return iter(())

    def extension_problems(self) -> Iterator[Problem]:
        """What is wrong with this puzzle on a linked server only."""
        return iter(())

    @property
    def shares_progress(self) -> bool:
        return self.is_shared

    def shared_by(self, entries: Mapping[str, Entry]) -> str | None:
        """The group entry by which it is shared, if it is."""
        fact = entries.get(self.fact) if self.shares_progress else None
        return fact.group if isinstance(fact, Fact) and fact.group in entries else None

    def _placement_problems(self) -> Iterator[Problem]:
        for name, fewest in self.needs.items():
            if len(getattr(self, name)) < fewest:
                field = type(self).model_fields[name].alias or name
                yield error("too_few", (field,), f"Add at least {fewest} for the puzzle to run.")
        taken: dict[Block, Path] = {}
        for path, position in self.positions.items():
            if not position.is_set:
                yield error("no_position", path, "No position is set.")
            elif not position.world:
                yield error("no_world", path, "The position names no world.")
            elif position.world != self.anchors[0].world:
                message = f"This is in {position.world}, the rest in {self.anchors[0].world}."
                yield error("other_world", path, message)
            elif taken.setdefault(position.block, path)[0] == path[0] and (
                taken[position.block] != path
            ):
                yield error("same_block", path, f"Block {position.block} is listed twice.")


class Artifact(Entry):
    """Names the file in which puzzle statistics are saved. One is enough."""

    blueprint = "puzzle_artifact"
    title = "Puzzle Artifact"
    page_type = "static"

    artifact_id: Annotated[str, widget("uuid")] = ""
    """The file's name. Keep it once it is set."""

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        try:
            UUID(self.artifact_id)
        except ValueError:
            if self.artifact_id != "puzzle-states":
                yield warning("artifact_id", ("artifactId",), "This should be a UUID.")
