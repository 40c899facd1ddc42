"""The dates of a competition that repeats. They keep their time of day in the site's time zone."""

from calendar import monthrange
from datetime import UTC, datetime, timedelta
from itertools import count

from django.utils import timezone

from stats.competitions.models import Competition

UNITS = Competition.Repeat.WEEK, Competition.Repeat.MONTH


def overlap(starts_at: datetime, ends_at: datetime, unit: str) -> bool:
    return ends_at > _later(starts_at, unit, 1)


def next_dates(competition: Competition, now: datetime) -> tuple[datetime, datetime]:
    """Those of the round after this one. Rounds that were over before ``now`` are left out."""
    start, end = competition.pattern_starts_at, competition.pattern_ends_at
    rounds = (_dates(start, end, competition.repeat, steps) for steps in count(1))
    return next(dates for dates in rounds if dates[0] >= competition.ends_at and dates[1] > now)


def _dates(start: datetime, end: datetime, unit: str, steps: int) -> tuple[datetime, datetime]:
    starts_at, ends_at = _later(start, unit, steps), _later(end, unit, steps)
    # In February, the 30th and the 31st are one day.
    if ends_at <= starts_at:
        ends_at = starts_at + (end - start)
    return starts_at, min(ends_at, _later(start, unit, steps + 1))


def _later(moment: datetime, unit: str, steps: int) -> datetime:
    local = timezone.localtime(moment)
    if unit == Competition.Repeat.WEEK:
        return (local + timedelta(weeks=steps)).astimezone(UTC)
    year, month = divmod(12 * local.year + local.month - 1 + steps, 12)
    day = min(local.day, monthrange(year, month + 1)[1])
    return local.replace(year=year, month=month + 1, day=day).astimezone(UTC)
