"""What all game servers share. Live play keeps it in the database; a playtest, in memory."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from puzzles.rules.effects import Effect
from puzzles.rules.entries.facts import Written
from puzzles.rules.notices import Notice
from puzzles.rules.state import AreaRun, Run
from puzzles.rules.words.word_store import WordStore


class ChainStep(NamedTuple):
    """How far a player is in a chain."""

    puzzle: str
    start_date: int


class GroupRecord(NamedTuple):
    """A group's board of a shared puzzle."""

    version: int
    #: Of the puzzle entry that ``state`` belongs to.
    fingerprint: str
    state: Any
    mistakes: int
    cooldown_date: int
    #: How long the board had been played at its last move.
    played_ms: int = 0


class Score(NamedTuple):
    """A leaderboard's row. Rank 0 is unranked, and a time of 0 is none."""

    rank: int
    name: str
    solves: int
    best_time_ms: int
    attempts: int


class Bests(NamedTuple):
    """The best of each figure over untainted wins of an area. None before there is one."""

    time_ms: int | None = None
    actions: int | None = None
    steps: int | None = None
    bonuses: int | None = None

    @classmethod
    def of(cls, run: AreaRun) -> "Bests":
        return cls(run.time_ms, run.actions, run.steps, len(run.bonuses))


class SharedStore(Protocol):
    @property
    def words(self) -> WordStore: ...

    def fact(self, fact: str, group: str) -> Written | None: ...

    def set_fact(self, fact: str, group: str, written: Written) -> None: ...

    def chains(self, player: str) -> Mapping[str, ChainStep]: ...

    def set_chain(self, player: str, chain: str, step: ChainStep | None) -> None: ...

    def completions(self, player: str) -> Mapping[str, str | None]:
        """The puzzles solved for good, each with the group that the player was last seen in."""

    def reopened(self, player: str) -> Collection[str]:
        """Those of their completions whose group has been reset since they were last seen."""

    def keep_completion(self, player: str, puzzle: str, group: str) -> None:
        """Note the group that they are in now. A reset of their last one did not concern them."""

    def complete(self, player: str, puzzle: str, group: str | None) -> bool:
        """Record a lasting solve. False if there already was one."""

    def group_record(self, puzzle: str, group: str) -> GroupRecord | None: ...

    def set_group_record(self, puzzle: str, group: str, record: GroupRecord) -> None: ...

    def group_solves(self, groups: Collection[str]) -> Collection[tuple[str, str]]:
        """Each puzzle that one of these groups has solved, with that group."""

    def solve_for_group(self, puzzle: str, group: str) -> bool:
        """Record a group's solve. False if there already was one."""

    def reopen(self, puzzle: str, player: str, group: str | None) -> None:
        """Forget the player's lasting solve, and a group's solve and board.

        Its other members' completions are only marked as ``reopened``, since they may have left.
        """

    def area_data(self, player: str) -> Mapping[str, Any]:
        """What a player keeps from areas, by name."""

    def set_area_data(self, player: str, name: str, value: Any) -> None:
        """None takes it away."""

    def bests(self, area: str, player: str) -> tuple[Bests, Bests]:
        """A player's own records, and anyone's."""

    def hold(self, player: str, effect: Effect) -> None:
        """Keep a reward for a player who is not here."""

    def withhold(self, player: str, effect: Effect) -> None:
        """Keep a reward that may have been paid before a restore, for staff to decide on."""

    def is_in_doubt(self, puzzle: str, group: str) -> bool:
        """Whether a group's absent members may have been paid for its solve before a restore."""

    def collect(self, player: str) -> Sequence[Effect]:
        """Take the rewards kept for a player, oldest first."""

    def announce(self, notice: Notice) -> None:
        """Tell the other game servers."""

    def record(self, run: Run) -> None:
        """Note a run as it now stands."""

    def scores(self, puzzle: str, player: str) -> tuple[Score, Sequence[Score]]:
        """A player's own row, and the top ten."""

    def find_player(self, name: str) -> tuple[str, str] | None:
        """The UUID and name of the player last seen under a name, in any case."""
