"""Telling that one source of totals is a copy of another, and how much the two share.

A file does not say when it was copied, so where the figures allow two answers, they count once.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from functools import reduce
from itertools import takewhile
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from stats.core.sql import select
from stats.models import Growth, Overlap, TotalsSource
from stats.totals import histories
from stats.totals.histories import Change, Reading, Score

#: Before anything was recorded.
NEVER = datetime.min.replace(tzinfo=UTC)
#: The extension's file on every server that has no Puzzle Artifact entry.
_DEFAULT_ARTIFACT = "puzzle-states"


class Past(NamedTuple):
    """The states that another source's row went through, oldest first."""

    states: Sequence[Score]
    #: Whether the one source is a copy of the other.
    is_copy: bool


def may_be_shared(source: TotalsSource, changes: Collection[Change], now: datetime) -> bool:
    """False if these changes are surely the source's own play, and alter no other's count.

    That is so of a server's row which has already grown since its clones were first read.
    """
    if not (
        select(Overlap, ("id",), earlier=source.pk) or select(Overlap, ("id",), later=source.pk)
    ):
        return False
    others = TotalsSource.objects.filter(
        Q(pk__in=source.overlaps.values("earlier")) | Q(overlaps__earlier=source)
    )
    found = list(others.values_list("is_named", "first_read_at"))
    if not (source.is_named and all(is_named and read_at for is_named, read_at in found)):
        return True
    growth = Growth.objects.filter(
        player__in={each.player for each in changes},
        source=source.source,
        at__gt=max(read_at or NEVER for _, read_at in found),
    )
    grown = growth.filter(at__lt=now).values_list("player", "leaderboard").distinct()
    settled = {(player.hex, entry) for player, entry in grown}
    is_copied = growth.filter(at=now).exclude(copy_of=None).exists()
    return is_copied or any(each[:2] not in settled for each in changes)


def originals_of(source: TotalsSource) -> list[TotalsSource]:
    """The sources, known before it and still counted, of which it looks like a copy."""
    overlaps = source.overlaps.filter(earlier__removed=False).select_related("earlier")
    return [each.earlier for each in overlaps.order_by("earlier") if each.is_copy]


def compare(source: TotalsSource, rows: Collection[tuple[str, str]]) -> bool:
    """Hold a source's new rows, by player and entry, against the others with its artifact id.

    Whichever source brings a row second compares it, so the order of slices does not matter.
    Returns whether that has changed which sources overlap, or which are copies.
    """
    if not (others := _with_artifact_of(source)):
        return False
    either = Overlap.objects.filter(Q(earlier=source) | Q(later=source))
    overlaps = {
        (each.earlier if each.later == source else each.later).source: each
        for each in either.select_related("earlier", "later")
    }
    before = [each.is_copy for each in overlaps.values()]
    for name in others.keys() - overlaps.keys():
        earlier, later = sorted((source, others[name]), key=_seniority)
        overlaps[name] = Overlap.objects.create(earlier=earlier, later=later)
    has_id = source.artifacts != [_DEFAULT_ARTIFACT]
    stored = histories.load({UUID(player) for player, _ in rows}, {entry for _, entry in rows})
    for player, entry in rows:
        by_source = stored[UUID(player)][entry]
        own = by_source[source.source]
        for name in by_source.keys() & others.keys():
            if own[-1].score.solves and by_source[name][-1].score.solves:
                overlaps[name].common += 1
                overlaps[name].alike += _are_alike(own, by_source[name], by_time=has_id)
    Overlap.objects.bulk_update(overlaps.values(), ("common", "alike"))
    return before != [each.is_copy for each in overlaps.values()]


def note_copied_growth(
    source: TotalsSource,
    changes: Collection[Change],
    reported: Mapping[tuple[str, str], Score],
    now: datetime,
    *,
    is_watched: bool,
) -> bool:
    """Find out whether a server's figures grew because another source's file took its place.

    Most of what changed must be as the other has had it. Play on two watched servers can reach
    equal counts, so there it takes an equal new best time too.
    """
    grown = [each for each in changes if each.is_dated]
    is_possible = any(each.added.time_ms or not is_watched for each in grown)
    if not (source.is_named and is_possible and (others := _with_artifact_of(source))):
        return False
    players = {UUID(each.player) for each in grown}
    stored = histories.load(players, {each.entry for each in grown})
    equal: Counter[str] = Counter()
    telling = set()
    for player, entry, added, *_ in grown:
        rows = stored[UUID(player)][entry]
        own = rows[source.source]
        for name in rows.keys() & others.keys():
            earlier = read_before(source, own[-1], own, others[name], rows[name])
            if reported[player, entry] in (each.score for each in earlier):
                equal[name] += 1
                if added.time_ms or not is_watched:
                    telling.add(name)
    likeliest = min(telling, key=lambda name: (-equal[name], _seniority(others[name])), default="")
    if 2 * equal[likeliest] <= len(grown):
        return False
    growth = Growth.objects.filter(player__in=players, source=source.source, at=now)
    growth.update(copy_of=others[likeliest])
    return True


