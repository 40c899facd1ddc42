"""Telling staff how far each prize has got, and why."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Case, QuerySet, When

from puzzles.link.models import Link
from puzzles.link.prizes import why_unable
from puzzles.play.actions.prizes import OPEN, SENDABLE
from puzzles.play.models import PrizePayment
from puzzles.servers.models import LINK, GameServer, Stream

State, Doubt = PrizePayment.State, PrizePayment.Doubt
PAGE = 50
#: Nothing more happens to these until staff decide.
STUCK = State.UNSURE, State.FAILED
_DOUBTS: dict[str, str] = {
    Doubt.NO_ANSWER: "It was sent to {server}, which has not said whether it ran.",
    Doubt.UNCLEAR_ANSWER: (
        "It was sent to {server}, whose console did not confirm it. Most plugins' commands work "
        "without an answer that the hub knows."
    ),
    Doubt.RESTORE: "A backup was restored, and it may have been paid since that backup was made.",
    Doubt.SERVER_GONE: "Its server was removed or linked before it said whether it ran.",
}


class PaymentRow(NamedTuple):
    payment: PrizePayment
    detail: str

    @property
    def mark(self) -> str:
        """Names the payment in a form, as it is shown now."""
        return f"{self.payment.pk}-{self.payment.attempt}"

    @property
    def is_sendable(self) -> bool:
        return self.payment.state in SENDABLE

    @property
    def is_open(self) -> bool:
        return self.payment.state in OPEN


class Obstacles(NamedTuple):
    #: The linked servers that cannot pay prizes, each with the reason.
    servers: list[tuple[GameServer, str]]
    #: Whether any server can.
    has_payer: bool


def in_order(payments: QuerySet[PrizePayment]) -> QuerySet[PrizePayment]:
    """Those that need staff come first."""
    needs_staff = Case(When(state__in=STUCK, then=0), default=1)
    rows = payments.select_related("player", "server", "competition")
    return rows.order_by(needs_staff, "-competition_id", "pk")


def rows_of(payments: Iterable[PrizePayment]) -> list[PaymentRow]:
    return [PaymentRow(payment, _detail(payment)) for payment in payments]


def obstacles() -> Obstacles:
    links = Link.objects.current().light().order_by("server__name")
    reasons = [(link.server, why_unable(link)) for link in links]
    hosted = Stream.objects.exclude(features=[LINK]).filter(connected=True)
    has_payer = not all(why for _, why in reasons) or any(each.online for each in hosted)
    return Obstacles([(server, why) for server, why in reasons if why], has_payer)


def _detail(payment: PrizePayment) -> str:
    server = payment.server or "a server that has been removed"
    match payment.state:
        case State.WAITING:
            return f"It is paid when {payment.player} is next online."
        case State.SENT:
            return f"It was sent to {server}, which has not answered yet."
        case State.UNSURE:
            return _DOUBTS[payment.doubt].format(server=server)
        case State.FAILED:
            return f"The console of {server} refused it, so it did not run."
        case State.CANCELLED:
            return f"Cancelled by {payment.settled_by}."
    if payment.settled_by:
        return f"Marked as paid by {payment.settled_by}."
    return f"It ran on {server}."
