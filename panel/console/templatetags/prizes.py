"""Prizes on the console's pages."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import template

from panel.console import prizes
from puzzles.play.models import PrizePayment
from stats.competitions.models import Competition
from stats.ingest.families import Families

register = template.Library()
State = PrizePayment.State


@register.simple_tag
def stuck_prizes() -> int:
    return PrizePayment.objects.filter(state__in=prizes.STUCK).count()


@register.simple_tag
def prizes_of(player: UUID) -> list[PrizePayment]:
    theirs = PrizePayment.objects.filter(
        player__in=[UUID(each) for each in Families().of(str(player))]
    )
    return list(prizes.in_order(theirs))


@register.inclusion_tag("console/prizes/competition.html", takes_context=True)
def competition_prizes(context: template.Context, competition: Competition) -> dict[str, Any]:
    payments = prizes.in_order(competition.prize_payments.all())
    return _page(context) | {
        "competition": competition,
        "payments": list(payments[: prizes.PAGE]),
        "total": payments.count(),
    }


@register.inclusion_tag("console/prizes/obstacles.html", takes_context=True)
def prize_obstacles(context: template.Context) -> dict[str, Any]:
    return _page(context) | {"obstacles": prizes.obstacles()}


@register.inclusion_tag("console/prizes/table.html", takes_context=True)
def prize_table(
    context: template.Context, payments: Iterable[PrizePayment], *, with_competition: bool = False
) -> dict[str, Any]:
    rows = prizes.rows_of(payments)
    return _page(context) | {
        "rows": rows,
        "unsure": [row.mark for row in rows if row.payment.state == State.UNSURE],
        "needs_staff": any(row.payment.state in prizes.STUCK for row in rows),
        "has_waiting": any(row.payment.state == State.WAITING for row in rows),
        "with_competition": with_competition,
    }


def _page(context: template.Context) -> dict[str, Any]:
    return {name: context[name] for name in ("request", "powers")}
