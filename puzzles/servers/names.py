"""What a server may be called, and the rows that hold its name."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError
from stats.ingest.projector import drain
from stats.rankings.renaming import rename_rankings

NAME_LENGTH = 64
#: Every column that holds a server's name. Releases' pages are read through ``Renaming`` instead.
COLUMNS = (
    "content.Release.trial_server",
    "formats.ExportedArtifact.server",
    "formats.ImportedFact.server",
    "formats.KeptFile.server",
    "play.Fact.origin",
    "stats.Growth.source",
    "stats.ImportedTotal.source",
    "stats.Run.server",
    "stats.Solve.server",
    "stats.Source.name",
    "stats.Standing.server",
    "stats.TotalsSource.source",
    "words.GlassingSwitch.server",
    "words.Structure.server",
)
_REMOVED = re.compile(r".* \(removed( \d+)?\)", re.IGNORECASE)


def servers_like(name: str) -> list[GameServer]:
    """Those that have this name, in any case. SQLite would fold only the letters of ASCII."""
    return [server for server in GameServer.objects.all() if _folded(server.name) == _folded(name)]


def check_form(name: str) -> None:
    if not (name == name.strip() and 0 < len(name) <= NAME_LENGTH and name.isprintable()):
        raise RefusedError(
            f"A server's name is 1 to {NAME_LENGTH} printable characters, "
            f"with no space at either end: {name!r} is not."
        )
    if _REMOVED.fullmatch(name):
        raise RefusedError(
            "A name that ends in “(removed)” is kept for the statistics of a removed server. "
            "Choose another."
        )


def check_free(name: str, taker: GameServer) -> None:
    check_form(name)
    if others := [server for server in servers_like(name) if server != taker]:
        raise RefusedError(f"Another server is named {others[0]}. Choose another name.")
    if _is_in_use(name):
        raise RefusedError(
            f"The hub has imported statistics under the name {name}. Choose another."
        )


def name_after_removal(name: str) -> str:
    """One that no server can take, so that none inherits what is kept under it."""
    endings = (" (removed)" if number == 1 else f" (removed {number})" for number in count(1))
    names = (name[: NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(free for free in names if not (servers_like(free) or _is_in_use(free)))


def move_rows(old: str, new: str) -> None:
    """Needs a ``writing()`` around it, and a new name that no row has."""
    drain()
    rename_rankings(old, new)
    for rows, column in _rows_with(old):
        rows.update(**{column: new})


def _is_in_use(name: str) -> bool:
    return any(rows.exists() for rows, _ in _rows_with(name))


def _rows_with(name: str) -> Iterator[tuple[QuerySet[Any], str]]:
    for path in COLUMNS:
        label, _, column = path.rpartition(".")
        yield apps.get_model(label)._base_manager.filter(**{column: name}), column


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
