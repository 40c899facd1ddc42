"""A chain's board, from the totals of its puzzles."""

import pytest

from stats.actions import strikes
from stats.models import Standing
from stats.rankings import reading, visible
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, board, chained, play, read

pytestmark = pytest.mark.usefixtures("vault")
ID = "5b1f0c1e"
FINISHED = [("Steve", 2, 12_000)]


def read_both(source="survival", **options):
    read(source, (STEVE, 9, 3, 5000), (ALEX, 3, 1, 4000), (DUCK, 3, 1, 4500), **options)
    read(source, (STEVE, 8, 2, 7000), (ALEX, 6, 0, 0), entry="maze", **options)


def feed():
    solves = visible.solves().filter(leaderboard="temple").order_by("pk")
    return list(solves.values_list("player", "count", "time_ms"))


def test_a_chain_is_solved_as_often_as_its_least_solved_puzzle_in_the_sum_of_their_times(client):
    chained("vault", "maze")
    read_both()
    assert board("temple") == FINISHED
    assert Standing.objects.filter(leaderboard="temple").count() == 1
    page = client.get("/puzzles/temple/?server=survival").text
    assert "12.000 s" in page
    assert "Where a server keeps only totals, this board is worked out from the chain's" in page
    assert "Unsolved so far" not in client.get("/").text


def test_a_publish_that_adds_or_changes_a_chain_works_its_board_out():
    read_both()
    chained("vault", "maze")
    assert board("temple") == FINISHED
    chained("vault")
    assert board("temple") == board("vault")


def test_finishing_the_last_room_is_news():
    chained("vault", "maze")
    read_both()
    read("survival", (DUCK, 6, 2, 4500), reread=True)
    read("survival", (ALEX, 9, 1, 6000), entry="maze", reread=True)
    assert board("temple") == [*FINISHED, ("Alex", 1, 10_000)]
    assert feed() == [(ALEX, 1, 10_000)]


def test_rooms_solved_on_different_servers_make_no_chain():
    chained("vault", "maze")
    read("survival", (STEVE, 3, 1, 5000))
    read("lobby", (STEVE, 3, 1, 5000), entry="maze")
    assert board("temple") == []


def test_a_clone_adds_only_the_chains_that_were_finished_on_it():
    chained("vault", "maze")
    for source in ("survival", "clone"):
        read_both(source, artifact=ID)
    assert board("temple") == FINISHED
    read("clone", (ALEX, 9, 1, 6000), entry="maze", artifact=ID, reread=True)
    assert board("temple") == [*FINISHED, ("Alex", 1, 10_000)]


def test_hosted_runs_of_a_chain_add_to_it_and_only_they_are_exported():
    chained("vault", "maze")
    read_both()
    play(STEVE, 30_000, "temple", "hosted")
    assert board("temple") == [("Steve", 3, 12_000)]
    exported = [total[1:] for total in reading.totals() if total.entry == "temple"]
    assert exported == [(STEVE, 3, 1, 30_000)]


def test_a_cleared_chain_is_solved_again_after_its_server_was_wiped():
    chained("vault", "maze")
    read_both()
    strikes.clear_board("temple", actor=STAFF)
    for entry in ("vault", "maze"):
        read("survival", (STEVE, 3, 1, 9000), entry=entry, reread=True)
    assert board("temple") == [("Steve", 1, 18_000)]


@pytest.mark.parametrize(("entry", "rooms_left"), [("maze", 0), ("temple", 1)])
def test_striking_a_room_or_the_chain_takes_the_chain_off_its_board_and_the_feed(entry, rooms_left):
    chained("vault", "maze")
    read("survival", (STEVE, 3, 1, 5000))
    read("survival", (STEVE, 3, 1, 7000), entry="maze", reread=True)

    strikes.strike_score(STEVE, entry, actor=STAFF)

    assert (board("temple"), feed(), len(board("maze"))) == ([], [], rooms_left)
    strikes.undo_strike(strikes.in_force().get().pk, actor=STAFF)
    assert (board("temple"), feed()) == ([("Steve", 1, 12_000)], [(STEVE, 1, 12_000)])
