"""Keeping live standings: run by run, or afresh from runs and totals. It needs ``writing()``."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from uuid import UUID

from django.db.models import F, Q
from django.utils import timezone

from stats.competitions import scoring
from stats.competitions.counting import ENDINGS, Rules, finished_at
from stats.competitions.models import Competition, Entrant
from stats.competitions.scoring import Score, Solves, Tally
from stats.core.slices import write_in_slices
from stats.core.sql import db_datetime, look_up, run, upsert, uuid_hex
from stats.core.transactions import writing
from stats.core.wakeups import CHANGED, wake
from stats.ingest.identities import Identities
from stats.ingest.runs import RunChange
from stats.models import Player
from stats.rankings import rank_keys

_KEY = "competition", "player"
# The projector asks this for each batch.
_UNDER_WAY = """
    SELECT id FROM competitions_competition
    WHERE state IN ('scheduled', 'running', 'closing', 'review')
    AND frozen_at IS NULL AND starts_at <= %s"""


def under_way() -> list[Rules]:
    """Those that have begun by the clock, so that no play is missed while Celery is away."""
    if not (found := run(_UNDER_WAY, [db_datetime(timezone.now())])):
        return []
    return [Rules(each) for each in Competition.objects.filter(pk__in=[pk for (pk,) in found])]


def add_runs(changes: Iterable[RunChange], who: Identities) -> None:
    ended = [change for change in changes if change.report.result.ending in ENDINGS]
    for rules in under_way() if ended else ():
        gains: dict[str, Tally] = defaultdict(dict)
        for _, player, report, _, when, _ in ended:
            owner, time_ms = who.owners[player], getattr(report.result, "time_ms", 0)
            date = finished_at(report.start_date, when.date, time_ms)
            # An area's run that overlapped another's sets no time.
            time_ms *= not getattr(report.result, "tainted", False)
            solves = rules.of_run(report.entry, report.server, report.result.ending, date, time_ms)
            if solves and owner not in who.hidden and owner not in rules.excluded:
                scoring.add(gains[owner], report.entry, solves)
        before = _stored(rules.competition, gains)
        for owner, (_, tally) in before.items():
            for entry, earlier in json.loads(tally).items():
                scoring.add(gains[owner], entry, Solves(*earlier))
        _store(rules, before, gains)


def restate_everywhere(players: Collection[UUID], entries: Collection[str] | None = None) -> None:
    """In each competition that is under way, or in those with one of these entries."""
    for rules in under_way() if players else ():
        if entries is None or not rules.entries.isdisjoint(entries):
            restate(rules, players)


def restate(rules: Rules, players: Collection[UUID]) -> None:
    """Work out afresh the standings of these UUIDs, and of those into whom they are merged."""
    merged = Player.objects.filter(pk__in=players, merged_into__isnull=False)
    concerned = {*players, *merged.values_list("merged_into", flat=True)}
    family = Player.objects.filter(Q(pk__in=concerned) | Q(merged_into__in=concerned))
    rows = list(family.values_list("pk", "merged_into", "hidden"))
    unranked = rules.excluded | {pk.hex for pk, owner, hidden in rows if hidden and not owner}
    owners = {pk: (owner or pk).hex for pk, owner, _ in rows if (owner or pk).hex not in unranked}
    before = _stored(rules.competition, [player.hex for player in concerned])
    _store(rules, before, rules.tallies(owners))


def ask_for_recounts(chains: Collection[str]) -> None:
    """For the competitions of chains whose puzzles have changed. Celery does them."""
    due = [each.competition.pk for each in under_way() if each.steps_of.keys() & set(chains)]
    Competition.objects.filter(pk__in=due).update(recounts_due=F("recounts_due") + 1)


def recount(competition: Competition, *, most: int | None = None) -> None:
    """Do a recount that is due, unless it has over ``most`` players. Call it outside ``writing()``.

    It can be cut short, and be run by two processes at once.
    """
    live = Competition.objects.live().filter(pk=competition.pk)
    if (competition_now := live.exclude(recounts_due=0).first()) is None:
        return
    rules, players = Rules(competition_now), set[UUID]()
    for rows in (rules.runs(), rules.growth(), Entrant.objects.filter(competition=competition)):
        found = rows.values_list("player", flat=True).distinct()
        players.update(found if most is None else found[: most + 1])
    if most is not None and len(players) > most:
        return

    def restate_some(some: Sequence[UUID]) -> None:
        if current := live.first():
            restate(Rules(current), some)

    write_in_slices(sorted(players, key=lambda player: player.int), restate_some)
    with writing():
        live.filter(recounts_due=competition_now.recounts_due).update(recounts_due=0)
        wake(CHANGED)


def _stored(competition: Competition, players: Iterable[str]) -> dict[str, tuple[bytes, str]]:
    """Each one's position, and their tally as JSON."""
    keys = [(competition.pk, player) for player in players]
    rows = look_up(Entrant, _KEY, keys, ("position", "tally"))
    return {uuid_hex(player): (bytes(position), tally) for _, player, position, tally in rows}


def _store(
    rules: Rules, before: Mapping[str, tuple[bytes, str]], after: Mapping[str, Tally]
) -> None:
    competition, rows, new = rules.competition, [], set()
    for player, tally in after.items():
        score = scoring.score_of(tally, rules.steps_of, competition.ranking)
        position = scoring.position_of(player, score, competition.ranking)
        texts = json.dumps(score.progress), json.dumps(tally, sort_keys=True)
        rows.append((competition.pk, player, position, *score[:-1], *texts))
        new.add(position)
    upsert(Entrant, _KEY, ("position", *Score._fields, "tally"), rows)
    if gone := [UUID(player) for player in before.keys() - after.keys()]:
        Entrant.objects.filter(competition=competition, player__in=gone).delete()
    old, prefix = {position for position, _ in before.values()}, scoring.prefix_of(competition.pk)
    # The new keys are taken out too, so that a rebuild mends whatever it finds.
    rank_keys.move(
        [prefix + position for position in old | new if position],
        [prefix + position for position in new if position],
    )