def date_of(source: TotalsSource, reading: Reading) -> datetime:
    return reading.at or source.first_read_at or NEVER


def comparable(
    source: TotalsSource, reading: Reading, other: TotalsSource, theirs: Sequence[Reading]
) -> list[Reading]:
    """Those of another source's readings that may hold a first reading's play, or a file's."""
    date = date_of(source, reading)
    # A later export may have been made of this very reading.
    theirs = list(takewhile(lambda each: not _is_carried_after(each, date), theirs))
    if not source.is_named and other.is_named:
        # Nobody plays on an imported file: it shows a server, which may report the same later.
        return theirs if (date, source.pk) > (other.first_read_at or NEVER, other.pk) else []
    if reading.at:
        return []
    known = [each for each in theirs if each.at is None or each.at <= date]
    if other.is_named and (late := theirs[len(known) :]):
        # The copy may have been read before the original's last save was.
        own, last, following = reading.score, known[-1].score, late[0].score
        if following == own or following.time_ms == own.time_ms != last.time_ms:
            known.append(late[0])
    return known


def read_before(
    source: TotalsSource,
    reading: Reading,
    own: Sequence[Reading],
    other: TotalsSource,
    theirs: Sequence[Reading],
) -> list[Reading]:
    """Those of another source's readings that growth may be a copy of.

    One that leaves its play for this reading to count is not among them, or neither would count it.
    """
    yields = not other.is_named or _seniority(source) < _seniority(other)
    return [
        each
        for each in theirs
        if date_of(other, each) < date_of(source, reading)
        if not (yields and reading in comparable(other, each, source, own))
    ]


def shared(score: Score, others: Sequence[Past]) -> Score:
    """The part of a score that other sources have too."""
    return reduce(Score.most, (_shared_with(score, *other) for other in others), Score())


def shared_by_file(score: Score, others: Sequence[Past]) -> Score:
    """Clones' files, imported with no name, are one source, which has the best figures of each."""
    best = reduce(Score.most, (other.states[-1] for other in others if other.is_copy), Score())
    return shared(score, others) if any(score.beyond(best)) else score


def _shared_with(score: Score, known: Sequence[Score], is_copy: bool) -> Score:
    if score in known:
        return score
    if not is_copy:
        return Score()
    last = None
    for state in known:
        if score.may_lead_to(state):
            return score
        if not state.may_lead_to(score):
            return _common_start(score, state) if last is None else last
        last = state
    return last or Score()


def _with_artifact_of(source: TotalsSource) -> dict[str, TotalsSource]:
    others = TotalsSource.objects.exclude(pk=source.pk)
    return {each.source: each for each in others if set(each.artifacts) & set(source.artifacts)}


def _is_carried_after(reading: Reading, date: datetime) -> bool:
    return reading.cause == Growth.Cause.CARRIED and (reading.at or NEVER) > date


def _seniority(source: TotalsSource) -> tuple[object, ...]:
    return source.first_read_at, source.pk


def _are_alike(one: Sequence[Reading], other: Sequence[Reading], *, by_time: bool) -> bool:
    """Whether two rows have ever had the same figures, or just the same best time."""
    ours, theirs = (
        {(by_time and score.time_ms) or score for _, score, *_ in readings if score.solves}
        for readings in (one, other)
    )
    return not ours.isdisjoint(theirs)


def _common_start(one: Score, other: Score) -> Score:
    """The most that two scores can share when each has moved on. A better time took a solve."""
    solves = min(one.solves - one.is_faster_than(other), other.solves - other.is_faster_than(one))
    if solves <= 0:
        return Score()
    attempts = min(each.attempts * solves // each.solves for each in (one, other))
    return Score(solves, attempts, other.time_ms if one.is_faster_than(other) else one.time_ms)
