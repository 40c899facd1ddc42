"""All that one event sets off, and the limits past which that counts as a loop."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from puzzles.rules.notices import FactChanged, GroupTriggered, Notice
from puzzles.rules.origin import Origin

#: Triggers for one player, and for all.
MOST_STEPS_EACH = 1000
MOST_STEPS = 50_000
#: Sessions of one player on one puzzle.
MOST_STARTS = 3
#: Passes from one game server to another.
MOST_HOPS = 3


@dataclass(slots=True)
class Tally:
    """The members of one group who count toward a Solved or an Active fact."""

    counted: set[str]
    #: Those who may have changed since.
    unsure: set[str] = field(default_factory=set)


@dataclass(slots=True)
class Cascade:
    #: How many game servers have passed it on to this one.
    hops: int = 0
    steps_in_all: int = 0
    steps: dict[str, int] = field(default_factory=dict)
    starts: dict[tuple[str, str], int] = field(default_factory=dict)
    #: The players who were caught in a loop. Nothing more is triggered for them.
    looping: set[str] = field(default_factory=set)
    #: The players whose audiences are waiting to be checked.
    unchecked: set[str] = field(default_factory=set)
    #: The delays that it began.
    delays: list[str] = field(default_factory=list)
    #: Each by entry and group. Dictionaries stand in for ordered sets.
    stale_facts: dict[tuple[str, str], None] = field(default_factory=dict)
    written_facts: dict[tuple[str, str], None] = field(default_factory=dict)
    group_triggers: list[tuple[str, str, Origin]] = field(default_factory=list)
    #: By fact and group. Each member reads such a fact, so counting afresh would be quadratic.
    tallies: dict[tuple[str, str], Tally] = field(default_factory=dict)

    @property
    def begun(self) -> bool:
        return bool(
            self.steps_in_all
            or self.starts
            or self.stale_facts
            or self.written_facts
            or self.tallies
        )

    def allow_step(self, player: str) -> bool:
        self.steps[player] = self.steps.get(player, 0) + 1
        self.steps_in_all += 1
        if (
            self.steps[player] > MOST_STEPS_EACH
            or self.steps_in_all > MOST_STEPS
            or self.hops > MOST_HOPS
        ):
            self.looping.add(player)
        return player not in self.looping

    def allow_start(self, player: str, puzzle: str) -> bool:
        self.starts[player, puzzle] = self.starts.get((player, puzzle), 0) + 1
        if self.starts[player, puzzle] > MOST_STARTS:
            self.looping.add(player)
            return False
        return True

    def notices(self) -> Iterator[Notice]:
        """What the other game servers must hear. A loop runs once on each, and stops there."""
        hops = max(self.hops + 1, MOST_HOPS if self.looping else 0)
        for fact, group in self.written_facts:
            yield FactChanged(fact, group, hops)
        if hops <= MOST_HOPS:
            triggers = self.group_triggers
            for entry, group, origin in triggers if hops == 1 else dict.fromkeys(triggers):
                yield GroupTriggered(entry, group, hops, origin)
