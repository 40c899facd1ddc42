"""Merging imported facts and group solves into live play. Each needs a ``writing()`` around it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone

from puzzles.formats.erasure import erased
from puzzles.formats.models import ImportedFact
from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.artifact import GROUP_SOLVES
from puzzles.formats.typewriter.facts import UUID_TEXT, FactValue
from puzzles.play.models import Fact, GroupSolve, Presence
from puzzles.rules.notices import FactChanged, GroupSolved
from puzzles.servers import notice_batches
from stats.core.sql import db_datetime, unindexed, upsert
from stats.core.transactions import writing
from stats.ingest.renames import former_names

#: A world's group is a UUID, like a player's, but a fact has few worlds.
_FEW = 100


def merge_facts(server: str, values: Sequence[FactValue]) -> int:
    """Note a server's values, make live those that are the newest, and count the new ones.

    Give a few thousand at most. A value that was read before is not applied again, so that a
    server whose clock runs ahead cannot undo later play.
    """
    groups = {fact.group for fact in values}
    groups -= erased(groups)
    for former in former_names(server):
        with writing(exclusive=True):
            theirs = ImportedFact.objects.alias(name=unindexed("server"))
            theirs.filter(group__in=groups, name=former).update(server=server)
            Fact.objects.filter(group__in=groups, origin=former).update(origin=server)
    seen = ImportedFact.objects.filter(group__in=groups).values_list(
        "server", "entry", "group", "value", "last_update"
    )
    known = {row[1:3]: FactValue(*row[1:]) for row in seen if row[0] == server}
    news = [
        fact
        for fact in values
        if fact.group in groups
        if (old := known.get(fact[:2])) is None
        or (old != fact and old.last_update <= fact.last_update)
    ]
    if not news:
        return 0
    key = "server", "entry", "group"
    upsert(ImportedFact, key, ("value", "last_update"), [(server, *fact) for fact in news])
    with writing(exclusive=True):
        stored = Fact.objects.filter(group__in=groups).values_list(
            "entry", "group", "updated_at", "origin"
        )
        live = {(entry, group): (written_at, origin) for entry, group, written_at, origin in stored}
        zone, rows = timezone.get_default_timezone(), []
        for fact in news:
            at, current = fact.written_at(zone), live.get(fact[:2])
            if current is None or current[0] < at or current == (at, server):
                rows.append((fact.entry, fact.group, fact.value, db_datetime(at), server))
        upsert(Fact, ("entry", "group"), ("value", "updated_at", "origin"), rows)
        _tell_play([FactChanged(entry, group) for entry, group, *_ in rows])
    return len(news)


def merge_group_solves(rest: Mapping[str, Any], before: Mapping[str, Any]) -> None:
    """Add those that the last read of this artifact lacked; the others may have been reset."""
    solves = sorted(_group_solves(rest) - _group_solves(before))
    rows = (GroupSolve(puzzle=puzzle, group=group) for puzzle, group in solves)
    GroupSolve.objects.bulk_create(rows, ignore_conflicts=True)
    if solves:
        notice_batches.post([GroupSolved(*solve) for solve in solves])


def _tell_play(changes: list[FactChanged]) -> None:
    """Of a fact with many values, only those of shared groups and of online players are news."""
    counts = Counter(each.fact for each in changes)
    online = {str(player) for player in Presence.objects.values_list("player", flat=True)}
    news = [
        each
        for each in changes
        if counts[each.fact] <= _FEW or each.group in online or not UUID_TEXT.fullmatch(each.group)
    ]
    if online and news:
        notice_batches.post(news)


def _group_solves(rest: Mapping[str, Any]) -> set[tuple[str, str]]:
    solved = rest.get(GROUP_SOLVES)
    return {
        (puzzle, group)
        for puzzle, groups in (solved.items() if isinstance(solved, dict) else ())
        for group in (groups if isinstance(groups, list) else ())
        if isinstance(group, str) and (puzzle + group).isprintable()
        if len(puzzle) <= limits.ID_LENGTH and len(group) <= limits.GROUP_LENGTH
    }
