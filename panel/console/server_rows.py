"""Each server's status, with the page on which it is mended."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count
from django.urls import reverse

from puzzles.link import status
from puzzles.link.status import Remedy
from puzzles.play.models import SentEffect

#: The other remedies are buttons on the linked server's own page.
_PAGES = {
    Remedy.CHOOSE: ("linking:status", "#conflicts"),
    Remedy.WRITE: ("linking:status", "#pages"),
    Remedy.SIGN_IN: ("linking:connection", ""),
    Remedy.HOST_KEY: ("linking:connection", ""),
    Remedy.CONSOLE: ("linking:connection", "#console"),
    Remedy.CONNECT: ("linking:connection", ""),
    Remedy.TOKEN: ("console:server_settings", ""),
}


class RemedyLink(NamedTuple):
    title: str
    url: str


@dataclass(frozen=True)
class ServerRow(status.Server):
    #: Numbered effects that a hosted server has not applied yet.
    backlog: int

    @property
    def is_linked(self) -> bool:
        return self.link is not None

    @property
    def release(self) -> int:
        return self.stream.release if self.stream else 0

    @property
    def remedy(self) -> RemedyLink | None:
        if not (remedy := self.status.remedy):
            return None
        route, anchor = _PAGES.get(remedy, ("linking:status", ""))
        title = remedy.value if remedy in _PAGES else "Open its page"
        return RemedyLink(title, reverse(route, args=[self.server.pk]) + anchor)

    def mark(self) -> str:
        """Changes when the linked server's page would."""
        shown: list[object] = [self.status]
        if link := self.link:
            shown += link.planned_version, link.troubles, link.read_at, link.put_back_at
            shown += link.not_unicode
            shown += link.commands.order_by("-pk").values_list("pk", "state", "answer")[:100]
        return hashlib.sha256(repr(shown).encode()).hexdigest()


def server_rows(*, only: int | None = None) -> list[ServerRow]:
    backlogs = dict(SentEffect.objects.values_list("server").annotate(Count("pk")))
    return [
        ServerRow(**vars(each), backlog=backlogs.get(each.server.pk, 0))
        for each in status.servers(only=only)
    ]
