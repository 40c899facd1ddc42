from collections.abc import Collection, Mapping
from typing import Any

from django.dispatch import receiver

from puzzles.content.queries.snapshot import EntrySnapshot, Snapshot
from puzzles.content.signals import draft_reverted, finding_in_use, validating
from puzzles.link.holds import put_back_in_draft
from puzzles.link.models import Link
from puzzles.link.validation import Found, linked_problems, unchanged_arrivals, unchanged_snippets
from puzzles.link.worlds import ASKED, why_unread
from puzzles.servers.models import GameServer
from puzzles.servers.signals import blocks_asked_for, explaining_unread
from stats.core.wakeups import wake


@receiver(validating)
def _problems(snapshot: Snapshot, **_: Any) -> list[Found]:
    return list(linked_problems(snapshot))


@receiver(finding_in_use)
def _in_use(
    entries: Collection[EntrySnapshot], snippets: Mapping[str, Any], **_: Any
) -> set[int | str]:
    return {*unchanged_arrivals(entries), *(unchanged_snippets(snippets) if snippets else ())}


@receiver(draft_reverted)
def _keep_servers_edits(**_: Any) -> None:
    for link in Link.objects.current().exclude(held={}):
        put_back_in_draft(link)


@receiver(blocks_asked_for)
def _end_rests(**_: Any) -> None:
    wake(ASKED)


@receiver(explaining_unread)
def _why_unread(server: GameServer, has_worlds: bool, **_: Any) -> str:
    return why_unread(server, has_worlds=has_worlds)
