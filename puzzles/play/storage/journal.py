"""The states of a server's players, as a ring of pages with one page for each turn.

A row for each player would have a commit rewrite a disk page for each who changed. Here they are
written side by side, and a player's state is that on the newest page which has them. Before a page
is written over, the players whom no newer page has are carried on. ``Presence`` says who is here.
"""

import logging
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from operator import itemgetter
from typing import NamedTuple

from msgspec import DecodeError, Raw, Struct
from msgspec.json import Decoder

from puzzles.play.models import JournalPage, Presence
from puzzles.rules.state import Player
from puzzles.servers.encoding import to_json
from puzzles.servers.models import GameServer
from stats.core.sql import Rows, select, upsert

logger = logging.getLogger(__name__)

PAGES = 40
_PAGE = Decoder(dict[str, Raw])
_PLAYER = Decoder(Player)


class _Sessions(Struct):
    """The one part of a player that is read for all of them at once."""

    sessions: dict[str, Raw] | None = None


_SESSIONS = Decoder(_Sessions)


class Written(NamedTuple):
    """A player's newest state, not yet parsed."""

    page: int
    state: Raw

    @property
    def has_session(self) -> bool:
        try:
            return bool(_SESSIONS.decode(self.state).sessions)
        except DecodeError:
            return False

    def parse(self) -> Player | None:
        try:
            return _PLAYER.decode(self.state)
        except DecodeError:
            logger.exception("An unreadable player is passed over: %s", bytes(self.state))
            return None


class Journal:
    """The writer's place in one server's ring."""

    def __init__(self, server: int, written: Mapping[str, Written]) -> None:
        self.server = server
        numbers = select(JournalPage, ("number",), server=server)
        self._number: int = max((number for (number,) in numbers), default=0)
        #: The page that each player is on, the oldest first.
        self._pages = dict(sorted(((u, w.page) for u, w in written.items()), key=itemgetter(1)))

    def next_page(
        self, players: Mapping[str, Player], changed: Iterable[str]
    ) -> tuple[int, int, int, str]:
        """The server, slot, number and states of the row that records these changes."""
        self._number += 1
        pages, number = self._pages, self._number
        carried = list(takewhile(lambda uuid: pages[uuid] <= number - PAGES, pages))
        states = {}
        for uuid in (*carried, *changed):
            pages.pop(uuid, None)
            if player := players.get(uuid):
                pages[uuid], states[uuid] = number, player
        return self.server, number % PAGES, number, to_json(states)


def read(server: int) -> dict[str, Written]:
    """The players on a server, in the order in which they joined."""
    here = list(Presence.objects.filter(server=server).order_by("pk").values_list("player"))
    newest: dict[str, Written] = {}
    for number, page in sorted(select(JournalPage, ("number", "states"), server=server)):
        if (states := _states(page)) is None:
            # Anyone's older state may be from before a solve, which would then be played again.
            newest.clear()
        else:
            newest |= {uuid: Written(number, state) for uuid, state in states.items()}
    return {uuid: newest[uuid] for (player,) in here if (uuid := str(player)) in newest}


def players_on(server: int) -> Iterator[Player]:
    return filter(None, map(Written.parse, read(server).values()))


def player_on(server: int, uuid: str) -> Player | None:
    written = read(server).get(uuid)
    return written and written.parse()


def states_of(uuid: str) -> list[tuple[int, int, Raw]]:
    """With its server and page, each state of a player. They outlast the player's stay."""
    return [(server, number, states[uuid]) for server, _, number, states in _pages_with(uuid)]


def remove_player(uuid: str, server: int | None = None) -> None:
    """From one server's pages, or else from all."""
    rows = [
        (*page, to_json({other: state for other, state in states.items() if other != uuid}))
        for *page, states in _pages_with(uuid, server)
    ]
    write(rows)


def write(pages: Rows) -> None:
    upsert(JournalPage, ("server", "slot"), ("number", "states"), pages)


def _pages_with(
    uuid: str, only: int | None = None
) -> Iterator[tuple[int, int, int, dict[str, Raw]]]:
    servers = GameServer.objects.order_by("pk").values_list("pk", flat=True)
    for server in servers if only is None else [only]:
        rows = select(JournalPage, ("number", "slot", "states"), server=server)
        for number, slot, page in sorted(rows):
            if (states := _states(page)) and uuid in states:
                yield server, slot, number, states


def _states(page: str) -> dict[str, Raw] | None:
    try:
        return _PAGE.decode(page)
    except DecodeError:
        logger.exception("A page of players cannot be read.")
        return None
