"""Actions that change facts, or decide which triggers run and when. The engine runs these."""

from puzzles.rules.entries.actions.action import Action
from puzzles.rules.entries.fields import (
    Duration,
    GroupRef,
    Int,
    Optional,
    StoredFactRef,
)


class SimpleAction(Action):
    """Checks criteria, changes facts and triggers other entries, and nothing else."""

    blueprint = "simple_action"
    title = "Simple Action"


class DelayedAction(Action):
    """Waits, then applies its modifiers and runs its triggers."""

    blueprint = "delayed_action"
    title = "Delayed Action"

    duration: Duration = 0
    """How long to wait."""


class RandomTrigger(Action):
    """Runs some of its triggers, picked at random."""

    blueprint = "random_trigger"
    title = "Random Trigger"

    amount: Int = 1
    """How many to pick."""


class ResetFacts(Action):
    """Sets several facts back to 0."""

    blueprint = "bulk_facts_reset_action"
    title = "Reset Facts"

    facts: tuple[StoredFactRef, ...] = ()
    """The facts to reset."""


class GroupTrigger(Action):
    """Runs its triggers for every online member of a group, on every server."""

    blueprint = "group_trigger_action"
    title = "Group Trigger"

    group: GroupRef = GroupRef()
    """The kind of group."""
    force_group: Optional[str] = Optional[str]()
    """A group's id. Switched off, the player's own group."""
