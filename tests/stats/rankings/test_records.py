import pytest

from stats.actions import moderation, suspect_times
from stats.rankings import feed
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, play, read, record, report

pytestmark = pytest.mark.usefixtures("vault")


def marks():
    return [(s.time_ms, "first" if s.is_first else s.is_record) for s in feed.after(0)]


@pytest.mark.parametrize("at_once", [False, True])
def test_a_flagged_run_takes_no_mark_from_the_real_runs_after_it(at_once):
    runs = [(DUCK, 50), (STEVE, 9000), (STEVE, 60), (ALEX, 9500), (ALEX, 8000)]
    reports = [report(*run) for run in runs]
    for batch in [reports] if at_once else [[each] for each in reports]:
        record(*batch)
    assert marks() == [(50, False), (9000, "first"), (60, False), (9500, False), (8000, True)]


def test_a_run_that_is_marked_as_fair_is_the_time_to_beat():
    play(STEVE, 9000)
    moderation.flag_run(play(DUCK, 250), False, actor=STAFF)
    play(ALEX, 8000)
    assert marks()[-1] == (8000, False)


def test_an_impossible_time_in_totals_takes_no_mark_until_it_is_marked_as_fair():
    read("lobby", (STEVE, 3, 1, 9000))
    read("lobby", (DUCK, 3, 1, 50), reread=True)
    read("lobby", (ALEX, 3, 1, 8000), reread=True)
    suspect_times.mark_fair(DUCK, "vault", 50, actor=STAFF)
    read("lobby", (ALEX, 6, 2, 7000), reread=True)
    assert marks() == [(50, False), (8000, True), (7000, False)]
