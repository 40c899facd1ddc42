"""Whether a competition's puzzles will be published at its start, and taken off at its end."""

from dataclasses import dataclass
from typing import Self

from puzzles.content.models import Page, Schedule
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
    def is_out_of_step(self) -> bool:
        """Whether a schedule has other dates, as one that does not follow the competition may."""
        start, end = self.competition.starts_at, self.competition.ends_at
        return any(
            (each.state == Schedule.State.WAITING and each.starts_at != start)
            or each.ends_at not in (None, end)
            for each in self.schedules
        )


def _pages_with(keys: set[str]) -> list[Page]:
    holding = Page.objects.filter(deleted=False, entries__key__in=keys, entries__deleted=False)
    return list(holding.distinct().order_by("name", "pk"))
