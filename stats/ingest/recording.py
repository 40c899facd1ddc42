"""Recording leaderboards, imported totals and names. Each needs its caller's ``writing()``.

Each is a fixed handful of statements, and reads only the rows of the players that it is given.
Nothing is recorded of an erased player.
"""

import gc
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from math import isqrt
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from stats.core.database import to_milliseconds
from stats.core.sql import db_datetime, insert, look_up, upsert, uuid_hex
from stats.ingest import renames, sources, wipes
from stats.ingest.identities import Identities, erased_among, identify
from stats.models import Growth, Leaderboard, Player, Source
from stats.rankings import feed, recounts, standings
from stats.rankings.definitions import Scope
from stats.rankings.feed import NewSolve
from stats.rankings.gains import UNDATED, Tally, When, gain
from stats.rankings.signals import chains_changed, standings_changed
from stats.totals import copies, counting, histories
from stats.totals.histories import Change, Score, Total

#: About how many totals fit in one short transaction.
_SLICE = 1000
#: A copied file is told by most of a slice's rows, so a slice must not be tiny.
LEAST_TOTALS = 100


class Listing(NamedTuple):
    entry: str
    kind: str
    title: str
    listed: bool
    #: A chain's puzzles.
    steps: Sequence[str] = ()
    chapter: str = ""
    description: str = ""
    mark: str = ""


def publish_leaderboards(listings: Collection[Listing]) -> None:
    """Make these, and only these, the published leaderboards."""
    before = counting.chains()
    Leaderboard.objects.filter(published=True).update(published=False)
    rows = [(*listing._replace(steps=json.dumps(listing.steps)), True) for listing in listings]
    upsert(Leaderboard, ("entry_id",), (*Listing._fields[1:], "published"), rows)
    changed = [each.entry for each in listings if list(each.steps) != before.get(each.entry, [])]
    if changed:
        chains_changed.send(Leaderboard, chains=changed)
    if changed and Source.objects.filter(imported=True).exists():
        recounts.begin(changed)


def describe_leaderboards(listings: Collection[Listing]) -> None:
    """Bring only their chapters, descriptions and marks up to date."""
    fields = "chapter", "description", "mark"
    stored = {entry: rest for entry, *rest in Leaderboard.objects.values_list("pk", *fields)}
    for listing in listings:
        values = {field: getattr(listing, field) for field in fields}
        if stored.get(listing.entry) != list(values.values()):
            Leaderboard.objects.filter(pk=listing.entry).update(**values)


def record_names(names: Mapping[str, str], *, dates: Mapping[str, datetime] | None = None) -> int:
    """Note the names in a usercache, by UUID, and return how many changed.

    A name replaces none that is known from later than its date; one with no date replaces none
    that has one.
    """
    named = {uuid_hex(uuid): name[:64] for uuid, name in names.items()}
    for uuid in erased_among(named):
        del named[uuid]
    return _record_cached_names(named, {uuid_hex(key): at for key, at in (dates or {}).items()})


def _record_cached_names(names: Mapping[str, str], dates: Mapping[str, datetime]) -> int:
    stored = look_up(Player, ("uuid",), [(key,) for key in names], ("name", "seen_at", "named_at"))
    known = {
        uuid_hex(uuid): (name, max(map(to_milliseconds, filter(None, moments)), default=0))
        for uuid, name, *moments in stored
    }
    now, rows, changed = timezone.now(), [], 0
    for uuid, name in names.items():
        old_name, old_date = known.get(uuid, ("", 0))
        # A server whose clock runs ahead must not outrank later play.
        date = min(dates[uuid], now) if uuid in dates else None
        if not old_date or (date and to_milliseconds(date) > old_date):
            rows.append((uuid, name, name.casefold(), date and db_datetime(date)))
            changed += name != old_name
    upsert(Player, ("uuid",), ("name", "folded_name", "named_at"), rows)
    return changed


