"""Each state in which a source has reported a player's totals on a puzzle."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Q

from stats.core.sql import db_datetime, insert, look_up, select, unindexed, upsert, uuid_hex
from stats.models import Growth, ImportedTotal, PendingRename

_KEY = ("player", "leaderboard", "source")
_FIGURES = ("solves", "attempts", "best_time_ms")
_SLICE = 500


class Total(NamedTuple):
    """One row of a Puzzle Artifact. A time of 0 is none."""

    entry: str
    player: UUID
    attempts: int
    solves: int
    best_time_ms: int


class Score(NamedTuple):
    solves: int = 0
    attempts: int = 0
    time_ms: int | None = None

    def plus(self, other: "Score") -> "Score":
        time_ms = _fastest(self.time_ms, other.time_ms)
        return Score(self.solves + other.solves, self.attempts + other.attempts, time_ms)

    def most(self, other: "Score") -> "Score":
        time_ms = _fastest(self.time_ms, other.time_ms)
        return Score(max(self.solves, other.solves), max(self.attempts, other.attempts), time_ms)

    def beyond(self, other: "Score") -> "Score":
        """What this has that the other lacks. It has a time only if that is the better one."""
        return Score(
            max(0, self.solves - other.solves),
            max(0, self.attempts - other.attempts),
            self.time_ms if self.is_faster_than(other) else None,
        )

    def is_faster_than(self, other: "Score") -> bool:
        return self.time_ms is not None and (other.time_ms is None or self.time_ms < other.time_ms)

    def may_lead_to(self, later: "Score") -> bool:
        """Whether play alone can turn this into the other. A better time takes a solve."""
        if self.is_faster_than(later) or self.attempts > later.attempts:
            return False
        return self.solves + later.is_faster_than(self) <= later.solves


class Reading(NamedTuple):
    #: None for what the source had when it was first read.
    at: datetime | None
    score: Score
    #: These two are as on ``Growth``.
    cause: str = Growth.Cause.PLAYED
    copy_of: int | None = None


class Change(NamedTuple):
    """What one reading added to a row of totals."""

    player: str
    entry: str
    added: Score
    is_dated: bool
    is_new: bool


#: A row's readings, the undated one first, by source.
Histories = dict[str, list[Reading]]


def store(
    source: str,
    reported: Mapping[tuple[str, str], Score],
    new_players: Collection[str],
    now: datetime,
    *,
    reread: bool,
    cause: Growth.Cause = Growth.Cause.PLAYED,
) -> list[Change]:
    """Keep what has grown of a source's scores, which are by player and entry."""
    keys = [(player, entry, source) for player, entry in reported if player not in new_players]
    known = {
        (uuid_hex(player), entry): Score(*figures)
        for player, entry, _, *figures in look_up(ImportedTotal, _KEY, keys, _FIGURES)
    }
    rows, growth, changes, at = [], [], [], db_datetime(now)
    for (player, entry), score in sorted(reported.items()):
        old = known.get((player, entry))
        new = old.most(score) if old else score
        if new == old:
            continue
        added, is_dated = new.beyond(old) if old else new, bool(old or reread)
        if is_dated:
            growth.append((player, entry, source, *added, at, cause.value))
        rows.append((player, entry, source, *new, None if is_dated else new.time_ms))
        changes.append(Change(player, entry, added, is_dated, is_new=not old))
    fields = _KEY + _FIGURES
    clash = _KEY if known else ()
    insert(ImportedTotal, (*fields, "undated_time_ms"), rows, key=clash, changing=_FIGURES)
    insert(Growth, (*fields, "at", "cause"), growth)
    return changes


def wipe(source: str, last: Mapping[tuple[str, str], Score], now: datetime) -> None:
    """Start some rows again from nothing. The states that they went through are kept."""
    growth = [
        (
            *key,
            source,
            -score.solves,
            -score.attempts,
            None,
            db_datetime(now),
            Growth.Cause.WIPED.value,
        )
        for key, score in last.items()
    ]
    insert(Growth, (*_KEY, *_FIGURES, "at", "cause"), growth)
    upsert(ImportedTotal, _KEY, _FIGURES, [(*key, source, *Score()) for key in last])


def load(
    players: Collection[UUID], entries: Collection[str] | None = None
) -> dict[UUID, dict[str, Histories]]:
    """By player and entry."""
    theirs = Q(player__in=players) & (Q() if entries is None else Q(entry__in=entries))
    renamed = dict(select(PendingRename, ("old", "new")))
    columns = "player", "leaderboard", "source", "solves", "attempts"
    growth = defaultdict(list)
    grown = Growth.objects.alias(entry=unindexed("leaderboard")).filter(theirs).order_by("pk")
    for row in grown.values_list(*columns, "best_time_ms", "at", "cause", "copy_of"):
        growth[row[:3]].append(Reading(row[6], Score(*row[3:6]), *row[7:]))
    found: dict[UUID, dict[str, Histories]] = {}
    totals = ImportedTotal.objects.alias(entry=F("leaderboard")).filter(theirs)
    for row in totals.values_list(*columns, "undated_time_ms"):
        player, entry, source, solves, attempts, time_ms = row
        since = growth.get((player, entry, source), ())
        first = Score(
            solves - sum(added.score.solves for added in since),
            attempts - sum(added.score.attempts for added in since),
            time_ms,
        )
        readings = [Reading(None, first)]
        for added in since:
            is_wipe = added.cause == Growth.Cause.WIPED
            score = Score() if is_wipe else readings[-1].score.plus(added.score)
            readings.append(added._replace(score=score))
        found.setdefault(player, {}).setdefault(entry, {})[renamed.get(source, source)] = readings
    return found


def since_wipe(readings: Sequence[Reading]) -> Sequence[Reading]:
    wipes = (number for number, each in enumerate(readings) if each.cause == Growth.Cause.WIPED)
    return readings[max(wipes, default=0) :]


def without_carried(source: str) -> dict[tuple[str, UUID], Score]:
    """A source's own part of the rows that an export has added to, by entry and player."""
    carried = Growth.objects.filter(source=source, cause=Growth.Cause.CARRIED)
    players, own = sorted(set(carried.values_list("player", flat=True))), {}
    for start in range(0, len(players), _SLICE):
        for player, by_entry in load(players[start : start + _SLICE]).items():
            for entry, by_source in by_entry.items():
                played = before = Score()
                for reading in since_wipe(by_source.get(source, [])):
                    if reading.cause == Growth.Cause.PLAYED:
                        played = played.plus(reading.score.beyond(before))
                    before = reading.score
                own[entry, player] = played
    return own


def _fastest(one: int | None, other: int | None) -> int | None:
    return other if one is None else one if other is None else min(one, other)
