from datetime import UTC, datetime
from itertools import islice

import pytest

from puzzles.rules import catalog
from puzzles.rules.cron import Schedule
from tests.support.entries import entry


def days_after(cron, count):
    """From Saturday 2 January 2027."""
    times = Schedule(cron, datetime(2027, 1, 2, 12, tzinfo=UTC))
    return [f"{time:%m-%d}" for time in islice(times, count)]


def problems(cron):
    return list(catalog.parse(entry("daily", "cron_fact", cron=cron)).entry.problems({}))


@pytest.mark.parametrize(
    ("cron", "days"),
    [
        ("0 0 13 * 5", ["08-13"]),
        ("0 4 * * 0-4", ["01-03", "01-04", "01-05", "01-06", "01-07", "01-10"]),
        ("0 4 * * FRI-SUN", ["01-03", "01-08", "01-09"]),
        ("0 4 * * */2", ["01-03", "01-04", "01-06", "01-08", "01-10"]),
        ("0 0 4 ? * mon#2", ["01-11", "02-08"]),
        ("0 4 * * FRIL", ["01-29"]),
        ("0 4 L * ?", ["01-31", "02-28"]),
        ("0 4 3L * ?", ["01-28", "02-25"]),
        ("0 4 16W * ?", ["01-15", "02-16", "03-16", "04-16", "05-17"]),
    ],
)
def test_a_schedule_falls_on_typewriters_days(cron, days):
    assert days_after(cron, len(days)) == days


@pytest.mark.parametrize(
    ("cron", "right"),
    [
        ("0 4 * * 0-4", "0 4 * * 1-4,7"),
        ("0 4 * * sun-TUE,5", "0 4 * * 1-2,7,5"),
        ("0 4 * * 0-6", "0 4 * * 1-7"),
        ("0 4 * * 0-7", "0 4 * * 1-7"),
        ("0 4 * * 0/3", "0 4 * * 3,6,7"),
        (" 0  4 * * 1", "0 4 * * 1"),
        ("0 ? 4 * * 1", "0 * 4 * * 1"),
    ],
)
def test_a_unix_spelling_is_corrected(cron, right):
    [problem] = problems(cron)
    assert (problem.severity, problem.correction.value) == ("warning", right)
    assert problems(right) == []


@pytest.mark.parametrize(
    "cron", ["0 0 0 1 1 *", "0 4 * * 0", "0 0 29 2 *", "0 0 13 * 5", "0 0 1 JUL,DEC *"]
)
def test_what_typewriter_reads_has_no_problem(cron):
    assert problems(cron) == []


@pytest.mark.parametrize(
    "cron", ["0 0 29 2 1", "0 0 1 * 1#2", "0 0 LW * *", "0 0 L,15 * *", "0 0 * * 1#1,1#3"]
)
def test_what_typewriter_fails_on_or_reads_in_part(cron):
    assert [(each.code, each.correction) for each in problems(cron)] == [("cron_dialect", None)]


@pytest.mark.parametrize(
    "cron", ["", "daily", "0 25 * * *", "0 0 30 2 *", "0 0 * * 0-9", "0 0 * * 0/0"]
)
def test_what_is_no_schedule(cron):
    assert [(each.severity, each.code) for each in problems(cron)] == [("error", "bad_cron")]
