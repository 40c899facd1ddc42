"""What one game server's play, or the panel, tells all the others."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Protocol

from puzzles.rules.origin import Origin


class Addressed(Protocol):
    @property
    def address(self) -> str | None:
        """The player or group without whom a server has no use for this. None if all have."""


class _ForGroup:
    __slots__ = ()
    group: str

    @property
    def address(self) -> str:
        return self.group


@dataclass(frozen=True, slots=True)
class FactChanged(_ForGroup):
    """A fact was written. ``hops`` counts the servers that passed the cause on."""

    fact: str
    group: str
    hops: int = 0
    type: Literal["fact_changed"] = "fact_changed"


@dataclass(frozen=True, slots=True)
class GroupMoved(_ForGroup):
    """A group's record of a shared puzzle changed."""

    puzzle: str
    group: str
    type: Literal["group_moved"] = "group_moved"


@dataclass(frozen=True, slots=True)
class GroupSolved(_ForGroup):
    puzzle: str
    group: str
    type: Literal["group_solved"] = "group_solved"


@dataclass(frozen=True, slots=True)
class GroupTriggered(_ForGroup):
    """A Group Trigger ran. ``hops`` counts the servers that passed it on."""

    entry: str
    group: str
    hops: int
    origin: Origin | None = None
    type: Literal["group_triggered"] = "group_triggered"


@dataclass(frozen=True, slots=True)
class Reset:
    """A puzzle was reopened for a player and, if it is shared, for their group."""

    puzzle: str
    player: str
    group: str | None
    #: Sent again by the player's own server, which knows the group that they are in now.
    relayed: bool = False
    type: Literal["reset"] = "reset"
    address: ClassVar[None] = None


@dataclass(frozen=True, slots=True)
class PlayerChanged:
    """A player's held rewards, lasting solves or chains changed somewhere else."""

    player: str
    type: Literal["player_changed"] = "player_changed"

    @property
    def address(self) -> str:
        return self.player


@dataclass(frozen=True, slots=True)
class LifespansDue:
    """The sweep found these players' sessions past their lifespan."""

    players: tuple[str, ...]
    type: Literal["lifespans_due"] = "lifespans_due"
    address: ClassVar[None] = None


Notice = (
    FactChanged | GroupMoved | GroupSolved | GroupTriggered | Reset | PlayerChanged | LifespansDue
)
