"""One game server's play: its state, and what has come of it since the owner last looked."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, tzinfo
from heapq import heappush
from random import Random
from typing import Literal, NamedTuple

from puzzles.rules import catalog
from puzzles.rules.areas.state import AreaState
from puzzles.rules.boards.board import Picture
from puzzles.rules.effects import Effect
from puzzles.rules.engine.cascade import Cascade
from puzzles.rules.engine.nearness import Nearness
from puzzles.rules.engine.roster import Roster
from puzzles.rules.engine.shared_store import SharedStore
from puzzles.rules.entries.entry import Entry
from puzzles.rules.notices import Notice
from puzzles.rules.origin import Origin
from puzzles.rules.rulebook import AnyBoard, Rulebook
from puzzles.rules.state import Delay, Player
from puzzles.rules.terrain import Terrain


class Timer(NamedTuple):
    due_at: int
    kind: Literal["player", "delay", "area"]
    key: str


class OwnBoards(NamedTuple):
    """The boards that differ for one player, through the values of their variables."""

    boards: dict[str, AnyBoard]
    nearness: Nearness


class ServerState:
    def __init__(
        self,
        rulebook: Rulebook,
        store: SharedStore,
        random: Random,
        *,
        features: frozenset[str] = frozenset(),
        zone: tzinfo = UTC,
    ) -> None:
        self.rulebook = rulebook
        self.store = store
        self.random = random
        self.features = features
        self.zone = zone
        #: The server's clock and the hub's date, which the owner sets.
        self.now = 0
        self.date = 0
        #: The number of the rulebook's release, the others that are in use, and how to find one.
        self.release = 0
        self.other_rulebooks: dict[int, Rulebook] = {}
        self.find_rulebook: Callable[[int], Rulebook] = lambda _: self.rulebook

        self.players: dict[str, Player] = {}
        self.delays: dict[str, Delay] = {}
        self.areas: dict[str, AreaState] = {}
        self.terrain = Terrain()

        # Derived from the above.
        self.near: dict[str, dict[str, Player]] = {}
        #: How many players stand on each station of each cooperative puzzle.
        self.stations: dict[str, Counter[int]] = defaultdict(Counter)
        self.rosters: dict[str, Roster] = {}
        self.own_boards: dict[str, OwnBoards] = {}
        self.pictures: dict[tuple[str, str], Picture] = {}
        self.visitors: dict[str, dict[str, Player]] = {}
        self.reaching: dict[str, dict[str, Player]] = defaultdict(dict)
        self.area_pictures: dict[str, Picture] = {}
        self.timers: list[Timer] = []
        self.delays_of: Counter[str] = Counter()

        # Work that the current event has set off. None in place of an entry asks for the player's
        # audiences to be checked again.
        self.agenda: deque[tuple[Player, str | None, Origin | None]] = deque()
        #: That of the trigger which is running.
        self.origin: Origin | None = None
        self.inbox: deque[Notice] = deque()
        self.cascade = Cascade()
        #: The last timer that ran, and so the one to blame for a fault while time passes.
        self.last_timer: Timer | None = None
        #: The steps taken so far through a gap in time that takes several calls to cross.
        self.steps_in_gap = 0

        # For the owner to take.
        #: What all this cost, apart from its effects, in steps the size of one trigger.
        self.work = 0
        self.effects: list[Effect] = []
        self.changed_players: set[str] = set()
        self.changed_delays: set[str] = set()
        self.changed_areas: set[str] = set()
        #: The triggers that ran, as (player, entry), if the owner has asked by setting a list.
        self.fired: list[tuple[str, str]] | None = None
        self.warnings: set[str] = set()

    @property
    def work_done(self) -> int:
        return self.work + len(self.effects)

    def board(self, player: Player, puzzle: str) -> AnyBoard:
        own = self.own_boards.get(player.uuid)
        return (own and own.boards.get(puzzle)) or self.rulebook.boards[puzzle]

    def set_own_boards(self, player: Player, own: OwnBoards | None) -> None:
        if own:
            self.own_boards[player.uuid] = own
        else:
            self.own_boards.pop(player.uuid, None)

    def entry(self, player: Player, key: str) -> Entry | None:
        """An entry as it is for one player, with their values in place of its variables."""
        parsed = self.rulebook.parsed.get(key)
        return catalog.with_values(parsed, player.variables) if parsed else None

    @contextmanager
    def under(self, origin: Origin | None) -> Iterator[None]:
        """Read entries and facts by an origin's release, and pass it on to what is triggered."""
        before = self.origin, self.rulebook, self.rosters
        self.origin = origin
        if origin and origin.release is not None and origin.release != self.release:
            if origin.release not in self.other_rulebooks:
                self.other_rulebooks[origin.release] = self.find_rulebook(origin.release)
            self.rulebook, self.rosters = self.other_rulebooks[origin.release], {}
        try:
            yield
        finally:
            self.origin, self.rulebook, self.rosters = before

    def is_here(self, player: Player) -> bool:
        return self.players.get(player.uuid) is player

    def touch(self, player: Player) -> None:
        self.changed_players.add(player.uuid)

    def remind(self, player: Player, due_at: int) -> int:
        heappush(self.timers, Timer(due_at, "player", player.uuid))
        return due_at

    def fire(self, player: Player, entry: str) -> None:
        """Trigger an entry for a player, once the current step is done."""
        if entry and self.cascade.allow_step(player.uuid):
            self.agenda.append((player, entry, self.origin))

    def reconsider(self, player: Player) -> None:
        """Open and close a player's sessions as their audiences say, once this step is done."""
        if self.is_here(player) and player.uuid not in self.cascade.unchecked:
            self.cascade.unchecked.add(player.uuid)
            self.agenda.append((player, None, None))

    def announce(self, notice: Notice) -> None:
        """Tell every game server, this one too."""
        self.inbox.append(notice)
        self.store.announce(notice)

    def new_id(self) -> str:
        """A version 7 UUID: ordered by date, so that storing it appends to an index."""
        bits = self.date << 80 | 7 << 76 | self.random.getrandbits(12) << 64
        text = f"{bits | 2 << 62 | self.random.getrandbits(62):032x}"
        return f"{text[:8]}-{text[8:12]}-{text[12:16]}-{text[16:20]}-{text[20:]}"
