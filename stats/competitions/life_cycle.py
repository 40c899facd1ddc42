"""Opening, ending, repeating and freezing competitions when their rows say that it is time.

Each step reads the state again under the write lock, so it happens once however often it is run.
"""

import json
import logging
from collections.abc import Callable
from itertools import count
from time import monotonic

from django.db.models import Q
from django.utils import timezone

from stats.competitions import closing, entrants, rounds, scoring, servers, signals, windows
from stats.competitions.models import Competition, DatedSolve, Entrant, Entry, Placing
from stats.competitions.scoring import Score
from stats.core import slices
from stats.core.audit import SCHEDULE, Actor, audit
from stats.core.sql import insert, look_up, uuid_hex
from stats.core.transactions import writing
from stats.core.wakeups import CHANGED, wake
from stats.ingest.projector import writing_counted
from stats.models import Player
from stats.rankings import rank_keys, recounts
from stats.rankings.definitions import player_in

logger = logging.getLogger(__name__)

_State = Competition.State
_OVER = _State.FINAL, _State.CANCELLED


def advance_all() -> None:
    """Take every step that is due. A fault in one competition does not hold up the others."""
    now = timezone.now()
    due = Competition.objects.filter(
        Q(state=_State.SCHEDULED, starts_at__lte=now)
        | Q(state=_State.RUNNING, ends_at__lte=now)
        | Q(state__in=(_State.CLOSING, _State.REVIEW))
        | Q(recounts_due__gt=0)
    )
    for competition in due.order_by("starts_at", "pk"):
        try:
            advance(competition)
        except Competition.DoesNotExist:
            continue
        except Exception:
            logger.exception("%s cannot go on for now. The hub will try again.", competition)


def advance(competition: Competition) -> None:
    """Call it outside ``writing()``."""
    entrants.recount(competition)
    competition.refresh_from_db()
    for is_due, step in _STEPS:
        if is_due(competition):
            with writing_counted():
                competition.refresh_from_db()
                if is_due(competition):
                    step(competition)
    if competition.frozen_at and competition.state == _State.REVIEW:
        finish_freezing(competition)
    if competition.state in _OVER:
        drop_entrants(competition)


def set_state(competition: Competition, state: Competition.State) -> None:
    competition.state = state
    competition.recounts_due += state in _OVER
    competition.save(update_fields=["state", "recounts_due"])
    wake(CHANGED)


def open_if_due(competition: Competition) -> None:
    if _is_to_open(competition):
        _open(competition)


def is_counted(competition: Competition) -> bool:
    """Whether its standings have all of staff's changes, some of which take a while."""
    return not (competition.recounts_due or recounts.is_under_way())


def begin_freezing(competition: Competition, actor: Actor = SCHEDULE) -> None:
    """It needs ``writing_counted()``, and then ``finish_freezing``."""
    competition.frozen_at = timezone.now()
    competition.save(update_fields=["frozen_at"])
    audit(actor, "freeze result", str(competition))


def finish_freezing(competition: Competition) -> None:
    """Copy the entrants to placings, a slice at a time so that play goes on."""
    size = slices.SliceSize(first=200, least=50)
    while not competition.is_final:
        with writing():
            started, most = monotonic(), size.within(slices.SECONDS)
            competition.refresh_from_db()
            if competition.state != _State.REVIEW:
                return
            if _place_next(competition, most) < most:
                set_state(competition, _State.FINAL)
                signals.result_frozen.send(Competition, competition=competition)
        size.note(most, monotonic() - started)


def drop_entrants(competition: Competition) -> None:
    """Delete what was derived for a competition that is final or cancelled."""
    rows = Entrant.objects.filter(competition=competition)
    prefix = scoring.prefix_of(competition.pk)
    while keys := rank_keys.following(prefix, rank_keys.BUCKET_SIZE):
        with writing():
            rank_keys.move(keys, ())
    players = list(rows.order_by("player").values_list("player", flat=True))
    slices.write_in_slices(players, lambda some: rows.filter(player__in=some).delete(), least=100)
    with writing():
        DatedSolve.objects.filter(competition=competition).delete()
        Competition.objects.filter(pk=competition.pk).update(recounts_due=0)


