import pytest

from stats import tasks
from stats.actions import moderation, strikes
from stats.ingest import untried_runs
from stats.models import Run, UntriedCount
from stats.rankings import insight
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, on, play
from tests.stats.rankings.test_standings import assert_a_rebuild_changes_nothing

pytestmark = pytest.mark.usefixtures("vault")


def walk_past(player, ending="abandoned", **fields):
    return play(player, ending=ending, attempts=0, **fields)


@pytest.fixture
def count(monkeypatch):
    monkeypatch.setattr(untried_runs, "KEPT", 0)
    return tasks.count_untried_runs


def test_counts_take_the_place_of_runs_and_no_figure_changes(count):
    kept = {
        play(STEVE), walk_past(STEVE, "solved"), walk_past(STEVE, "open"),
        walk_past(ALEX, mistakes=1, failed_steps={0: 1}), play(ALEX, ending="abandoned"),
    }  # fmt: skip
    for _ in range(2):
        walk_past(STEVE), walk_past(STEVE, "carried"), walk_past(DUCK, "expired", timeouts=2)
        walk_past(DUCK, release=2)
        figures = insight.by_release("vault")
        count()
        assert insight.by_release("vault") == figures
    assert [(each.starts, each.players) for each in figures] == [(2, 1), (11, 3)]
    assert (set(Run.objects.values_list("pk", flat=True)), UntriedCount.objects.count()) == (
        kept,
        3,
    )
    assert_a_rebuild_changes_nothing()


def test_a_strike_covers_only_those_before_it_and_can_be_undone(count):
    with on(2026, 3, 9):
        play(STEVE), walk_past(STEVE), walk_past(STEVE), walk_past(ALEX)
    with on(2026, 3, 10):
        strikes.strike_score(STEVE, "vault", actor=STAFF)
    with on(2026, 3, 11):
        walk_past(STEVE), walk_past(ALEX)
    count()
    assert insight.by_release("vault")[0].starts == 3
    strikes.undo_strike(strikes.in_force().get().pk, actor=STAFF)
    assert insight.by_release("vault")[0].starts == 6


def test_a_run_that_is_voided_between_two_slices_stays(count, monkeypatch):
    monkeypatch.setattr(untried_runs, "_SLICE", 2)
    for day in range(1, 8):
        with on(2026, 3, day):
            walk_past(STEVE)
    monkeypatch.setattr(
        untried_runs, "sleep", lambda _: Run.objects.filter(ended_at__day=3).update(voided=True)
    )
    count()
    assert (Run.objects.get().ended_at.day, UntriedCount.objects.get().starts) == (3, 6)
    assert UntriedCount.objects.get().last_at.day == 7


def test_the_latest_stay_and_counts_are_exported_and_erased(monkeypatch):
    monkeypatch.setattr(untried_runs, "KEPT", 1)
    for day in (9, 10, 11):
        with on(2026, 3, day):
            latest = walk_past(STEVE)
    tasks.count_untried_runs()
    assert Run.objects.get().pk == latest
    assert moderation.export_player(STEVE, actor=STAFF)["untried_runs"][0]["starts"] == 2
    moderation.erase_player(STEVE, actor=STAFF)
    assert not UntriedCount.objects.exists()
