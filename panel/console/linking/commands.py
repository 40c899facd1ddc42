"""Telling a moderator how far a reset or a fact has got."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from puzzles.client.link.console import ABSENT
from puzzles.content.queries.published import published
from puzzles.link.commands import PATIENCE, Receipt
from puzzles.link.models import Command
from puzzles.rules.entries.entry import Entry

State = Command.State
_FINISHED_SHOWN = 10
_UNSURE = "It may or may not have run, so it is not sent again."


class CommandRow(NamedTuple):
    command: Command
    what: str
    state: State
    detail: str


def command_rows(commands: QuerySet[Command]) -> list[CommandRow]:
    """All that wait, and the latest of the rest."""
    rows = commands.select_related("player", "link__server").order_by("-pk")
    waiting = rows.filter(state=State.WAITING)
    shown = [*waiting, *rows.exclude(state=State.WAITING)[:_FINISHED_SHOWN]]
    labels = {key: entry.label for key, (entry, _) in published(Entry).items()} if shown else {}
    return [_row(command, labels.get(command.entry, command.entry)) for command in shown]


def state_of(command: Command) -> State:
    is_overdue = command.state == State.SENT and timezone.now() - command.due_at > PATIENCE
    return State.UNSURE if is_overdue else State(command.state)


def _row(command: Command, label: str) -> CommandRow:
    what = f"Reset {label}" if command.value is None else f"Set {label} to {command.value}"
    state = state_of(command)
    detail = command.answer if state == command.state else ""
    if state == State.UNSURE:
        detail = f"{_UNSURE} {detail}"
    elif state == State.WAITING and (not detail or ABSENT.search(detail)):
        detail = f"It is sent when {command.player} is online there."
    elif state == State.SENT:
        detail = "The console has not answered yet."
    return CommandRow(command, what, state, detail)


def tell_of(request: HttpRequest, done: str, receipts: Sequence[Receipt]) -> None:
    """``done`` has no full stop, since it may hold for the hub alone."""
    queued = (receipt.text for receipt in receipts if receipt.is_queued)
    messages.success(
        request, " ".join([f"{done} at the hub." if receipts else f"{done}.", *queued])
    )
    for receipt in receipts:
        if not receipt.is_queued:
            messages.error(request, receipt.text)
