"""Cron schedules, in Typewriter's dialect: Sunday is 7, and a day must match both day fields."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import islice, pairwise, takewhile

from cronsim import CronSim, CronSimError

_DAYS = "MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"
_FROM_SUNDAY = re.compile(r"(?:0+|SUN)(?:-(\w+))?(?:/([1-9]\d{0,6}))?", re.IGNORECASE | re.ASCII)
#: In the day of the month: so many days before the last, and the nearest weekday.
_RELATIVE = re.compile(r"([1-9]|[12][0-9]|3[01])([LW])")
_VALUE = r"(?:[0-9]{1,2}|[A-Z]{3})"
_PART = re.compile(rf"(?:[*?L]|{_VALUE}(?:[LW]|-{_VALUE})?)(?:[/#][0-9]{{1,7}})?")
#: Typewriter throws when it finds no next time this soon, and stops saving facts.
_LONGEST_GAP = timedelta(days=4 * 365 + 1)


class Schedule(CronSim):
    """The times after a moment. Raises ``CronSimError`` for what is no schedule."""

    def __init__(self, expression: str, after: datetime) -> None:
        fields = respelled(expression).upper().replace("?", "*").split()
        if len(fields) not in (5, 6):
            raise CronSimError("Wrong number of fields")
        parts = fields[-3].split(",")
        self._relative = [(int(m[1]), m[2]) for m in map(_RELATIVE.fullmatch, parts) if m]
        plain = [part for part in parts if not _RELATIVE.fullmatch(part)]
        fields[-3] = ",".join(plain) or "*"
        weekdays = fields[-1].replace("*/", "1/")
        fields[-1] = re.sub("|".join(_DAYS), lambda day: str(_weekday(day[0])), weekdays)
        super().__init__(" ".join(fields), after)
        self.days = self.days if plain else set()
        self.day_and = True

    def match_dom(self, d: date) -> bool:
        return super().match_dom(d) or any(_is_relative(d, *each) for each in self._relative)


def respelled(expression: str) -> str:
    """What a Unix schedule means, written so that Typewriter reads the same."""
    fields = expression.split()
    if len(fields) not in (5, 6):
        return expression
    for index in (*range(len(fields) - 3), -2):
        fields[index] = fields[index].replace("?", "*")
    fields[-1] = ",".join(map(_with_sunday_last, fields[-1].split(",")))
    return " ".join(fields)


def is_misread(expression: str) -> bool:
    """Whether Typewriter rejects a part of a respelled schedule, or stops reading at one."""
    fields = [field.split(",") for field in expression.upper().split()]
    ends_early = (
        len(parts) > 1 and any(re.search(r"[L#]|\dW", part) for part in parts)
        for parts in (fields[-3], fields[-1])
    )
    return any(ends_early) or not all(_PART.fullmatch(part) for each in fields for part in each)


@lru_cache(maxsize=1024)
def comes_round(expression: str) -> bool:
    """Whether there is always a next time within four years. Raises as ``Schedule`` does."""
    start = datetime(2000, 1, 1, tzinfo=UTC)
    Schedule(expression, start)
    # Dates fall on the same weekdays again after 28 years.
    times = islice(Schedule(f"0 0 {' '.join(expression.split()[-3:])}", start), 100)
    days = list(takewhile(lambda day: day.year <= start.year + 56, times))
    return bool(days) and all(b - a <= _LONGEST_GAP for a, b in pairwise(days))


def _weekday(word: str) -> int | None:
    if word.upper() in _DAYS:
        return _DAYS.index(word.upper()) + 1
    return int(word) if re.fullmatch(r"0?[0-7]", word) else None


def _with_sunday_last(part: str) -> str:
    found = _FROM_SUNDAY.fullmatch(part)
    if not (found and any(found.groups())):
        return part
    last = _weekday(found[1] or "7")
    if last is None:
        return part
    if found[2]:
        days = range(int(found[2]), min(last, 6) + 1, int(found[2]))
        return ",".join(map(str, [*days, 7]))
    if last == 0 or found[1].upper() == "SUN":
        return "7"
    return {1: "1,7", 6: "1-7", 7: "1-7"}.get(last, f"1-{last},7")


def _is_relative(day: date, number: int, kind: str) -> bool:
    if kind == "L":
        return day.day == monthrange(day.year, day.month)[1] - number
    # A Friday stands in for the Saturday after it, and a Monday for the Sunday before.
    beside = day + timedelta(days={5: 1, 1: -1}.get(day.isoweekday(), 0))
    return day.isoweekday() <= 5 and number in (day.day, beside.day)
