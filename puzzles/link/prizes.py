"""Paying prizes at a linked server's console, to winners whom it has just listed as online."""

import time
from collections.abc import Iterable
from uuid import UUID

from puzzles.client.link import frames
from puzzles.client.link.faults import Kind
from puzzles.link.claims import Claim
from puzzles.link.models import Link
from puzzles.play.models import PrizePayment
from puzzles.play.storage import prizes
from puzzles.rules.texts.placeholders import fill_commands
from stats.core.sql import look_up, uuid_hex
from stats.ingest.families import Families
from stats.models import Player

State = PrizePayment.State
Doubt = PrizePayment.Doubt
#: Seconds between lists. Each shows in the server's console, so they are rare where its log says
#: who logs in.
_WAIT, _WAIT_WITH_LOG = 30, 900
#: Seconds from anyone else's login to a list, since they may be a winner with a new name.
_WAIT_AFTER_STRANGER = 120


def why_unable(link: Link) -> str:
    """What keeps a linked server from paying prizes, as a sentence for staff."""
    if not link.has_console:
        return "The hub cannot use its console. Set that up on the server's page."
    if link.agent < frames.PAYS_PRIZES:
        return "Its puzzlehub link is too old to pay prizes. Upgrade Puzzlehub there."
    if link.down_since or not link.server.stream.online:
        return "Its link is down."
    if link.stopped:
        return "It is stopped."
    if trouble := link.trouble(Kind.CONSOLE_ACCESS, Kind.CONSOLE):
        return trouble
    # With no prize waiting, the console is not asked again, so its last failure is old news.
    is_asked = PrizePayment.objects.filter(state=State.WAITING).exists()
    return link.trouble(Kind.PRIZES) if is_asked else ""


class PrizeSync:
    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        #: The waiting prizes, and their winners' names, for which a list has been asked.
        self._payments: set[tuple[int, int]] = set()
        self._names: set[str] = set()
        self._list_at = self._retry_at = 0.0
        self._has_log = False

    def wants_list(self, survey: frames.Survey) -> bool:
        if survey.agent < frames.PAYS_PRIZES or not survey.rcon or survey.stopped:
            return False
        waiting = PrizePayment.objects.filter(state=State.WAITING)
        if not (rows := list(waiting.values_list("pk", "attempt", "player"))):
            return False
        payments, names = {row[:2] for row in rows}, _names_of({row[2] for row in rows})
        joined = {name.casefold() for name in survey.joined or ()}
        if payments - self._payments or names - self._names or names & joined:
            self._list_at = 0
        elif joined:
            self._list_at = min(self._list_at, time.monotonic() + _WAIT_AFTER_STRANGER)
        self._payments, self._names, self._has_log = payments, names, survey.joined is not None
        return time.monotonic() >= max(self._list_at, self._retry_at)

    def hand_over(self, online: frames.Online) -> frames.PrizeOrder | frames.Stored:
        if online.players is None:
            self._retry_at = time.monotonic() + _WAIT
            return frames.Stored()
        families = Families()
        here = {
            member: {"player_uuid": str(uuid), "player_name": name}
            for uuid, name in online.players
            for member in families.of(str(uuid))
        }
        waiting = PrizePayment.objects.filter(state=State.WAITING)
        for pk, player in waiting.order_by("pk").values_list("pk", "player"):
            if (values := here.get(str(player))) and (order := self._order(pk, values)):
                return order
        self._list_at = time.monotonic() + (_WAIT_WITH_LOG if self._has_log else _WAIT)
        return frames.Stored()

    def note_outcome(self, done: frames.PrizeDone) -> None:
        sent = PrizePayment.objects.unconfirmed().filter(
            pk=done.id, attempt=done.attempt, server=self._claim.server.pk
        )
        with self._claim.writing():
            if not (payment := sent.first()):
                return
            state = _state_after(done, payment)
            prizes.move(sent, state, answer=done.answer, doubt=Doubt.UNCLEAR_ANSWER)
            if state == State.WAITING:
                prizes.offer_to_hosted([payment.player_id])
        if done.outcome == "not_sent":
            self._retry_at = time.monotonic() + _WAIT

    def _order(self, pk: int, values: dict[str, str]) -> frames.PrizeOrder | None:
        with self._claim.writing():
            if not prizes.claim(pk, self._claim.server.pk):
                return None
            payment = PrizePayment.objects.get(pk=pk)
            (command,) = fill_commands(payment.command, values.get)
            return frames.PrizeOrder(
                id=pk, attempt=payment.attempt, player=values["player_name"], command=command
            )


def _names_of(winners: Iterable[UUID]) -> set[str]:
    """Under all their UUIDs. Each survey asks while a winner is away, so it goes by index."""
    families = Families()
    uuids = {(uuid_hex(each),) for winner in winners for each in families.of(str(winner))}
    return {name for _, name in look_up(Player, ("uuid",), list(uuids), ("folded_name",))}


def _state_after(done: frames.PrizeDone, payment: PrizePayment) -> State:
    match done.outcome:
        case "paid":
            return State.PAID
        case "not_sent":
            return State.WAITING
        case "absent":
            # Once, the winner has just left. Twice, the command names someone else.
            return State.FAILED if done.answer == payment.answer else State.WAITING
        case "refused":
            return State.FAILED
    return State.UNSURE
