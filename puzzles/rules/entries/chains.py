"""The entries that list puzzles: chains and the menu."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from puzzles.rules.entries.actions.action import Action, ActionContext
from puzzles.rules.entries.entry import Entry, Ranked
from puzzles.rules.entries.facts import Criterion, Modifier
from puzzles.rules.entries.fields import PuzzleRef, Text, TriggerRef, widget
from puzzles.rules.problems import Problem, error
from puzzles.rules.texts.placeholders import clickable


class Chain(Ranked):
    """Leads a player through several puzzles in order."""

    blueprint = "puzzle_chain"
    title = "Puzzle Chain"
    mark = "M2 16h5v5H2zM17 3h5v5h-5zM7 18.5h5v-13h5"
    for_players = "Solve its puzzles one after another."
    page_type = "sequence"
    roles = frozenset({"action"})

    puzzle_entry_ids: tuple[PuzzleRef, ...] = ()
    """The puzzles, in order. Those already solved are skipped."""
    on_chain_complete: TriggerRef = TriggerRef()
    """Triggered when the last puzzle is solved."""
    on_chain_fail: TriggerRef = TriggerRef()
    """Triggered by a failure, a timeout or an expiry on the current puzzle."""
    reset_on_fail: bool = True
    """Whether a failure ends the chain, so that it must be started again."""
    meant_to_repeat: tuple[Literal["SOLVE", "FAILURE"], ...] = ()
    """What is meant to reward a player every time, so that the hub does not warn of it."""
    criteria: Annotated[tuple[Criterion, ...], widget("hidden")] = ()
    """Stored by the extension, and not used."""
    modifiers: Annotated[tuple[Modifier, ...], widget("hidden")] = ()
    """Stored by the extension, and not used."""

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        if not self.puzzle_entry_ids:
            yield error("too_few", ("puzzleEntryIds",), "Add at least 1 for the chain to run.")
        for index, puzzle in enumerate(self.puzzle_entry_ids):
            if puzzle not in entries or "puzzle" not in entries[puzzle].roles:
                message = "The chain cannot start, since this is not a puzzle that runs."
                yield error("broken_chain", ("puzzleEntryIds", index), message)


class Menu(Action):
    """Lists puzzles in chat, each with a link that starts it."""

    blueprint = "puzzle_menu"
    title = "Puzzle Menu"

    puzzle_entry_ids: tuple[PuzzleRef, ...] = ()
    """The puzzles to list."""
    title_text: Text = "<gold><bold>Puzzles</bold> <gray>-"
    """The first line. Blank sends nothing."""
    puzzle_line_text: Annotated[str, widget("text", placeholders=["puzzle"])] = (
        "<green>{puzzle} <gray>- <aqua>click to start"
    )
    """One line for each puzzle."""
    footer_text: Text = "<gray>Use <white>/typewriter puzzle stop<gray> to stop all active puzzles."
    """The last line. Blank sends nothing."""
    meant_to_repeat: tuple[Literal["START"], ...] = ()
    """Whether every opening is meant to be rewarded, so that the hub does not warn of it."""

    def perform(self, context: ActionContext) -> None:
        context.tell(self.title_text)
        for puzzle in context.known_puzzles(self.puzzle_entry_ids):
            if line := context.text(self.puzzle_line_text, puzzle=puzzle).strip():
                context.tell("{line}", line=clickable(line, f"/typewriter puzzle start {puzzle}"))
        context.tell(self.footer_text)
