"""The sessions on hosted servers, as of their last commits."""

from dataclasses import dataclass
from datetime import datetime
from itertools import chain, zip_longest

from puzzles.play.storage import journal
from puzzles.rules.state import Player, Session
from puzzles.servers.models import GameServer
from stats.core.database import to_datetime
from stats.core.sql import uuid_hex
from stats.ingest.identities import erased_among
from stats.models import Leaderboard

#: More are only counted: each open page reads these at each update, in the process that runs play.
MOST_PLAYERS = 50


@dataclass(frozen=True)
class SessionRow:
    server: str
    player: Player
    title: str
    session: Session
    is_erased: bool

    @property
    def started_at(self) -> datetime:
        return to_datetime(self.session.run.start_date)


def session_rows() -> tuple[list[SessionRow], int]:
    """Those of each server's latest players, the newest first; and how many more have one."""
    occupied = GameServer.objects.filter(stream__players__gt=0).values_list("pk", "name")
    by_server = [
        [(name, each) for each in journal.read(server).values() if each.has_session]
        for server, name in occupied
    ]
    latest_first = (reversed(playing) for playing in by_server)
    playing = list(filter(None, chain.from_iterable(zip_longest(*latest_first))))
    players = [(name, player) for name, each in playing[:MOST_PLAYERS] if (player := each.parse())]
    boards = Leaderboard.objects.in_bulk({key for _, player in players for key in player.sessions})
    erased = erased_among(player.uuid for _, player in players)
    rows = [
        SessionRow(
            server, player, str(boards.get(key, key)), session, uuid_hex(player.uuid) in erased
        )
        for server, player in players
        for key, session in player.sessions.items()
    ]
    rows.sort(key=lambda row: row.session.run.id, reverse=True)
    return rows, len(playing[MOST_PLAYERS:])
