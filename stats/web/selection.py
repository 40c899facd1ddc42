"""Which board a public address asks for. Pages, the API, CSV and live updates all read it here."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from urllib.parse import urlencode, urljoin

from django.conf import settings
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils import timezone

from stats.core.errors import RefusedError
from stats.models import Leaderboard, Source, TotalsSource
from stats.rankings import overall, visible
from stats.rankings.definitions import Column, Ranking, Scope, boards_of
from stats.rankings.overall import OverallRanking, OverallRow
from stats.rankings.periods import ALL_TIME, Period
from stats.rankings.reading import Page, Row, ScopedRanking
from stats.web.freshness import Freshness

_CURSOR = re.compile(r"([0-9a-f]{2}){0,100}")


@dataclass(frozen=True)
class Selection(ABC):
    """One ranking in one period."""

    period: Period | None
    #: The choices as they were asked, so that a link to "this week" stays on the present week.
    asked: dict[str, str]

    @staticmethod
    def of(entry: str | None, query: Mapping[str, str]) -> "Selection":
        """With no entry, the overall standings."""
        if entry is None:
            return OverallSelection(_period_in(query), {"period": query.get("period", "")})
        return BoardSelection.of(entry, query)

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def columns(self) -> tuple[Column, ...]: ...

    @cached_property
    @abstractmethod
    def ranking(self) -> ScopedRanking | OverallRanking: ...

    @cached_property
    @abstractmethod
    def freshness(self) -> Freshness: ...

    @abstractmethod
    def path(self, view: str) -> str:
        """That of ``leaderboard``, ``embed``, ``leaderboard_csv`` or ``leaderboard_rows``."""

    @abstractmethod
    def topic(self, **place: str) -> str:
        """What a page that shows it asks the live socket for."""

    @property
    def period_name(self) -> str:
        return self.period.name if self.period else ""

    @property
    def is_over(self) -> bool:
        """Whether play can no longer change its table, which can be slow to work out."""
        return bool(self.period and self.period.is_over)

    def page(self, query: Mapping[str, str], count: int) -> Page[Row] | Page[OverallRow]:
        before, after = query.get("before", ""), query.get("after", "")
        if not _CURSOR.fullmatch(before or after):
            raise RefusedError("That is not a page's cursor. Start from the top of the board.")
        read = self.ranking.before if before else self.ranking.after
        return read(bytes.fromhex(before or after), count)

    def query(self, **changes: str) -> str:
        return urlencode({name: value for name, value in (self.asked | changes).items() if value})

    def address(self, view: str = "leaderboard", **changes: str) -> str:
        """The path of this selection, with some changes, in one of the views that take it."""
        return f"{self.path(view)}?{self.query(**changes)}".rstrip("?")


@dataclass(frozen=True)
class OverallSelection(Selection):
    title = "Overall standings"
    columns = overall.COLUMNS

    @cached_property
    def ranking(self) -> OverallRanking:
        return OverallRanking(self.period_name)

    @cached_property
    def freshness(self) -> Freshness:
        return Freshness.of_network()

    @property
    def totals_only(self) -> list[TotalsSource]:
        return self.freshness.sources

    @property
    def behind_since(self) -> datetime | None:
        """When it was worked out, if that is over a minute ago and play may have changed it."""
        at = self.ranking.counted_at
        is_whole = self.period and self.period.end <= at
        return at if timezone.now() - at > timedelta(minutes=1) and not is_whole else None

    def path(self, view: str) -> str:
        return reverse("standings" if view == "leaderboard" else view)

    def topic(self, **place: str) -> str:
        return self.query(standings="overall", **place)


@dataclass(frozen=True)
class BoardSelection(Selection):
    leaderboard: Leaderboard
    sources: list[Source]
    board: Ranking
    server: str

    @staticmethod
    def of(entry: str | None, query: Mapping[str, str]) -> "BoardSelection":
        leaderboard = (
            entry and "\0" not in entry and visible.leaderboards().filter(pk=entry).first()
        )
        if not leaderboard:
            raise Http404("There is no such public leaderboard.")
        asked = {name: query.get(name, "") for name in ("board", "period", "server")}
        boards = {board.slug: board for board in boards_of(leaderboard.kind)}
        if (board := boards.get(asked["board"] or next(iter(boards)))) is None:
            raise RefusedError(f"The board must be one of: {', '.join(boards)}.")
        if "\0" in asked["server"]:
            raise RefusedError("That is not a server's name.")
        sources = list(visible.sources(leaderboard).order_by("name"))
        period = _period_in(query)
        return BoardSelection(period, asked, leaderboard, sources, board, asked["server"])

    @property
    def title(self) -> str:
        return f"{self.leaderboard}: {self.board.title.lower()}"

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.board.columns

    @property
    def scope(self) -> Scope:
        return Scope(self.leaderboard.pk, self.period_name, self.server)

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

    def path(self, view: str) -> str:
        return reverse(view, args=[self.leaderboard.pk])

    def topic(self, **place: str) -> str:
        return self.query(entry=self.leaderboard.pk, **place)

    @property
    def _in_view(self) -> list[TotalsSource]:
        return [origin for origin in self._origins if self.server in ("", origin.source)]

    @cached_property
    def _origins(self) -> list[TotalsSource]:
        return list(visible.totals_sources())


def absolute(request: HttpRequest, path: str) -> str:
    """Behind a proxy, only the public address knows the scheme and the host."""
    address = settings.PUBLIC_URL
    return urljoin(address, path) if address else request.build_absolute_uri(path)


def _period_in(query: Mapping[str, str]) -> Period | None:
    name = query.get("period", "")
    try:
        return None if name in ("", ALL_TIME) else Period.parse(name)
    except ValueError as cause:
        raise RefusedError(str(cause)) from None
