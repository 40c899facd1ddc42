"""The ways in for statistics. Each runs inside its caller's ``writing()`` transaction."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol
from uuid import UUID

from django.utils import timezone

from stats.database import to_datetime, upsert
from stats.models import ImportedTotal, Leaderboard, Player, Run, Standing


class PlayedRun(Protocol):
    id: str
    entry: str
    player: str
    start_date: int
    time_ms: int
    attempts: int
    mistakes: int
    timeouts: int
    progress: int
    failed_steps: dict[int, int]

    @property
    def ending(self) -> str: ...


@dataclass(slots=True)
class RunReport:
    """A run as it now stands. Once it has ended, it is not reported again."""

    run: PlayedRun
    server: str
    release: int
    new_attempts: int = 0


class Total(NamedTuple):
    """One row of a Puzzle Artifact. A time of 0 is none."""

    entry: str
    player: UUID
    attempts: int
    solves: int
    best_time_ms: int


class Listing(NamedTuple):
    entry: str
    kind: str
    title: str
    listed: bool


_ADD_TO_STANDING = {
    "solves": "stored.solves + excluded.solves",
    "attempts": "stored.attempts + excluded.attempts",
    "best_time_ms": (
        "CASE WHEN stored.best_time_ms IS NULL OR excluded.best_time_ms < stored.best_time_ms"
        " THEN excluded.best_time_ms ELSE stored.best_time_ms END"
    ),
    "reached_at": "COALESCE(excluded.reached_at, stored.reached_at)",
}


def publish_leaderboards(listings: Collection[Listing]) -> None:
    """Make these, and only these, the published leaderboards."""
    Leaderboard.objects.filter(published=True).update(published=False)
    upsert(
        Leaderboard,
        ("entry_id", "kind", "title", "listed", "published"),
        ((*listing, True) for listing in listings),
        key=("entry_id",),
    )


def record_names(names: Mapping[str, str]) -> None:
    """Note that players, by UUID, have just been seen under these names."""
    now = timezone.now()
    rows = ((uuid, name, name.casefold(), now) for uuid, name in names.items())
    upsert(Player, ("uuid", "name", "folded_name", "seen_at"), rows, key=("uuid",))


def record_runs(reports: Collection[RunReport]) -> None:
    now = timezone.now()
    fields = (
        "id", "leaderboard", "player", "server", "release", "started_at", "ended_at", "ending",
        "time_ms", "attempts", "mistakes", "timeouts", "progress", "failed_steps",
    )  # fmt: skip
    rows, gains = [], []
    for report in reports:
        run = report.run
        rows.append((
            run.id, run.entry, run.player, report.server, report.release,
            to_datetime(run.start_date), None if run.ending == "open" else now, run.ending,
            run.time_ms, run.attempts, run.mistakes, run.timeouts, run.progress, run.failed_steps,
        ))  # fmt: skip
        solved = run.ending == "solved"
        if solved or report.new_attempts:
            time_ms = run.time_ms if solved else 0
            gains.append(Total(run.entry, UUID(run.player), report.new_attempts, solved, time_ms))
    upsert(Run, fields, rows, key=("id",), merge={"release": 'stored."release"'})
    _add_to_standings(gains, now)


def record_totals(source: str, totals: Collection[Total]) -> int:
    """Add what has grown since this source was last read, and return how many rows did."""
    rows = ImportedTotal.objects.filter(source=source).values_list(
        "leaderboard", "player", "attempts", "solves", "best_time_ms"
    )
    known = {(row[0], row[1]): Total(*row[:4], row[4] or 0) for row in rows}
    grown, gains = [], []
    for total in totals:
        old = known.get(total[:2])
        base = old or Total(total.entry, total.player, 0, 0, 0)
        new = total._replace(
            attempts=max(total.attempts, base.attempts),
            solves=max(total.solves, base.solves),
            best_time_ms=_best(total.best_time_ms, base.best_time_ms),
        )
        if new != old:
            grown.append(new)
            gains.append(
                new._replace(attempts=new.attempts - base.attempts, solves=new.solves - base.solves)
            )
    boards = [Leaderboard(entry_id=entry) for entry in {total.entry for total in grown}]
    Leaderboard.objects.bulk_create(boards, ignore_conflicts=True)
    players = [Player(uuid=uuid) for uuid in {total.player for total in grown}]
    Player.objects.bulk_create(players, ignore_conflicts=True)
    upsert(
        ImportedTotal,
        ("source", "leaderboard", "player", "attempts", "solves", "best_time_ms"),
        ((source, *total[:4], total.best_time_ms or None) for total in grown),
        key=("source", "leaderboard", "player"),
    )
    _add_to_standings(gains, timezone.now())
    return len(grown)


def _add_to_standings(gains: Iterable[Total], now: datetime) -> None:
    sums: dict[tuple[str, UUID], tuple[int, int, int]] = {}
    for entry, player, attempts, solves, time_ms in gains:
        before = sums.get((entry, player), (0, 0, 0))
        sums[entry, player] = before[0] + attempts, before[1] + solves, _best(before[2], time_ms)
    upsert(
        Standing,
        ("leaderboard", "player", "attempts", "solves", "best_time_ms", "reached_at"),
        (
            (*key, attempts, solves, time_ms or None, now if solves else None)
            for key, (attempts, solves, time_ms) in sums.items()
        ),
        key=("leaderboard", "player"),
        merge=_ADD_TO_STANDING,
    )


def _best(*times: int) -> int:
    return min(filter(None, times), default=0)
