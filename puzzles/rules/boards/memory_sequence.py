"""Memory Sequence: watch buttons light up, then click them in the same order."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from puzzles.rules.boards.board import TICK, Board, BoardContext, Look, Reaction, Verdict
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import Fields, Int, Material, Position, ProgressText, Text, Ticks
from puzzles.rules.entries.puzzle import Piece, Puzzle, example_position
from puzzles.rules.entries.sounds import Sound
from puzzles.rules.events import Click, Input
from puzzles.rules.problems import Problem, error, warning
from puzzles.rules.solvers.answers import Answer, Undecided
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import Block
from puzzles.rules.terrain import Terrain

LONGEST = 1000
#: From the end of a cooldown to the replay.
REPLAY_PAUSE = 10 * TICK
_WAITING = -1


class Button(Fields):
    position: Position = Position()
    """Where the button is drawn."""
    material: Material = "STONE_BUTTON"
    """What it is drawn as while it is not lit."""
    click_sound: Sound = Sound.named("block.note_block.harp")
    """Played when it lights up, and when it is rightly clicked."""


class MemorySequence(Puzzle):
    """Watch buttons light up, then click them in the same order."""

    blueprint = "puzzle_memory"
    title = "Memory Sequence"
    mark = "M4 4h6v6H4zM4 14h6v6H4zM14 14h6v6h-6zM17 3v8M13 7h8"
    hub_only = False
    needs = {"buttons": 2}
    extension_always_resets = True
    pieces = {"buttons": Piece("Button", "button", material="material")}
    advice = "Place at least two buttons. The order in which they light up is random."
    example = {"buttons": [{"position": example_position(x, 1)} for x in (1, 3, 5)], "amount": 4}

    puzzle_type: str = "MEMORY_SEQUENCE"
    hint_message: ProgressText = "<yellow>Repeat the sequence! {progress}/{total}"
    buttons: tuple[Button, ...] = ()
    """At least two."""
    sequence_length: Int = 4
    """How many light up. The order is random for each session, and a button may repeat."""
    highlight_duration: Ticks = 20
    """How long each stays lit."""
    step_gap: Ticks = 10
    """The pause after each."""
    input_delay: Ticks = 20
    """A further pause before clicks count."""
    highlight_material: Material = "GLOWSTONE"
    """What a lit button is drawn as."""
    memorize_message: Text = "<gold>Memorize the sequence…"
    """Shown on the action bar when the playback starts."""
    your_turn_message: ProgressText = "<green>Your turn! <white>{progress}/{total}"
    """Shown on the action bar when clicks start to count."""
    step_correct_message: ProgressText = "<green>Well done! <white>{progress}/{total}"
    """Shown on the action bar after a right button."""

    @property
    def steps(self) -> int:
        return min(max(1, self.sequence_length), LONGEST)

    @property
    def lit_ms(self) -> int:
        return max(1, self.highlight_duration) * TICK

    @property
    def gap_ms(self) -> int:
        return max(0, self.step_gap) * TICK

    @property
    def delay_ms(self) -> int:
        return max(0, self.input_delay) * TICK

    @property
    def playback_ms(self) -> int:
        """From the start of a playback until clicks count."""
        return TICK + self.steps * (self.lit_ms + self.gap_ms) + self.delay_ms

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        if self.sequence_length > LONGEST:
            yield error("too_long", ("sequenceLength",), f"The most is {LONGEST}.")
        for index, button in enumerate(self.buttons):
            if button.material == self.highlight_material:
                message = "This is the highlight's material too, so nobody sees it light up."
                yield warning("unseen_highlight", ("buttons", index, "material"), message)
        if not self.gap_ms and self.steps > 1:
            message = "With no gap, a button that comes twice running seems to light up once."
            yield warning("no_gap", ("stepGap",), message)


@dataclass(frozen=True, slots=True)
class Memory:
    sequence: tuple[int, ...]
    entered: int = 0
    #: Where the playback is: 0 is its start, 2i + 1 element i lit, 2i + 2 the gap after that.
    beat: int = 0
    listening: bool = False
    #: Rises with each failure, by which a group's other members know to watch again.
    replays: int = 0


class MemoryBoard(Board[MemorySequence, Memory]):
    entry_type = MemorySequence
    state_type = Memory

    @cached_property
    def buttons(self) -> tuple[Block, ...]:
        return tuple(button.position.block for button in self.puzzle.buttons)

    @cached_property
    def _unlit(self) -> dict[Block, Look]:
        return {each.position.block: Look(each.material) for each in self.puzzle.buttons}

    def start(self, context: BoardContext) -> Memory:
        count = len(self.buttons)
        if count < self.puzzle.needs["buttons"]:
            return Memory((), beat=_WAITING)
        sequence = tuple(context.random.randrange(count) for _ in range(self.puzzle.steps))
        return self._announce(Memory(sequence), context)

    def restart(self, state: Memory, context: BoardContext) -> Memory:
        fresh = Memory(state.sequence, replays=state.replays + 1)
        return self._replay(fresh, context, context.cooldown_left)

    def progress(self, state: Memory) -> int:
        return state.entered

    def draw(self, state: Memory) -> Mapping[Block, Look]:
        if state.beat <= 0 or state.beat % 2 == 0:
            return self._unlit
        lit = self.buttons[state.sequence[state.beat // 2]]
        return self._unlit | {lit: Look(self.puzzle.highlight_material)}

    def clickable(self, state: Memory) -> Collection[Block]:
        return self.buttons

    def wants(self, state: Memory, event: Input) -> bool:
        return isinstance(event, Click) and event.block in self._unlit

    def on_input(
        self, state: Memory, event: Input, context: BoardContext
    ) -> Reaction[Memory] | None:
        if not (state.listening and isinstance(event, Click)):
            return None
        puzzle, expected = self.puzzle, state.sequence[state.entered]
        if event.block != self.buttons[expected]:
            # One who keeps their progress may go on without waiting for the replay.
            kept = Memory(state.sequence) if puzzle.reset_on_wrong else state
            cooldown = max(0, puzzle.cooldown_on_fail) * 1000
            state = self._replay(replace(kept, replays=state.replays + 1), context, cooldown)
            return Reaction(state, Verdict.MISTAKE)
        context.wake_in(None)
        context.play(puzzle.buttons[expected].click_sound)
        state = replace(state, entered=state.entered + 1, beat=_WAITING)
        if state.entered == len(state.sequence):
            return Reaction(state, Verdict.SOLVED)
        context.say(puzzle.step_correct_message, progress=state.entered, total=len(state.sequence))
        return Reaction(state, Verdict.STEP)

    def on_wake(self, state: Memory, context: BoardContext) -> Reaction[Memory] | None:
        puzzle, beat, length = self.puzzle, state.beat + 1, len(state.sequence)
        if not length:
            return None
        if beat == 0:
            return Reaction(self._announce(state, context))
        if beat > 2 * length:
            context.say(puzzle.your_turn_message, progress=state.entered, total=length)
            return Reaction(replace(state, beat=_WAITING, listening=True))
        if beat % 2:
            context.play(puzzle.buttons[state.sequence[beat // 2]].click_sound)
            context.wake_in(puzzle.lit_ms)
        else:
            context.wake_in(puzzle.gap_ms + (puzzle.delay_ms if beat == 2 * length else 0))
        return Reaction(replace(state, beat=beat))

    def adopt(self, own: Memory, shared: Memory, context: BoardContext) -> Memory:
        """Each member has a playback of their own, and sees a new one if theirs is out of date."""
        state = replace(shared, beat=own.beat, listening=own.listening)
        if own.beat == 0 or (own.sequence, own.replays) == (shared.sequence, shared.replays):
            return state
        listening = own.listening and shared.listening and own.sequence == shared.sequence
        return self._replay(replace(state, listening=listening), context, context.cooldown_left)

    def _announce(self, state: Memory, context: BoardContext) -> Memory:
        context.say(self.puzzle.memorize_message)
        context.wake_in(TICK)
        return replace(state, beat=0)

    def _replay(self, state: Memory, context: BoardContext, cooldown: int) -> Memory:
        context.wake_in(cooldown + REPLAY_PAUSE)
        return replace(state, beat=_WAITING)

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        puzzle, writer = self.puzzle, SolutionWriter(self.puzzle, terrain)
        if any(button.material == puzzle.highlight_material for button in puzzle.buttons):
            return Undecided("A button looks the same when it is lit, so players must guess.")
        writer.approach(puzzle.anchors[len(puzzle.anchors) // 2])
        writer.wait(puzzle.playback_ms)
        count = puzzle.steps
        writer.act({"type": "repeat", "material": puzzle.highlight_material, "count": count}, count)
        return writer.too_slow(puzzle.playback_ms, "the playback") or writer.solution()
