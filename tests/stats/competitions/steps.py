"""Holding a competition in a test, on a clock that the test moves."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from stats.actions.moderation import rebuild_standings
from stats.competitions import reading
from stats.competitions.actions import change_competition, create_competition
from stats.competitions.models import Competition, Entrant
from stats.competitions.tasks import advance_competitions
from stats.competitions.terms import Terms
from stats.core.database import to_milliseconds
from tests.stats.plays import STAFF

START, END = datetime(2027, 3, 1, 18, tzinfo=UTC), datetime(2027, 3, 3, 18, tzinfo=UTC)
SECOND, MINUTE, HOUR, DAY = (timedelta(seconds=each) for each in (1, 60, 3600, 86_400))


class Clock:
    """It begins a day before the start, and moves a millisecond each time that it is read."""

    def __init__(self):
        self.at = START - DAY

    def now(self):
        self.at += timedelta(milliseconds=1)
        return self.at

    def date(self):
        return to_milliseconds(self.now())

    def go(self, moment):
        """Move to a moment, and have Celery do what is due then."""
        self.at = moment
        advance_competitions()


def terms(**fields):
    usual = {"slug": "cup", "title": "The Cup", "entries": ["vault", "maze"]}
    return Terms(**usual | {"starts_at": START, "ends_at": END} | fields)


def hold(**fields):
    return create_competition(terms(**fields), actor=STAFF)


def cup(slug="cup"):
    return Competition.objects.get(slug=slug)


def change(slug="cup", /, **fields):
    return change_competition(slug, replace(Terms.of(cup(slug)), **fields), actor=STAFF)


def table(*columns, slug="cup"):
    """The standings, once a rebuild has been seen to leave them as they were kept."""
    kept = list(reading.all_rows(cup(slug))), _entrants()
    rebuild_standings(actor=STAFF)
    assert (list(reading.all_rows(cup(slug))), _entrants()) == kept
    assert [row.rank for row in kept[0]] == list(range(1, len(kept[0]) + 1))
    rows = [tuple(getattr(row, name) for name in ("name", *columns)) for row in kept[0]]
    return rows if columns else [name for (name,) in rows]


def _entrants():
    rows = Entrant.objects.order_by("competition", "player")
    return list(rows.values_list("competition", "player", "tally"))
