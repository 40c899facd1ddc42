"""What imported totals count for, once copies, strikes, removed sources and chains are allowed for.

All of it follows from stored rows, so a change by staff needs only a recount, and can be undone.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

from stats.core.sql import run
from stats.models import Growth, Overlap, Strike, TotalsSource
from stats.totals import copies, histories
from stats.totals.copies import NEVER, Past, date_of
from stats.totals.histories import Histories, Reading, Score

_CHAINS = "SELECT entry_id, steps FROM stats_leaderboard WHERE steps <> '[]'"


class Gain(NamedTuple):
    """What one reading adds to its own server's board, and to the network's."""

    player: UUID
    entry: str
    source: str
    at: datetime | None
    own: Score
    network: Score


class Strikes:
    """Up to when some players' play is struck out."""

    def __init__(self, players: Collection[UUID]) -> None:
        rows = Strike.objects.filter(player=None) | Strike.objects.filter(player__in=players)
        latest_last = rows.order_by("at").values_list("player", "leaderboard", "at")
        self._latest: dict[tuple[UUID | None, str], datetime] = {
            (player, entry): at for player, entry, at in latest_last
        }

    def until(self, player: UUID, entry: str) -> datetime:
        return max(self._latest.get((who, entry), NEVER) for who in (player, None))


def chains() -> dict[str, list[str]]:
    """Each chain's puzzles."""
    return {entry: json.loads(steps) for entry, steps in run(_CHAINS)}


def struck_entries() -> set[str]:
    """The leaderboards that have a strike."""
    return {entry for (entry,) in run("SELECT DISTINCT leaderboard_id FROM stats_strike")}


def chains_with(entries: Collection[str]) -> set[str]:
    return {chain for chain, steps in chains().items() if not set(steps).isdisjoint(entries)}


def gains(
    players: Collection[UUID], entries: Collection[str] | None = None, *, derive: bool = True
) -> Iterator[Gain]:
    """Oldest first for each row. Without ``derive``, a chain gets nothing from its puzzles."""
    steps_of = {
        chain: steps
        for chain, steps in (chains() if derive else {}).items()
        if entries is None or chain in entries
    }
    needed = None if entries is None else set(entries).union(*steps_of.values())
    if not (stored := histories.load(players, needed)):
        return
    sources, strikes = _Sources(), Strikes(players)
    for player, by_entry in stored.items():
        for entry, by_source in by_entry.items():
            if entry not in steps_of and (entries is None or entry in entries):
                yield from sources.gains(player, entry, by_source, strikes.until(player, entry))
        for chain, steps in steps_of.items():
            if chain in by_entry or by_entry.keys() >= set(steps):
                parts: list[Gain] = []
                for entry in by_entry.keys() & {chain, *steps}:
                    struck = max(strikes.until(player, entry), strikes.until(player, chain))
                    parts += sources.gains(player, entry, by_entry[entry], struck)
                yield from _chain_gains(chain, steps, parts)


