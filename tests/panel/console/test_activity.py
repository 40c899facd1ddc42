import pytest
from msgspec.structs import replace

from panel.console.activity import SHOWN, Activity
from puzzles.play.storage.shared_store import report_of
from puzzles.rules.state import Run
from tests.stats.plays import ALEX, NAMES, STEVE, listed, name, record

pytestmark = pytest.mark.django_db


def run(number, player=STEVE, **fields):
    return Run(f"{number:032x}", "vault", str(player), 1_700_000_000_000 + number * 1000, **fields)


def commit(*runs):
    record(*(report_of(each, "survival", 1) for each in runs))


def told(activity):
    return [(str(event.player), event.kind, event.times) for event in activity.look([])]


@pytest.fixture(autouse=True)
def _names(db):
    listed("vault")
    name(NAMES)


def test_each_change_is_told_once_and_in_order():
    activity = Activity()
    assert told(activity) == []
    commit(run(1, mistakes=2))
    told(activity)
    commit(run(1, mistakes=2, timeouts=1))
    told(activity)
    commit(run(1, mistakes=3, timeouts=1, ending="solved", time_ms=9000))
    told(activity)
    assert [(kind, times) for _, kind, times in told(activity)] == [
        ("solved", 1), ("mistake", 1), ("timeout", 1), ("mistake", 2), ("start", 1),
    ]  # fmt: skip


def test_a_first_look_makes_up_no_time_for_old_mistakes():
    commit(run(1, mistakes=2, ending="abandoned"))
    assert told(Activity()) == [("Steve", "abandoned", 1), ("Steve", "start", 1)]


def test_a_long_session_is_followed_past_any_number_of_newer_ones():
    activity, slow = Activity(), run(1, ALEX)
    commit(slow)
    told(activity)
    commit(*(run(number) for number in range(2, SHOWN + 10)))
    told(activity)
    commit(replace(slow, ending="expired"))
    assert told(activity)[0] == ("Alex", "expired", 1)
