"""Recording statistics as play and the importers do."""

from datetime import UTC, datetime
from unittest import mock
from uuid import UUID, uuid4

from django.utils import timezone

from puzzles.play.storage.shared_store import report_of
from puzzles.rules.state import Run
from stats.core.database import to_milliseconds
from stats.core.transactions import writing
from stats.ingest import outcomes
from stats.ingest.projector import drain
from stats.ingest.recording import (
    Listing,
    publish_leaderboards,
    record_names,
    record_totals,
)
from stats.rankings import reading
from stats.totals.histories import Total

STEVE = UUID("11111111-0000-4000-8000-000000000001")
ALEX = UUID("22222222-0000-3000-8000-000000000002")
DUCK = UUID("00000000-0000-0000-0009-01f2a3b4c5d6")
NAMES = {STEVE: "Steve", ALEX: "Alex", DUCK: ".Rock_Duck_84"}
STAFF = "moderator"


def on(*date):
    """Within this, the hub's date is the one given, in UTC."""
    return mock.patch.object(timezone, "now", return_value=datetime(*date, tzinfo=UTC))


def listed(*entries, unlisted=()):
    with writing():
        publish_leaderboards(
            [
                Listing(entry, "Lever Order", entry.title(), entry not in unlisted)
                for entry in (*entries, *unlisted)
            ]
        )


def chained(*steps):
    """Publish the vault and the maze, and a chain called the temple."""
    rooms = [Listing(entry, "Lever Order", entry.title(), True) for entry in ("vault", "maze")]
    with writing():
        publish_leaderboards([*rooms, Listing("temple", "Chain", "Temple", True, steps)])


def name(names):
    """These players join."""
    outcomes.append(
        [outcomes.Join(str(uuid), each, "survival") for uuid, each in names.items()], []
    )
    drain()


def cached_names(names, **options):
    with writing():
        return record_names({str(uuid): each for uuid, each in names.items()}, **options)


def report(player, time_ms=5000, entry="vault", server="survival", release=1, **fields):
    fields = {"ending": "solved", "attempts": 3} | fields
    started = to_milliseconds(timezone.now())
    run = Run(uuid4().hex, entry, str(player), started, time_ms=time_ms, **fields)
    return report_of(run, server, release)


def record(*reports):
    outcomes.append([], reports)
    drain()


def counted(model):
    """A table's rows, once all that play has committed is counted."""
    drain()
    return model.objects


def play(*arguments, **fields):
    """Record a whole run, solved unless it says otherwise, and return its id."""
    whole = report(*arguments, **fields)
    record(whole)
    return UUID(whole.id)


def read(source, *rows, entry="vault", **options):
    """Import rows of player, attempts, solves and best time."""
    with writing():
        return record_totals(source, [Total(entry, *row) for row in rows], **options)


def board(entry="vault"):
    return [(row.name, row.solves, row.best_time_ms) for row in reading.top(entry, 50)]
