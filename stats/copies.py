"""Telling that one source of totals is a copy of another, and how much the two share.

A file does not say when it was copied, so where the figures allow two answers, they count once.
"""

from collections.abc import Collection, Sequence
from functools import reduce
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from stats import histories
from stats.histories import Reading, Score
from stats.models import Overlap, TotalsSource

#: The extension's file on every server that has no Puzzle Artifact entry.
_DEFAULT_ARTIFACT = "puzzle-states"


class Past(NamedTuple):
    """The states that another source's row went through, oldest first."""

    states: Sequence[Score]
    #: Whether the one source is a copy of the other.
    is_copy: bool


def overlaps_of(source: TotalsSource) -> list[Overlap]:
    either = Overlap.objects.filter(Q(earlier=source) | Q(later=source))
    return list(either.select_related("earlier", "later"))


def originals_of(source: TotalsSource) -> list[TotalsSource]:
    """The sources, known before it and still counted, of which it looks like a copy."""
    overlaps = source.overlaps.filter(earlier__removed=False).select_related("earlier")
    return [each.earlier for each in overlaps.order_by("earlier") if each.is_copy]


def compare(source: TotalsSource, rows: Collection[tuple[str, str]]) -> bool:
    """Hold a source's new rows, by player and entry, against the others with its artifact id.

    Whichever source brings a row second compares it, so the order of slices does not matter.
    Returns whether that has changed which sources are copies.
    """
    others = {
        other.source: other
        for other in TotalsSource.objects.exclude(pk=source.pk)
        if set(other.artifacts) & set(source.artifacts)
    }
    if not (rows and others):
        return False
    overlaps = {
        (each.earlier if each.later == source else each.later).source: each
        for each in overlaps_of(source)
    }
    for name in others.keys() - overlaps.keys():
        earlier, later = sorted((source, others[name]), key=_seniority)
        overlaps[name] = Overlap.objects.create(earlier=earlier, later=later)
    before = [each.is_copy for each in overlaps.values()]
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
        if _may_lead_to(score, state):
            return score
        if not _may_lead_to(state, score):
            return _common_start(score, state) if last is None else last
        last = state
    return last or Score()


def _seniority(source: TotalsSource) -> tuple[object, ...]:
    return source.first_read_at, source.pk


def _are_alike(one: Sequence[Reading], other: Sequence[Reading], *, by_time: bool) -> bool:
    """Whether two rows have ever had the same figures, or just the same best time."""
    ours, theirs = (
        {(by_time and score.time_ms) or score for _, score in readings if score.solves}
        for readings in (one, other)
    )
    return not ours.isdisjoint(theirs)


def _may_lead_to(earlier: Score, later: Score) -> bool:
    if earlier.is_faster_than(later) or earlier.attempts > later.attempts:
        return False
    return earlier.solves + later.is_faster_than(earlier) <= later.solves


def _common_start(one: Score, other: Score) -> Score:
    """The most that two scores can share when each has moved on. A better time took a solve."""
    solves = min(one.solves - one.is_faster_than(other), other.solves - other.is_faster_than(one))
    if solves <= 0:
        return Score()
    attempts = min(each.attempts * solves // each.solves for each in (one, other))
    return Score(solves, attempts, other.time_ms if one.is_faster_than(other) else one.time_ms)
