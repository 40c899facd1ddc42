from stats.actions import moderation
from stats.rankings import insight
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, listed, play, read


def test_each_release_shows_where_players_get_stuck(db):
    listed("vault", "maze")
    for time_ms in (1000, 2000, 4000, 90_000):
        play(STEVE, time_ms, mistakes=1, failed_steps={2: 1})
    play(ALEX, ending="abandoned", mistakes=3, timeouts=2, failed_steps={0: 2, 2: 1})
    play(DUCK, ending="abandoned", attempts=0)
    play(ALEX, ending="expired")
    play(ALEX, 7000, release=2)
    play(ALEX, entry="maze")
    moderation.void_run(play(DUCK, 1, release=2), actor=STAFF)

    new, old = insight.by_release("vault")

    assert old == insight.Insight(
        release=1, starts=7, players=3, solves=4, abandons=2, untouched=1, expiries=1,
        timeouts=2, mistakes=7, median_time_ms=3000, failed_steps={1: 2, 3: 5},
    )  # fmt: skip
    assert (old.failing_step, old.solve_rate) == (3, 4 / 7)
    assert (new.release, new.starts, new.median_time_ms, new.failing_step) == (2, 1, 7000, None)


def test_a_server_that_gives_only_totals_is_named_as_missing(db):
    listed("vault")
    read("lobby", (STEVE, 3, 1, 8000))
    assert (insight.by_release("vault"), insight.totals_only("vault")) == ([], ["lobby"])
