"""Which board a public address asks for. Pages, the API, CSV and live updates all read it here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode, urljoin

from django.conf import settings
from django.http import Http404, HttpRequest
from django.urls import reverse

from stats.core.errors import RefusedError
from stats.models import Leaderboard, Source, TotalsSource
from stats.rankings import visible
from stats.rankings.definitions import Ranking, Scope, boards_of
from stats.rankings.periods import Period
from stats.rankings.reading import Page, ScopedRanking
from stats.web.freshness import Freshness

_CURSOR = re.compile(r"([0-9a-f]{2}){0,100}")


@dataclass(frozen=True)
class Selection:
    leaderboard: Leaderboard
    sources: list[Source]
    board: Ranking
    period: Period | None
    server: str
    #: The choices as they were asked, so that a link to "this week" stays on the present week.
    asked: dict[str, str]

    @classmethod
    def of(cls, entry: str, query: Mapping[str, str]) -> "Selection":
        leaderboard = "\0" not in entry and visible.leaderboards().filter(pk=entry).first()
        if not leaderboard:
            raise Http404("There is no such public leaderboard.")
        asked = {name: query.get(name, "") for name in ("board", "period", "server")}
        boards = {board.slug: board for board in boards_of(leaderboard.kind)}
        if (board := boards.get(asked["board"] or next(iter(boards)))) is None:
            raise RefusedError(f"The board must be one of: {', '.join(boards)}.")
        try:
            period = Period.parse(asked["period"]) if asked["period"] else None
        except ValueError as cause:
            raise RefusedError(str(cause)) from None
        if "\0" in asked["server"]:
            raise RefusedError("That is not a server's name.")
        sources = list(visible.sources(leaderboard).order_by("name"))
        return cls(leaderboard, sources, board, period, asked["server"], asked)

    @property
    def scope(self) -> Scope:
        return Scope(self.leaderboard.pk, self.period.name if self.period else "", self.server)

    @cached_property
    def ranking(self) -> ScopedRanking:
        return ScopedRanking.of(self.board, self.scope)

    @property
    def servers(self) -> list[str]:
        files = {origin.source for origin in self._origins if not origin.is_named}
        return sorted({source.name for source in self.sources} - files)

    @property
    def totals_only(self) -> list[TotalsSource]:
        """The sources in view whose figures were read as totals."""
        names = {source.name for source in self.sources if source.imported}
        return [origin for origin in self._in_view if origin.source in names]

    @cached_property
    def freshness(self) -> Freshness:
        """Until it has figures, a board may be waiting for those of any linked server."""
        sources = [source for source in self.sources if self.server in ("", source.name)]
        if not sources:
            return Freshness([each for each in self._in_view if each.checked_at], is_hosted=False)
        return Freshness(self.totals_only, any(not source.imported for source in sources))

    @property
    def _in_view(self) -> list[TotalsSource]:
        return [origin for origin in self._origins if self.server in ("", origin.source)]

    @cached_property
    def _origins(self) -> list[TotalsSource]:
        return list(visible.totals_sources())

    def page(self, query: Mapping[str, str], count: int) -> Page:
        before, after = query.get("before", ""), query.get("after", "")
        if not _CURSOR.fullmatch(before or after):
            raise RefusedError("That is not a page's cursor. Start from the top of the board.")
        read = self.ranking.before if before else self.ranking.after
        return read(bytes.fromhex(before or after), count)

    def query(self, **changes: str) -> str:
        return urlencode({name: value for name, value in (self.asked | changes).items() if value})

    def address(self, view: str = "leaderboard", **changes: str) -> str:
        """The path of this selection, with some changes, in one of the views that take it."""
        return f"{reverse(view, args=[self.leaderboard.pk])}?{self.query(**changes)}".rstrip("?")


def absolute(request: HttpRequest, path: str) -> str:
    """Behind a proxy, only the public address knows the scheme and the host."""
    address = settings.PUBLIC_URL
    return urljoin(address, path) if address else request.build_absolute_uri(path)