def _is_to_open(competition: Competition) -> bool:
    return competition.state == _State.SCHEDULED and competition.has_begun


def _open(competition: Competition) -> None:
    """Builders may have renamed its puzzles since they were chosen."""
    known = servers.choices(with_draft=False)
    competition.stored_entries = [
        Entry(*known[entry.id][:3]) if entry.id in known else entry for entry in competition.entries
    ]
    competition.save(update_fields=["stored_entries"])
    set_state(competition, _State.RUNNING)
    audit(SCHEDULE, "open competition", str(competition))
    signals.competition_opened.send(Competition, competition=competition)


def _is_to_end(competition: Competition) -> bool:
    return competition.state == _State.RUNNING and competition.has_ended


def _end(competition: Competition) -> None:
    set_state(competition, _State.CLOSING)
    audit(SCHEDULE, "end competition", str(competition))
    signals.competition_ended.send(Competition, competition=competition)
    if competition.repeat in rounds.UNITS:
        _add_round(competition)


def _has_last_figures(competition: Competition) -> bool:
    return competition.state == _State.CLOSING and not closing.waiting_for(competition)


def _begin_review(competition: Competition) -> None:
    # What is read later, as from an import, has no bearing on it.
    competition.windows.filter(closed_at=None).update(closed_at=timezone.now())
    set_state(competition, _State.REVIEW)


def _is_to_freeze(competition: Competition) -> bool:
    return (
        competition.state == _State.REVIEW
        and not competition.frozen_at
        and competition.payment == Competition.Payment.AUTOMATIC
        and is_counted(competition)
        and closing.up_for_review(competition).is_clear
    )


_STEPS: tuple[tuple[Callable[[Competition], bool], Callable[[Competition], None]], ...] = (
    (_is_to_open, _open),
    (_is_to_end, _end),
    (_has_last_figures, _begin_review),
    (_is_to_freeze, begin_freezing),
)


def _add_round(earlier: Competition) -> None:
    later = Competition.objects.get(pk=earlier.pk)
    later.pk, later._state.adding, later.created_at = None, True, timezone.now()
    later.state, later.round = _State.SCHEDULED, earlier.round + 1
    later.starts_at, later.ends_at = rounds.next_dates(earlier, later.created_at)
    later.slug = _free_slug(f"{earlier.series}-{later.round}")
    later.recounts_due = int(later.has_begun)
    later.save()
    later.excluded_players.set(earlier.excluded_players.all())
    windows.hand_over(earlier, later)
    audit(SCHEDULE, "create competition", str(later))
    signals.competition_saved.send(Competition, competition=later)


def _free_slug(wanted: str) -> str:
    slugs = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(slug for slug in slugs if not Competition.objects.filter(slug=slug).exists())


def _place_next(competition: Competition, most: int) -> int:
    """Returns how many. A key with no entrant, who was erased meanwhile, keeps its rank."""
    last = competition.placings.order_by("-rank").values_list("rank", flat=True).first() or 0
    keys = rank_keys.at_offset(scoring.prefix_of(competition.pk), last, most)
    players = [player_in(key) for key in keys]
    seats = [(competition.pk, player) for player in players]
    found = look_up(Entrant, ("competition", "player"), seats, Score._fields)
    scores = {uuid_hex(player): score for _, player, *score in found}
    named = look_up(Player, ("uuid",), [(player,) for player in players], ("name",))
    names = {uuid_hex(player): name for player, name in named}
    erased = None, "", 0, 0, None, 0, json.dumps([(0, None)] * len(competition.entries))
    rows = [
        (competition.pk, rank, player, names[player] or player[:8], *scores[player])
        if player in scores
        else (competition.pk, rank, *erased)
        for rank, player in enumerate(players, last + 1)
    ]
    insert(Placing, ("competition", "rank", "player", "name", *Score._fields), rows)
    return len(rows)
