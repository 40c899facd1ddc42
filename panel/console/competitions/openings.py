"""Whether players get a competition's puzzles at its start, and lose them at its end."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.urls import reverse
from django.utils.http import urlencode

from panel.console.server_rows import ServerRow, server_rows
from puzzles.content.models import Entry, Page, Schedule
from stats.competitions import servers
from stats.competitions.models import Competition, TrialPeriod
from stats.models import Leaderboard


@dataclass(frozen=True)
class Opening:
    competition: Competition
    #: The draft's pages that hold those of its entries which are unpublished, or only on trial.
    pages: list[Page]
    #: Those that will publish, or take off, any page that holds one of its entries.
    schedules: list[Schedule]

    @classmethod
    def of(cls, competition: Competition) -> Self:
        keys = {entry.id for entry in competition.entries}
        on_trial = TrialPeriod.objects.filter(until=None).values("entry")
        live = Leaderboard.objects.filter(pk__in=keys, published=True).exclude(pk__in=on_trial)
        theirs = {page.pk for page in _pages_with(keys)}
        schedules = Schedule.objects.unfinished().brief()
        return cls(
            competition,
            _pages_with(keys - {board.pk for board in live}),
            [each for each in schedules if theirs.intersection(each.selection["pages"])],
        )

    @property
    def unscheduled(self) -> list[Page]:
        waiting = (each for each in self.schedules if each.state == Schedule.State.WAITING)
        covered = {page for each in waiting for page in each.selection["pages"]}
        return [page for page in self.pages if page.pk not in covered]

    @property
    def schedule_url(self) -> str:
        return self._review_of(page.pk for page in self.unscheduled)

    @property
    def out_of_step(self) -> list[tuple[Schedule, str]]:
        """Those with other dates, each with the review that replaces it if it has not begun."""
        start, end = self.competition.starts_at, self.competition.ends_at
        found = []
        for each in self.schedules:
            is_waiting = each.state == Schedule.State.WAITING
            if (is_waiting and each.starts_at != start) or each.ends_at not in (None, end):
                found.append((each, self._review_of(each.selection["pages"]) if is_waiting else ""))
        return found

    @property
    def lost(self) -> list[str]:
        """The titles of its entries that are deleted or switched off, and are not live."""
        return [each.title for each in self.competition.entries if each.id not in self._choices]

    @property
    def leaving(self) -> list[str]:
        """The titles of those that are live, and that the draft no longer has."""
        live = {
            each.id: each.title for each in self.competition.entries if each.id in self._choices
        }
        drafted = set(Entry.objects.live().filter(key__in=live).values_list("key", flat=True))
        return [title for key, title in live.items() if key not in drafted]

    @property
    def reloaded_by_hand(self) -> list[ServerRow]:
        """The linked servers on which a scheduled step does nothing until staff reload them."""
        if not (self.pages or self.schedules):
            return []
        return [row for row in self._servers if row.link and not row.link.has_console]

    @property
    def behind(self) -> list[ServerRow]:
        """The linked servers whose players may lack the puzzles of a competition that is on."""
        if not self.competition.has_begun:
            return []
        return [row for row in self._servers if row.link and row.status.tone in ("warn", "bad")]

    @cached_property
    def _choices(self) -> dict[str, servers.Choice]:
        return servers.choices()

    @cached_property
    def _servers(self) -> list[ServerRow]:
        known = [self._choices.get(each.id) for each in self.competition.entries]
        excluded = set(
            self.competition.windows.filter(excluded=True).values_list("server", flat=True)
        )
        return [
            row
            for row in server_rows()
            if row.server.name not in excluded
            and any(each and each.runs_on(row.server.name) for each in known)
        ]

    def _review_of(self, pages: Iterable[int]) -> str:
        asked = [("review", self.competition.slug), *(("page", str(pk)) for pk in pages)]
        return f"{reverse('editor')}#{urlencode(asked)}"


def _pages_with(keys: set[str]) -> list[Page]:
    holding = Page.objects.filter(deleted=False, entries__key__in=keys, entries__deleted=False)
    return list(holding.distinct().order_by("name", "pk"))
