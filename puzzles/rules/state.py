"""What a game server's play consists of. All of it is stored, so a restart loses none of it.

A time named ``…_at`` or ``…_until`` is on the server's own clock; a ``date`` is the hub's, in
epoch milliseconds. A field at its default is not stored, so give each new field a default, and
change none.
"""

from typing import Any, Literal

from msgspec import Struct, field

from puzzles.rules.events import GameMode, Point
from puzzles.rules.origin import Origin
from puzzles.rules.space import Block
from puzzles.rules.words.word_store import Stay

Ending = Literal["open", "solved", "abandoned", "expired", "carried"]


class _Stored(Struct, omit_defaults=True, gc=False):
    """Nothing in one may refer back to it, since the garbage collector is spared them."""


class Run(_Stored):
    """One session's statistics. It ends as ``carried`` when another member solves for the group."""

    id: str
    entry: str
    player: str
    start_date: int
    ending: Ending = "open"
    time_ms: int = 0
    attempts: int = 0
    mistakes: int = 0
    timeouts: int = 0
    #: The most progress reached.
    progress: int = 0
    #: How many mistakes were made at each count of steps done.
    failed_steps: dict[int, int] = field(default_factory=dict)


class Session(_Stored):
    """One player's stay at one board."""

    run: Run
    state: Any
    started_at: int
    #: Counted toward ``maxAttempts``; a group's mistakes are in it too.
    mistakes: int = 0
    cooldown_until: int = 0
    timeout_at: int | None = None
    lifespan_at: int | None = None
    wake_at: int | None = None
    station: int | None = None
    #: The group that plays this board, and how much of its record has been copied.
    group: str | None = None
    group_version: int = 0
    group_mistakes: int = 0
    #: How long others had played the board before this session began. It counts in a solve's time.
    head_start: int = 0
    #: Whether anyone has made a move on the board.
    moved: bool = False
    #: The id of its earlier run, which was counted as abandoned while its server was away.
    lapsed_run: str | None = None
    #: It was counted as abandoned, and nothing has happened in it since.
    dormant: bool = False


class AreaRun(Run):
    """One stay in an area. Its entry is its one attempt, and a win ends it as ``solved``."""

    steps: int = 0
    actions: int = 0
    #: The ids of those found.
    bonuses: list[str] = field(default_factory=list)
    tainted: bool = False


class Visit(_Stored):
    """One player's part in an area that they are inside."""

    feet: Block
    #: None in creative mode.
    run: AreaRun | None = None
    started_at: int = 0
    bonuses: set[str] = field(default_factory=set)
    #: Confirmed by their wins anywhere: a copy of the store's count.
    lifetime_bonuses: int = 0
    #: The lock that each key fits, by the id of its chest.
    keys: dict[str, str] = field(default_factory=dict)
    #: The distributor whose cube they carry.
    cube: str | None = None
    #: Where they walked in, if that was through a victory zone.
    way_in: Block | None = None
    #: They have won this course before, and appeared in it without having come that far again.
    unearned: bool = False


class Player(_Stored):
    """A player on one game server."""

    uuid: str
    name: str
    position: Point
    groups: dict[str, str | None] = field(default_factory=dict)
    dead: bool = False
    mode: GameMode = "SURVIVAL"
    visits: dict[str, Visit] = field(default_factory=dict)
    #: They were teleported to a checkpoint after a death, and have entered no area since.
    sent_back: bool = False
    #: The puzzles within whose radius they are.
    nearby: frozenset[str] = frozenset()
    #: The areas whose blocks are guarded for them.
    within_reach: frozenset[str] = frozenset()
    sessions: dict[str, Session] = field(default_factory=dict)
    #: Solved until a death or a disconnect.
    solved: set[str] = field(default_factory=set)
    #: Solved for good: a copy of the store's record.
    completed: set[str] = field(default_factory=set)
    #: Let past their audience filters, by a command, a chain or the game server.
    admitted: set[str] = field(default_factory=set)
    #: Left with ``stop``.
    stopped: set[str] = field(default_factory=set)
    #: Whose lifespan ran out; closed until the player leaves the radius.
    spent: set[str] = field(default_factory=set)
    #: Ever started since the last death.
    visited: set[str] = field(default_factory=set)
    placeholders: dict[str, str] = field(default_factory=dict)
    variables: dict[str, Any] = field(default_factory=dict)
    #: When a fact that gates a nearby puzzle next changes by itself.
    recheck_at: int | None = None
    #: On the copy that a delay holds: how many delays in a row began after they had left.
    delays_away: int = 0
    #: Where they are in the word game, if one runs.
    stay: Stay | None = None
    #: An erased player's name is not stored. Their UUID stands in for it until their next join.
    is_nameless: bool = False

    @property
    def timers(self) -> list[int]:
        times = [self.recheck_at]
        for session in self.sessions.values():
            times += session.timeout_at, session.wake_at
        return [time for time in times if time is not None]

    @property
    def next_lifespan(self) -> int | None:
        times = [
            each.lifespan_at for each in self.sessions.values() if each.lifespan_at is not None
        ]
        return min(times) if times else None


class Delay(_Stored):
    """A Delayed Action that is waiting. It goes on even if its player has left."""

    id: str
    entry: str
    due_at: int
    #: The player as they were, less all that a disconnect ends.
    player: Player
    origin: Origin | None = None