def record_totals(
    source: str,
    totals: Collection[Total],
    *,
    artifact: str = "",
    reread: bool = False,
    is_import: bool = False,
) -> int:
    """Add what has grown since this source was last read, and return how many rows did.

    What a known row has gained is dated now. A new row has no date and belongs to no period,
    unless ``reread`` says that the source has been read whole before, and lacked it then.
    A source that is no server goes by its ``artifact``'s id. Cut many into slices.
    An import may be any server's file, of any age, where a link shows a server as it is now.
    """
    source, now = source or "imported", timezone.now()
    reported = _highest(totals)
    who = identify({player for player, _ in reported})
    _catch_up_with_rename(source, who)
    if not is_import:
        wipes.note(source, reported, now)
    kept = _unerased(reported, who)
    if not (changes := histories.store(source, kept, who.new, now, reread=reread)):
        return 0
    entries = {change.entry for change in changes}
    _add_leaderboards(entries)
    note_sources({(entry, source, True) for entry in entries})
    origin = sources.note_changes(source, artifact, changes, reported, now, is_import=is_import)
    # Nearly always each change simply counts, and the standings need not be read afresh.
    if (
        origin.removed
        or entries & counting.struck_entries()
        or copies.may_be_shared(origin, changes, now)
    ):
        _recount(source, changes, entries, who, now)
        return len(changes)
    solves, gains, today = [], Tally.of_ranked_periods(), When.at(now)
    for player, entry, added, is_dated, _ in changes:
        when = today if is_dated else UNDATED
        gains.add_all(who.owners[player], entry, source, when, gain(*added, when))
        if is_dated and added.solves:
            solves.append(
                NewSolve(entry, player, None, source, db_datetime(now), added.solves, added.time_ms)
            )
    count_gains(gains, solves, who)
    solvers = {UUID(who.owners[solve.player]) for solve in solves}
    standings_changed.send(Growth, players=solvers, entries=entries)
    if chains := counting.chains_with(entries):
        _recount(source, changes, chains, who, now)
    return len(changes)


def record_carried(source: str, totals: Collection[Total], *, artifact: str) -> None:
    """Note that a server has a file which this hub wrote. What that adds is counted already."""
    reported, now = _highest(totals), timezone.now()
    who, carried = identify({player for player, _ in reported}), Growth.Cause.CARRIED
    _catch_up_with_rename(source, who)
    wipes.note(source, reported, now)
    kept = _unerased(reported, who)
    if changes := histories.store(source, kept, who.new, now, reread=True, cause=carried):
        entries = {change.entry for change in changes}
        _add_leaderboards(entries)
        sources.note_carried(source, artifact, now)


@contextmanager
def in_writing_order(totals: Iterable[Total]) -> Iterator[list[Total]]:
    """A large import, ordered for ``write_in_slices``.

    Any slice holds a narrow range both of UUIDs and of times, and so rewrites few pages.
    """
    rows = sorted(totals, key=lambda total: total.player.int)
    width = _SLICE * (isqrt(len(rows) // _SLICE) or 1)
    with ExitStack() as stack:
        if width > _SLICE:
            for first in range(0, len(rows), width):
                band = slice(first, first + width)
                rows[band] = sorted(rows[band], key=lambda total: total.best_time_ms)
            # Or the collector would walk the whole import again every few slices.
            gc.freeze()
            stack.callback(gc.unfreeze)
        yield rows


def _highest(totals: Collection[Total]) -> dict[tuple[str, str], Score]:
    """By player and entry. A figure below zero counts as none."""
    found: dict[tuple[str, str], Score] = {}
    for entry, player, attempts, solves, time_ms in totals:
        key = uuid_hex(player), entry
        score = Score(max(solves, 0), max(attempts, 0), time_ms if time_ms > 0 else None)
        found[key] = found[key].most(score) if key in found else score
    return found


def _unerased(
    reported: Mapping[tuple[str, str], Score], who: Identities
) -> dict[tuple[str, str], Score]:
    return {key: score for key, score in reported.items() if key[0] in who.owners}


def _add_leaderboards(entries: set[str]) -> None:
    known = look_up(Leaderboard, ("entry_id",), [(entry,) for entry in entries])
    Leaderboard.objects.bulk_create(map(Leaderboard, entries - {entry for (entry,) in known}))


def _catch_up_with_rename(source: str, who: Identities) -> None:
    """Or totals that still have the server's old name would be taken for new ones."""
    for old in renames.former_names(source):
        renames.move_players([UUID(player) for player in who.owners], old, source)


def _recount(
    source: str,
    changes: Collection[Change],
    entries: Collection[str],
    who: Identities,
    now: datetime,
) -> None:
    """Post the new solves that count on some leaderboards, and work their standings out afresh."""
    grown = {UUID(change.player) for change in changes if change.is_dated}
    latest = {
        (each.player.hex, each.entry): each.network
        for each in counting.gains(grown, {*entries, *counting.chains_with(entries)})
        if (each.source, each.at) == (source, now)
    }
    solves = [
        NewSolve(entry, player, None, source, db_datetime(now), added.solves, added.time_ms)
        for (player, entry), added in sorted(latest.items())
        if added.solves
    ]
    before = standings.stored({(who.owners[each.player], Scope(each.entry)) for each in solves})
    feed.post(solves, who.owners, who.hidden, before)
    standings.restate({UUID(who.owners[change.player]) for change in changes}, *entries)


def note_sources(rows: Collection[tuple[str, str, bool]]) -> None:
    fields = "leaderboard", "name", "imported"
    insert(Source, fields, rows, key=fields)


def count_gains(gains: Tally, solves: Sequence[NewSolve], who: Identities) -> None:
    before = standings.stored(seat for seat in gains if seat[0] not in who.new)
    feed.post(solves, who.owners, who.hidden, before)
    standings.advance(before, gains, who.hidden)
