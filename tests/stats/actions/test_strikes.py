import pytest

from stats.actions import moderation, strikes
from stats.core.errors import RefusedError
from stats.models import Strike
from stats.rankings import insight, reading, visible
from stats.web.charts import progression
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, board, play, read
from tests.support.staff import audited

pytestmark = pytest.mark.usefixtures("vault")
ID = "5b1f0c1e"
CHEAT, FAIR = (STEVE, 15, 5, 40), (ALEX, 4, 1, 9100)
BOTH = [("Steve", 5, 40), ("Alex", 1, 9100)]


def undo():
    strikes.undo_strike(strikes.in_force().first().pk, actor=STAFF)


def test_a_strike_takes_one_score_off_one_puzzle_until_it_is_undone():
    for entry in ("vault", "maze"):
        read("survival", CHEAT, FAIR, entry=entry)

    strikes.strike_score(STEVE, "vault", actor=STAFF, reason="A macro")

    assert (board(), board("maze")) == (BOTH[1:], BOTH)
    assert [total.entry for total in reading.totals() if total.player == STEVE] == ["maze"]
    undo()
    assert board() == BOTH
    subject = f"Steve ({STEVE}) on Vault"
    assert audited() == [(STAFF, "strike score", subject), (STAFF, "restore score", subject)]


@pytest.mark.parametrize("source", ["survival", "clone", ID])
@pytest.mark.parametrize("everyone", [False, True])
def test_no_reading_of_the_same_figures_brings_them_back(source, everyone):
    read("survival", CHEAT, FAIR, artifact=ID)
    if everyone:
        strikes.clear_board("vault", actor=STAFF)
    else:
        strikes.strike_score(STEVE, "vault", actor=STAFF)
    left = [] if everyone else BOTH[1:]

    for reread in (False, True):
        read(source, CHEAT, FAIR, artifact=ID, reread=reread)
        assert board() == left
    moderation.rebuild_standings(actor=STAFF)
    assert board() == left
    undo()
    assert board() == BOTH


def test_later_play_counts_but_the_struck_time_does_not_come_with_it():
    read("survival", CHEAT)
    strikes.strike_score(STEVE, "vault", actor=STAFF)
    read("survival", (STEVE, 21, 7, 40), reread=True)
    assert board() == [("Steve", 2, None)]
    undo()
    assert board() == [("Steve", 7, 40)]


def test_a_cleared_board_starts_afresh_for_runs_and_totals_alike():
    play(DUCK, 3000)
    read("lobby", (ALEX, 4, 1, 9100))
    read("lobby", (ALEX, 7, 2, 2000), reread=True)

    strikes.clear_board("vault", actor=STAFF)

    assert board() == list(visible.solves()) == insight.by_release("vault") == []
    assert progression("vault") is None
    play(DUCK, 8000)
    assert board() == [(".Rock_Duck_84", 1, 8000)]
    assert visible.solves().get().is_first
    undo()
    assert board() == [("Alex", 2, 2000), (".Rock_Duck_84", 2, 3000)]
    assert visible.solves().count() == 3


def test_a_wiped_row_starts_again_and_putting_the_old_file_back_brings_nothing_back():
    read("survival", CHEAT, FAIR, artifact=ID)
    strikes.clear_board("vault", actor=STAFF)
    read("survival", (STEVE, 3, 1, 8000), artifact=ID, reread=True)
    assert board() == [("Steve", 1, 8000)]
    read("clone", (STEVE, 3, 1, 8000), artifact=ID)
    read("survival", CHEAT, FAIR, artifact=ID, reread=True)
    assert board() == [("Steve", 1, 8000)]
    moderation.rebuild_standings(actor=STAFF)
    assert board() == [("Steve", 1, 8000)]


@pytest.mark.parametrize(("time_ms", "is_import"), [(40, False), (8000, True)])
def test_an_older_copy_of_a_struck_row_is_no_wipe(time_ms, is_import):
    read("survival", CHEAT)
    strikes.clear_board("vault", actor=STAFF)
    read("survival", (STEVE, 9, 3, time_ms), reread=True, is_import=is_import)
    assert board() == []


def test_undoing_a_clearing_leaves_an_earlier_strike_in_force():
    read("survival", CHEAT, FAIR)
    strikes.strike_score(STEVE, "vault", actor=STAFF)
    strikes.clear_board("vault", actor=STAFF)
    undo()
    assert board() == BOTH[1:]


def test_a_strike_covers_merged_players_and_stays_with_each_when_they_part():
    read("survival", CHEAT, FAIR)
    moderation.merge_players(ALEX, STEVE, actor=STAFF)
    strikes.strike_score(STEVE, "vault", actor=STAFF)
    assert board() == []
    undo()
    assert board() == [("Steve", 6, 40)]

    strikes.strike_score(STEVE, "vault", actor=STAFF)
    moderation.unmerge_players(ALEX, actor=STAFF)
    assert board() == []


def test_a_merge_neither_lifts_a_strike_nor_spreads_it():
    read("survival", CHEAT, FAIR)
    strikes.strike_score(STEVE, "vault", actor=STAFF)
    moderation.merge_players(STEVE, ALEX, actor=STAFF)
    assert board() == BOTH[1:]
    undo()
    assert board() == [("Alex", 6, 40)]


@pytest.mark.parametrize(
    ("write", "arguments", "cause"),
    [
        (strikes.strike_score, (ALEX, "vault"), "Alex has no score on Vault"),
        (strikes.strike_score, (STEVE, "attic"), "no leaderboard for attic"),
        (strikes.clear_board, ("maze",), "Nobody has a score on Maze"),
        (strikes.undo_strike, (999,), "undone already"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(write, arguments, cause):
    read("survival", CHEAT)
    with pytest.raises(RefusedError, match=cause):
        write(*arguments, actor=STAFF)
    assert (Strike.objects.count(), audited()) == (0, [])
