"""Turning a frozen result into payments, following them up, and staff's decisions on them."""

from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from puzzles.play.models import PrizePayment, Restore, SentEffect
from puzzles.play.storage.prizes import move, offer_to_hosted
from stats.actions.moderation import player_subject
from stats.competitions.models import Competition
from stats.competitions.terms import command_fault
from stats.core.audit import Actor, actor_name, audit_each
from stats.core.errors import RefusedError
from stats.core.transactions import writing

State = PrizePayment.State
Doubt = PrizePayment.Doubt
#: One that has had no answer for this long may have run or not.
PATIENCE = timedelta(minutes=2)
#: The states in which staff can send a payment again, and in which they can end it.
SENDABLE = State.UNSURE, State.FAILED, State.CANCELLED
OPEN = State.WAITING, State.UNSURE, State.FAILED
#: Payments' ids, each with the ``attempt`` that staff saw. So no decision is carried out twice.
Seen = Mapping[int, int]


def create_payments(competition: Competition) -> None:
    """Inside the transaction that makes its result final."""
    # A restored hub closes again what it had closed, and perhaps paid, after the backup.
    is_in_doubt = Restore.objects.filter(at__gte=competition.ends_at).exists()
    doubt = {"state": State.UNSURE, "doubt": Doubt.RESTORE} if is_in_doubt else {}
    last = max((prize.to_rank for prize in competition.prizes), default=0)
    winners = competition.placings.filter(rank__lte=last).exclude(player=None)
    payments = PrizePayment.objects.bulk_create(
        PrizePayment(
            competition=competition, player_id=player, rank=rank,
            label=prize.label, command=prize.command, **doubt,
        )
        for rank, player in winners.values_list("rank", "player")
        for prize in competition.prizes_for(rank)
    )  # fmt: skip
    if payments:
        offer_to_hosted(each.player_id for each in payments)


def check_all_settled(competition: Competition) -> None:
    if competition.prize_payments.exclude(state__in=(State.PAID, State.CANCELLED)).exists():
        raise RefusedError(
            f"Some prizes of {competition} are unpaid. Cancel them or mark them as paid first."
        )


def follow_up() -> None:
    """Note what hosted servers have run, and what has had no answer for too long."""
    overdue = PrizePayment.objects.filter(
        state=State.SENT, changed_at__lt=timezone.now() - PATIENCE
    )
    if _applied().exists() or overdue.exists():
        with writing():
            _note_applied()
            # Its effect stays in the outbox: a server that returns runs it only if it has not.
            move(overdue, State.UNSURE, doubt=Doubt.NO_ANSWER, effect_number=F("effect_number"))


def doubt_after_restore() -> int:
    """Leave to staff all that was unpaid at the backup, and return how many that was."""
    with writing():
        Restore.objects.create()
        _note_applied()
        unpaid = PrizePayment.objects.filter(state__in=(*OPEN, State.SENT))
        _recall(unpaid)
        return move(unpaid, State.UNSURE, doubt=Doubt.RESTORE)


def send_again(seen: Seen, *, command: str = "", actor: Actor) -> int:
    """Pay them when their winners are next online, with another command if one is given."""
    if command and (fault := command_fault(command)):
        raise RefusedError(f"The prize was not sent: {fault}.")
    with writing(exclusive=True):
        changed = {"command": command} if command else {}
        payments = _decide(seen, SENDABLE, State.WAITING, "send_prize_again", actor, **changed)
        offer_to_hosted(each.player_id for each in payments)
    return len(payments)


def mark_paid(seen: Seen, *, actor: Actor) -> int:
    with writing(exclusive=True):
        return len(_decide(seen, OPEN, State.PAID, "mark_prize_paid", actor))


def cancel(seen: Seen, *, actor: Actor) -> int:
    with writing(exclusive=True):
        return len(_decide(seen, OPEN, State.CANCELLED, "cancel_prize", actor))


def _decide(
    seen: Seen, states: Collection[State], state: State, action: str, actor: Actor, **changed: Any
) -> list[PrizePayment]:
    _note_applied()
    rows = PrizePayment.objects.filter(pk__in=seen, state__in=states)
    payments = [
        each for each in rows.select_related("player", "competition")
        if each.attempt == seen[each.pk]
    ]  # fmt: skip
    if not payments:
        raise RefusedError("Nothing was changed: that prize has moved on since the page was shown.")
    audit_each(actor, [
        (
            action,
            f"{each.competition} for {player_subject(each.player)}",
            {"state": each.state, "command": each.command},
            {"state": state.value, "command": each.command} | changed,
        )
        for each in payments
    ])  # fmt: skip
    chosen = PrizePayment.objects.filter(pk__in=[each.pk for each in payments])
    _recall(chosen)
    move(
        chosen, state, attempt=F("attempt") + 1, answer="", server=None,
        settled_by="" if state == State.WAITING else actor_name(actor), **changed,
    )  # fmt: skip
    return payments


def _applied() -> QuerySet[PrizePayment]:
    """Whatever else takes a prize out of an outbox also clears its number."""
    unapplied = SentEffect.objects.filter(
        server=OuterRef("server"), number=OuterRef("effect_number")
    )
    return PrizePayment.objects.unconfirmed().filter(~Exists(unapplied), effect_number__gt=0)


def _note_applied() -> None:
    move(_applied(), State.PAID, answer="")


def _recall(payments: QuerySet[PrizePayment]) -> None:
    """So that a hosted server which returns is not sent them again."""
    theirs = payments.filter(server=OuterRef("server"), effect_number=OuterRef("number"))
    SentEffect.objects.filter(Exists(theirs)).delete()
