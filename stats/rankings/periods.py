"""Days, ISO weeks and months in the site's time zone, named 2026-03-09, 2026-W11 and 2026-03."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

from django.utils import dateformat, timezone

UNITS = ("month", "week", "day")
#: What an address or an answer calls the absence of a period.
ALL_TIME = "all"
#: Nothing was played outside these, and stepping beyond them could overflow.
_YEARS = range(2000, 3000)


class Period(NamedTuple):
    unit: str
    first_day: date

    @classmethod
    def holding(cls, unit: str, day: date) -> "Period":
        days_in = {"month": day.day - 1, "week": day.weekday(), "day": 0}[unit]
        return cls(unit, day - timedelta(days_in))

    @classmethod
    def parse(cls, text: str) -> "Period":
        """A period by its name, or the present one by its unit."""
        if text in UNITS:
            return cls.holding(text, timezone.localdate())
        for unit, ending in zip(UNITS, ("-01", "-1", ""), strict=True):
            with suppress(ValueError):
                period = cls.holding(unit, date.fromisoformat(text + ending))
                if period.name == text and period.first_day.year in _YEARS:
                    return period
        raise ValueError(
            "A period is all, month, week or day, or one such as 2026-03, 2026-W11 or 2026-03-09."
        )

    @property
    def name(self) -> str:
        return f"{self.first_day:{_NAMES[self.unit]}}"

    @property
    def title(self) -> str:
        return dateformat.format(self.first_day, _TITLES[self.unit])

    @property
    def start(self) -> datetime:
        return datetime.combine(self.first_day, time(), timezone.get_default_timezone())

    @property
    def end(self) -> datetime:
        return self.next.start

    @property
    def is_over(self) -> bool:
        return self.end <= timezone.now()

    @property
    def is_to_come(self) -> bool:
        return self.start > timezone.now()

    @property
    def previous(self) -> "Period":
        return self.holding(self.unit, self.first_day - timedelta(1))

    @property
    def next(self) -> "Period":
        longest = {"month": 31, "week": 7, "day": 1}[self.unit]
        return self.holding(self.unit, self.first_day + timedelta(longest))


_NAMES = {"month": "%Y-%m", "week": "%G-W%V", "day": "%Y-%m-%d"}
_TITLES = {"month": "F Y", "week": r"\W\e\e\k \o\f j M Y", "day": "D j M Y"}


def names_at(moment: datetime) -> tuple[str, ...]:
    """The periods in which a moment lies."""
    return _names_on(moment.astimezone(timezone.get_default_timezone()).date())


@lru_cache(maxsize=1024)
def _names_on(day: date) -> tuple[str, ...]:
    return tuple(f"{day:{pattern}}" for pattern in _NAMES.values())
