"""Resets and facts for linked servers, which wait here until their player is online there."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from puzzles.client.link import console
from puzzles.client.link.frames import FactOrder, ResetDone, ResetOrder, Survey
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.link.claims import Claim
from puzzles.link.models import Command, Link
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.models import Player

State = Command.State
#: Seconds until the first try again, which then double. Each try shows in the server's console,
#: so they become rare where the log says when the player logs in.
_FIRST_WAIT, _LONGEST_WAIT, _LONGEST_WAIT_WITH_LOG = 5, 30, 900
#: One that has had no answer for this long may have run or not.
PATIENCE = timedelta(minutes=2)
_AT_ONCE = 5


class Receipt(NamedTuple):
    is_queued: bool
    text: str


def queue_reset(puzzle: str, player: UUID, *, actor: Actor) -> list[Receipt]:
    """For each linked server that runs the puzzle: that it waits there, or why it cannot."""
    with writing():
        return [
            _queue(Command(link=each, entry=puzzle), player, actor) for each in _running(puzzle)
        ]


def queue_fact(fact: str, group: str, value: int, player: UUID, *, actor: Actor) -> list[Receipt]:
    """The command takes a player, and sets the fact for whichever group they are then in."""
    with writing():
        if group not in (str(player), "global"):
            why = "its console can only set the fact for the group that a player is in just then"
            return [Receipt(False, f"Not sent to {link}: {why}.") for link in _running(fact)]
        wanted = {"entry": fact, "value": value, "is_global": group == "global"}
        return [_queue(Command(link=link, **wanted), player, actor) for link in _running(fact)]


def cancel_command(command: Command, *, actor: Actor) -> None:
    with writing():
        waiting = Command.objects.filter(pk=command.pk, state=State.WAITING)
        if not waiting.update(state=State.CANCELLED, answer=""):
            raise RefusedError("That is no longer waiting, so it cannot be cancelled.")
        audit(actor, "cancel_command", _subject(command), after={"server": str(command.link)})


def hand_over(claim: Claim, survey: Survey) -> tuple[list[ResetOrder], list[FactOrder]]:
    now = timezone.now()
    waiting = Command.objects.filter(link=claim.server.pk, state=State.WAITING)
    if survey.agent == 1:
        waiting = waiting.filter(value=None)
    arrived = waiting.filter(player__folded_name__in=[n.casefold() for n in survey.joined or ()])
    due = waiting.filter(due_at__lte=now)
    if survey.stopped or not (due | arrived).exists():
        return [], []
    with claim.writing():
        arrived.update(due_at=now, tries=0)
        rows = list(due.select_related("player").order_by("pk")[:_AT_ONCE])
        Command.objects.filter(pk__in=[row.pk for row in rows]).update(state=State.SENT, due_at=now)
    resets = [
        ResetOrder(id=row.pk, player=row.player.name, puzzle=row.entry)
        for row in rows
        if row.value is None
    ]
    facts = [
        FactOrder(id=row.pk, player=row.player.name, fact=row.entry, value=row.value)
        for row in rows
        if row.value is not None
    ]
    return resets, facts


def note_answer(claim: Claim, frame: ResetDone) -> None:
    with claim.writing():
        link = claim.link(light=True)
        if not (command := link.commands.filter(pk=frame.id, state=State.SENT).first()):
            return
        command.state, command.answer = _state_after(frame, link), frame.answer
        if command.state == State.WAITING and _like(command).filter(pk__gt=command.pk).exists():
            command.state, command.answer = State.CANCELLED, "A later one took its place."
        elif command.state == State.WAITING:
            is_watched = link.has_log and console.ABSENT.search(frame.answer)
            longest = _LONGEST_WAIT_WITH_LOG if is_watched else _LONGEST_WAIT
            wait = min(_FIRST_WAIT * 2 ** min(command.tries, 10), longest)
            command.due_at, command.tries = (
                timezone.now() + timedelta(seconds=wait),
                command.tries + 1,
            )
        command.save()


def _state_after(frame: ResetDone, link: Link) -> State:
    answer = frame.answer
    if console.DONE.search(answer):
        return State.DONE
    if not frame.sent or console.ABSENT.search(answer) or console.UNKNOWN.search(answer):
        return State.WAITING
    if console.NO_ENTRY.search(answer):
        return State.WAITING if link.reload_due or link.is_writing else State.FAILED
    return State.UNSURE


def _running(entry: str) -> Iterator[Link]:
    release = snapshot_of(live_release_id())
    pages = [page for page in release.pages if any(each.key == entry for each in page.enabled)]
    for link in Link.objects.current().light().order_by("server__name"):
        if any(page.runs_on(link.server.name) for page in pages):
            yield link


def _queue(command: Command, player: UUID, actor: Actor) -> Receipt:
    link, command.player_id = command.link, player
    name = Player.objects.filter(pk=player).values_list("name", flat=True).first()
    if why := _why_not(command, name):
        return Receipt(False, f"Not sent to {link}: {why}")
    _like(command).filter(state=State.WAITING).delete()
    command.save()
    action = "send_reset" if command.value is None else "send_fact"
    audit(actor, action, _subject(command), after={"server": str(link)})
    return Receipt(True, f"{link} gets it when {name} is online there.")


def _like(command: Command) -> QuerySet[Command]:
    alike = Command.objects.filter(link=command.link, entry=command.entry)
    return alike if command.is_global else alike.filter(player=command.player_id)


def _subject(command: Command) -> str:
    return f"{command.entry} for {command.player_id}"


def _why_not(command: Command, name: str | None) -> str:
    if not name:
        return "the command needs the player's name, which the hub does not know."
    try:
        if command.value is None:
            text = console.reset_command(name, command.entry)
        else:
            text = console.fact_command(name, command.entry, command.value)
    except ValueError as cause:
        return str(cause)
    by_hand = f"Run this there while {name} is online: {text}"
    if not command.link.has_console:
        return f"the hub cannot use its console. {by_hand}"
    if command.value is not None and command.link.agent == 1:
        return f"its puzzlehub link is too old to set facts. {by_hand}"
    return ""