class _Sources:
    def __init__(self) -> None:
        self._by_name = {each.source: each for each in TotalsSource.objects.all()}
        by_id = {each.pk: each for each in self._by_name.values()}
        #: For each source, those to which it leaves what they share, and whether it is their copy.
        self._yields_to: dict[str, list[tuple[TotalsSource, bool]]] = defaultdict(list)
        for overlap in Overlap.objects.all():
            earlier, later = by_id[overlap.earlier_id], by_id[overlap.later_id]
            if not later.separate:
                self._yields_to[later.source].append((earlier, overlap.is_copy))
                if later.is_named and not earlier.is_named:
                    self._yields_to[earlier.source].append((later, overlap.is_copy))

    def gains(self, player: UUID, entry: str, rows: Histories, struck: datetime) -> Iterator[Gain]:
        for name, readings in rows.items():
            source, before = self._by_name[name], Score()
            #: By best time, the last struck state that had it. A wiped file may be put back.
            gone: dict[int, Score] = {}
            for reading in () if source.removed else readings:
                score = reading.score
                if date_of(source, reading) <= struck:
                    if score.time_ms:
                        gone[score.time_ms] = score
                elif reading.cause == Growth.Cause.PLAYED:
                    void, counted = self._shares(source, reading, rows, struck)
                    void = void.most(before).most(gone.get(score.time_ms or 0, Score()))
                    own, network = score.beyond(void), score.beyond(void.most(counted))
                    yield Gain(player, entry, name, reading.at, own, network)
                before = score

    def _shares(
        self, source: TotalsSource, reading: Reading, rows: Histories, struck: datetime
    ) -> tuple[Score, Score]:
        """What a reading shares with others' struck figures, and with those that they count."""
        void, counted = [], []
        for other, found, is_copy in self._originals(source, reading, rows):
            if known := _same_side_of_wipe(reading, found):
                if gone := [each.score for each in known if date_of(other, each) <= struck]:
                    void.append(Past(gone, is_copy))
                if not other.removed:
                    counted.append(Past([each.score for each in known], is_copy))
        shared = copies.shared if source.is_named else copies.shared_by_file
        return shared(reading.score, void), shared(reading.score, counted)

    def _originals(
        self, source: TotalsSource, reading: Reading, rows: Histories
    ) -> Iterator[tuple[TotalsSource, list[Reading], bool]]:
        """The sources and readings whose play this may hold, and whether it is their copy."""
        if reading.copy_of is None:
            if reading.at and source.is_named:
                return
            for other, is_copy in self._yields_to[source.source]:
                theirs = rows.get(other.source, [])
                yield other, copies.comparable(source, reading, other, theirs), is_copy
        elif not source.separate:
            for name, theirs in rows.items():
                other = self._by_name[name]
                if other != source and set(other.artifacts) & set(source.artifacts):
                    known = copies.read_before(source, reading, rows[source.source], other, theirs)
                    yield other, known, other.pk == reading.copy_of


def _same_side_of_wipe(reading: Reading, theirs: Sequence[Reading]) -> Sequence[Reading]:
    """A copy of a file that has been wiped has nothing of what that held before."""
    latest, time_ms = histories.since_wipe(theirs), reading.score.time_ms
    return latest if time_ms and any(each.score.time_ms == time_ms for each in latest) else theirs


def _chain_gains(chain: str, steps: list[str], parts: list[Gain]) -> Iterator[Gain]:
    """A chain is played on one server, so each source's puzzles are taken by themselves."""
    parts.sort(key=lambda part: (part.source, part.at or NEVER))
    for source, of_source in groupby(parts, lambda part: part.source):
        whole: dict[str, Score] = defaultdict(Score)
        elsewhere: dict[str, Score] = defaultdict(Score)
        own = network = Score()
        for at, together in groupby(of_source, lambda part: part.at):
            for part in together:
                whole[part.entry] = whole[part.entry].plus(part.own)
                elsewhere[part.entry] = elsewhere[part.entry].plus(part.own.beyond(part.network))
            now_own = _chain_score(chain, steps, whole)
            now_network = now_own.beyond(_chain_score(chain, steps, elsewhere))
            yield Gain(
                part.player, chain, source, at, now_own.beyond(own), now_network.beyond(network)
            )
            own, network = now_own, network.most(now_network)


def _chain_score(chain: str, steps: list[str], scores: Mapping[str, Score]) -> Score:
    """Solved as often as its least solved puzzle, in the sum of their best times."""
    rooms = [scores[step] for step in set(steps)]
    times = [room.time_ms or 0 for room in rooms]
    solves, attempts = min(room.solves for room in rooms), sum(room.attempts for room in rooms)
    derived = Score(solves, attempts, sum(times) if all(times) else None) if solves else Score()
    # An artifact that a hub wrote has a row for the chain itself, of the same play.
    return derived.most(scores[chain])
