"""What is stored of areas, under the same terms as ``puzzles.rules.state``."""

from msgspec import Struct, field

from puzzles.rules.space import Block, Face

#: Stands for the victory condition among the ids of components, none of which is blank.
VICTORY = ""


class AreaState(Struct, omit_defaults=True):
    """One area on one game server. It names no player: what is theirs is in their ``Visit``."""

    #: When the first player came in. None while it is empty.
    started_at: int | None = None
    #: Names the time since then, once a winner has left others inside.
    round: str | None = None
    #: Whether anything has changed since then, so that a new run would have a head start.
    under_way: bool = False
    active: set[str] = field(default_factory=set)
    #: For the two duration settings: when a state last changed, and since when it is due to.
    changed_at: dict[str, int] = field(default_factory=dict)
    differs_at: dict[str, int] = field(default_factory=dict)
    #: Sensors that were powered before the run, and count only once that signal has ended.
    muted: set[str] = field(default_factory=set)
    facings: dict[str, Face] = field(default_factory=dict)
    #: Where each distributor's cube lies, unless it is carried.
    cubes: dict[str, Block] = field(default_factory=dict)
    #: How far each elevator has gone, and when they next move.
    lifts: dict[str, int] = field(default_factory=dict)
    lift_at: int | None = None
    #: The music that is playing, with when it starts again.
    music: dict[str, int | None] = field(default_factory=dict)
    wake_at: int | None = None
    #: The real blocks that the hub has set. Unless ``laid``, the world may have lost them.
    placed: list[tuple[Block, str]] = field(default_factory=list)
    laid: bool = False
