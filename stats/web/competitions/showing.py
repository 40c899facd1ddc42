"""A competition as the public sees it. Pages, the API, CSV and live updates all read it here."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import urlencode

from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import Http404
from django.urls import reverse

from stats.competitions import reading
from stats.competitions.models import Competition
from stats.competitions.reading import Page, Row
from stats.core.errors import RefusedError
from stats.models import Leaderboard
from stats.rankings import visible
from stats.web.competitions.wording import RANKINGS
from stats.web.freshness import Freshness

Phase = Literal["upcoming", "running", "ended", "final", "cancelled"]
#: As the ``round`` of an address, it follows a competition that repeats.
LATEST = "latest"


class ShownEntry(NamedTuple):
    """All but its number are blank while it is a secret."""

    number: int
    id: str = ""
    title: str = ""
    kind: str = ""
    #: That of its leaderboard, if that is public.
    url: str = ""

    def __str__(self) -> str:
        return self.title or f"Puzzle {self.number}"


class ShownPrize(NamedTuple):
    ranks: str
    label: str


@dataclass(frozen=True)
class Shown:
    competition: Competition

    @classmethod
    def of(cls, slug: str, query: Mapping[str, str]) -> "Shown":
        found = "\0" not in slug and Competition.objects.filter(slug=slug).first()
        if not found:
            raise Http404("There is no such competition.")
        if not (asked := query.get("round")):
            return cls(found)
        if asked != LATEST:
            raise RefusedError(f"The round can only be {LATEST}. Each other has its own address.")
        begun = reading.rounds_of(found).exclude(state=Competition.State.SCHEDULED)
        return cls(begun.first() or found)

    @cached_property
    def phase(self) -> Phase:
        """By the clock, so that a page is right while Celery is behind."""
        competition = self.competition
        if competition.state == Competition.State.CANCELLED:
            return "cancelled"
        if competition.is_final:
            return "final"
        if competition.has_ended:
            return "ended"
        return "running" if competition.has_begun else "upcoming"

    @property
    def rule(self) -> str:
        return RANKINGS[self.competition.ranking]

    @cached_property
    def entries(self) -> list[ShownEntry]:
        """One with no public leaderboard is named from the start on, if it has been published."""
        entries = self.competition.entries
        boards = Leaderboard.objects.exclude(kind="").in_bulk([entry.id for entry in entries])
        has_begun = self.phase not in ("upcoming", "cancelled")
        shown = []
        for number, entry in enumerate(entries, 1):
            board = boards.get(entry.id)
            if board and board.published and board.listed:
                shown.append(
                    ShownEntry(number, entry.id, str(board), board.kind, board.get_absolute_url())
                )
            elif board and has_begun:
                shown.append(ShownEntry(number, entry.id, str(board), board.kind))
            else:
                shown.append(ShownEntry(number))
        return shown

    @property
    def secrets(self) -> int:
        return sum(not entry.id for entry in self.entries)

    @cached_property
    def prizes(self) -> list[ShownPrize]:
        """One for each stretch of ranks, with the labels of all its commands."""
        labels: dict[tuple[int, int], list[str]] = {}
        for prize in sorted(self.competition.prizes, key=lambda prize: prize[:2]):
            labels.setdefault((prize.from_rank, prize.to_rank), []).append(prize.label)
        return [
            ShownPrize(
                " to ".join(f"{ordinal(rank)}" for rank in sorted({first, last})),
                ", ".join(dict.fromkeys(filter(None, some))),
            )
            for (first, last), some in labels.items()
        ]

    @cached_property
    def top(self) -> Page:
        return self.page({}, reading.PODIUM)

    @property
    def podium(self) -> list[Row]:
        return self.top.rows

    @cached_property
    def freshness(self) -> Freshness:
        left_out = self.competition.windows.filter(excluded=True).values("server")
        linked = visible.totals_sources().exclude(checked_at=None).exclude(source__in=left_out)
        return Freshness(list(linked), is_hosted=True)

    def page(self, query: Mapping[str, str], count: int) -> Page:
        cursors = {name: query.get(name, "") for name in ("before", "after")}
        try:
            return reading.page(self.competition, count=count, **cursors)
        except ValueError as cause:
            raise RefusedError(str(cause)) from None

    def address(self, view: str = "competition", **query: str) -> str:
        """Of this very round, unless the query says otherwise."""
        return f"{reverse(view, args=[self.competition.slug])}?{_encoded(query)}".rstrip("?")

    def topic(self, **query: str) -> str:
        return _encoded({"competition": self.competition.slug} | query)


def _encoded(query: Mapping[str, str]) -> str:
    return urlencode({name: value for name, value in query.items() if value})
