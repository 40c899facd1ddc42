"""What all actions have in common, and what one may do when it runs."""

from collections.abc import Iterable
from typing import Protocol

from puzzles.rules.effects import Effect, Slot
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.facts import Criterion, Modifier
from puzzles.rules.entries.fields import (
    TriggerRef,
)
from puzzles.rules.entries.sounds import Sound


class ActionContext(Protocol):
    """What an action may do for the player it was triggered for."""

    @property
    def uuid(self) -> str: ...

    def text(self, template: str, **values: object) -> str: ...

    def values_for(self, template: str) -> dict[str, str]:
        """The player's name, and each of the template's placeholders that has a value."""

    def tell(self, template: str, slot: Slot = "chat", **values: object) -> None: ...

    def reply(self, key: str, **values: object) -> None:
        """Send a snippet in chat."""

    def play(self, sound: Sound) -> None: ...

    def emit(self, effect: Effect) -> None: ...

    def speaker_name(self, speaker: str) -> str: ...

    def known_puzzles(self, ids: Iterable[str]) -> list[str]: ...


class Action(Entry):
    page_type = "sequence"
    roles = frozenset({"action"})

    criteria: tuple[Criterion, ...] = ()
    """Unless all of these hold, this action and all that follows it are skipped."""
    modifiers: tuple[Modifier, ...] = ()
    """Changes to facts, made after the action."""
    triggers: tuple[TriggerRef, ...] = ()
    """The entries that run next."""

    def perform(self, context: ActionContext) -> None:
        """The action's own work; criteria, modifiers and triggers are the caller's."""
