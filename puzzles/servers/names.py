"""What a server may be called, and the rows that hold its name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from threading import Lock
from typing import Any

from django.apps import apps
from django.db.models import Model, QuerySet

from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError
from stats.core.slices import write_in_slices
from stats.core.sql import unindexed
from stats.core.transactions import writing
from stats.core.wakeups import CHANGED, wake
from stats.ingest import renames
from stats.models import PendingRename

NAME_LENGTH = 64
_SMALL = (
    "competitions.DatedSolve.server",
    "competitions.ServerWindow.server",
    "competitions.TrialPeriod.server",
    "content.Release.trial_server",
    "formats.ExportedArtifact.server",
    "formats.KeptFile.server",
    "play.FactBeforeMerge.origin",
    "stats.Source.name",
    "stats.TotalsSource.source",
    "words.GlassingSwitch.server",
    "words.Structure.server",
)
_FACTS = "formats.ImportedFact.server", "play.Fact.origin"
#: Those that ``stats.ingest.renames`` moves.
_STATISTICS = (
    "stats.Growth.source",
    "stats.ImportedTotal.source",
    "stats.Run.server",
    "stats.Solve.server",
    "stats.Standing.server",
)
#: Every column that holds a server's name. Releases' pages are read through ``Renaming`` instead.
COLUMNS = (*_SMALL, *_FACTS, *_STATISTICS)
#: With no more rows than this in the large tables, a rename is finished while staff wait.
BRIEF = 20_000
_one_at_a_time = Lock()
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


def check_unused(name: str, paths: Sequence[str] = COLUMNS) -> None:
    """With all the columns, it reads whole tables: call it outside ``writing()``."""
    if _is_in_use(name, paths):
        raise RefusedError(
            f"The hub has imported statistics under the name {name}. Choose another."
        )


def name_after_removal(name: str) -> str:
    """One that no server can take, so that none inherits what is kept under it."""
    endings = (" (removed)" if number == 1 else f" (removed {number})" for number in count(1))
    names = (name[: NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(free for free in names if not (servers_like(free) or _is_in_use(free)))


def check_settled(name: str | None = None) -> None:
    """Refuse while a rename is under way: any, or else one from this name."""
    pending = (
        PendingRename.objects.all() if name is None else PendingRename.objects.filter(old=name)
    )
    if rename := pending.first():
        raise RefusedError(
            f"The statistics of {rename.old} are still being moved to {rename.new}. "
            "Try again in a minute."
        )


def begin_rename(old: str, new: str) -> None:
    """Needs a ``writing_counted(exclusive=True)`` around it, and then ``finish_renames``."""
    check_settled()
    check_unused(new, _SMALL)
    for rows, column in _rows_with(old, _SMALL):
        rows.update(**{column: new})
    PendingRename.objects.create(old=old, new=new)


def finish_renames(*, wait: bool = True) -> None:
    """Give the rows of the large tables their servers' new names, in slices."""
    if not (PendingRename.objects.exists() and _one_at_a_time.acquire(blocking=wait)):
        return
    try:
        for rename in PendingRename.objects.all():
            for rows, column in _rows_with(rename.old, _FACTS):
                move = partial(_move, rename, rows.model, column)
                ids = list(rows.order_by("pk").values_list("pk", flat=True))
                write_in_slices(ids, move, transaction=partial(writing, exclusive=True), least=100)
            renames.move_everyone(rename)
            with writing():
                PendingRename.objects.filter(pk=rename.pk).delete()
                wake(CHANGED)
    finally:
        _one_at_a_time.release()


def finish_renames_if_brief() -> None:
    """On a large hub it can take longer than a browser waits, and is left to Celery."""
    tables = (apps.get_model(path.rpartition(".")[0]) for path in (*_FACTS, *_STATISTICS))
    if sum(table._base_manager.all()[: BRIEF + 1].count() for table in tables) <= BRIEF:
        finish_renames()


def _move(rename: PendingRename, model: type[Model], column: str, ids: Sequence[int]) -> None:
    if PendingRename.objects.filter(pk=rename.pk).exists():
        rows = model._base_manager.alias(name=unindexed(column))
        rows.filter(pk__in=ids, name=rename.old).update(**{column: rename.new})


def _is_in_use(name: str, paths: Sequence[str] = COLUMNS) -> bool:
    return any(rows.exists() for rows, _ in _rows_with(name, paths))


def _rows_with(name: str, paths: Sequence[str]) -> Iterator[tuple[QuerySet[Any], str]]:
    for path in paths:
        label, _, column = path.rpartition(".")
        yield apps.get_model(label)._base_manager.filter(**{column: name}), column


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
