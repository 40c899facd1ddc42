"""Competitions that have been won, and what became of their prizes."""

from datetime import timedelta
from unittest import mock
from uuid import UUID

from django.utils import timezone

from puzzles.play.actions.prizes import follow_up
from puzzles.play.models import PrizePayment
from stats.competitions import actions, closing, life_cycle
from stats.competitions.models import Competition, Prize
from stats.competitions.terms import Terms
from stats.models import Leaderboard
from tests.stats.plays import name, record, report

DIAMOND = "give %player_name% diamond 1"


def running(*prizes, slug="cup", entry="vault", **terms):
    now = timezone.now()
    Leaderboard.objects.get_or_create(
        pk=entry, defaults={"kind": "Lever Order", "title": entry.title(), "published": True}
    )
    dates = now - timedelta(hours=1), now + timedelta(hours=1)
    terms = {"title": slug.title(), "ranking": "most_solves", "prizes": prizes} | terms
    wanted = Terms(slug, terms.pop("title"), [entry], *dates, **terms)
    return actions.create_competition(wanted, actor="test")


def solve(player, entry="vault"):
    """It ended a while ago, so that it counts even if the competition ends now."""
    with mock.patch.object(timezone, "now", return_value=timezone.now() - timedelta(minutes=1)):
        whole = report(player, entry=entry)
    record(whole)


def finish(competition):
    """End it now, without waiting for any server."""
    Competition.objects.filter(pk=competition.pk, ends_at__gt=timezone.now()).update(
        ends_at=timezone.now()
    )
    life_cycle.advance(competition)
    for each in closing.waiting_for(competition):
        actions.stop_waiting(competition.slug, each.server, actor="test")
    life_cycle.advance(competition)
    assert competition.is_final
    return competition


def played(command=DIAMOND, *, slug="cup", **winners):
    """A competition with a prize for each of these names and UUIDs, who rank in this order."""
    competition = running(Prize(1, len(winners), command, "A diamond"), slug=slug, entry=slug)
    name({UUID(str(uuid)): each for each, uuid in winners.items()})
    for solves, uuid in enumerate(reversed(winners.values()), 1):
        for _ in range(solves):
            solve(uuid, slug)
    return competition


def won(*arguments, **winners):
    return finish(played(*arguments, **winners))


def states():
    follow_up()
    return list(PrizePayment.objects.order_by("pk").values_list("state", flat=True))


def seen():
    """All the payments, as staff's page has them."""
    return dict(PrizePayment.objects.values_list("pk", "attempt"))


def time_out():
    PrizePayment.objects.update(changed_at=timezone.now() - timedelta(minutes=3))
