"""Where linked servers lack the value that the hub has for a player's fact."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from panel.console.linking.commands import state_of
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.formats.models import ImportedFact
from puzzles.formats.typewriter.facts import FactValue
from puzzles.link.models import Command, Link
from puzzles.play.runtime.clock import hub_date
from puzzles.rules.entries.facts import StoredFact, Written
from stats.core.database import to_milliseconds

State = Command.State


class Gap(NamedTuple):
    servers: list[str]
    #: What they last had, as far as the hub knows. None if they have never given a value.
    value: int | None
    #: What is on its way to them, if anything is.
    coming: int | None


class LinkedFacts:
    def __init__(self, player: UUID, groups: set[str]) -> None:
        release, zone = snapshot_of(live_release_id()), timezone.get_default_timezone()
        self._entries = {
            name: {entry.key for page in release.pages_on(name) for entry in page.enabled}
            for name in sorted(Link.objects.current().values_list("server__name", flat=True))
        }
        #: Both by server, fact and group.
        self._known: dict[tuple[str, str, str], tuple[datetime, int]] = {}
        self._coming: dict[tuple[str, str, str], int] = {}
        read = ImportedFact.objects.filter(server__in=self._entries, group__in=groups)
        for row in read:
            at = FactValue(row.entry, row.group, row.value, row.last_update).written_at(zone)
            self._known[row.server, row.entry, row.group] = at, row.value
        sent = Command.objects.filter(Q(player=player) | Q(is_global=True))
        for command in sent.select_related("link__server").order_by("pk"):
            if command.value is None:
                continue
            key = str(command.link), command.entry, "global" if command.is_global else str(player)
            if state_of(command) in (State.WAITING, State.SENT):
                self._coming[key] = command.value
            elif command.state == State.DONE:
                # The server's file shows it only minutes later.
                done = command.due_at, command.value
                self._known[key] = max(done, self._known.get(key, done))

    def gaps(self, fact: StoredFact, group: str, value: int, *, is_hubs: bool) -> Iterator[Gap]:
        """A server with no value is left out, unless the hub itself wrote one."""
        alike = defaultdict(list)
        for server in (name for name, keys in self._entries.items() if fact.id in keys):
            key, theirs = (server, fact.id, group), None
            if known := self._known.get(key):
                written = Written(known[1], to_milliseconds(known[0]))
                theirs = fact.reading(written, hub_date(), timezone.get_default_timezone())
            if key in self._coming or ((known or is_hubs) and (theirs or 0) != value):
                alike[theirs, self._coming.get(key)].append(server)
        return (Gap(servers, *values) for values, servers in alike.items())
