"""What hosted runs count for, and how moderation changes that."""

from random import Random
from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from puzzles.content.actions.publishing import publish_draft
from puzzles.play.storage.shared_store import report_of
from puzzles.rules.state import AreaRun
from puzzles.servers.actions import rename_server
from stats.actions import moderation, strikes
from stats.competitions import actions, reading
from stats.competitions.models import Entrant, Progress
from stats.models import Bucket, RankKey
from tests.puzzles.play.turns import Socket
from tests.stats.competitions.steps import (
    END,
    HOUR,
    MINUTE,
    SECOND,
    START,
    change,
    cup,
    hold,
    table,
)
from tests.stats.plays import ALEX, DUCK, NAMES, STAFF, STEVE, chained, name, play, record, report
from tests.support.draft import draft, publish
from tests.support.entries import levers, lock

pytestmark = pytest.mark.usefixtures("vault")


def test_only_solves_of_its_entries_between_its_dates_count(clock):
    hold()
    play(STEVE)
    clock.at = START
    play(ALEX)
    play(STEVE, ending="abandoned")
    play(STEVE, ending="carried")
    play(STEVE, entry="secret")
    clock.at = END
    play(DUCK)
    assert table("puzzles", "solves") == [("Alex", 1, 1)]


def test_a_player_who_waited_beside_the_puzzle_for_the_start_counts(clock):
    hold()
    clock.at = START - MINUTE
    waited = report(STEVE, 70_000)
    clock.at = START + 10 * SECOND
    record(waited)
    assert table("total_time_ms") == [("Steve", 70_000)]


def test_a_run_that_is_delivered_late_counts_by_when_it_was_played(clock):
    hold()
    clock.at = START - MINUTE
    early = report(ALEX)
    clock.at = END - MINUTE
    in_time, too_slow = report(STEVE), report(DUCK, 61_000)
    clock.at = END + HOUR
    record(early, in_time, too_slow)
    assert table() == ["Steve"]


@pytest.mark.parametrize(
    ("ranking", "order"),
    [
        ("most_puzzles", ["Alex", "Steve", ".Rock_Duck_84"]),
        ("fastest_total", ["Steve", "Alex", ".Rock_Duck_84"]),
        ("most_solves", [".Rock_Duck_84", "Steve", "Alex"]),
    ],
)
def test_each_ranking_has_its_order(clock, ranking, order):
    hold(ranking=ranking)
    clock.go(START)
    for _ in range(4):
        play(DUCK, 1000)
    for player, time_ms in ((ALEX, 5000), (STEVE, 9000)):
        play(player, time_ms)
        play(player, 6000, "maze")
    play(STEVE, 4000)
    assert table() == order
    steve = reading.row_of(cup(), STEVE)
    assert (steve.puzzles, steve.solves, steve.total_time_ms) == (2, 3, 10_000)
    assert steve.progress == [Progress(2, 4000), Progress(1, 6000)]


@pytest.mark.parametrize("ranking", ["most_puzzles", "fastest_total", "most_solves"])
def test_a_tie_goes_to_who_was_first_and_then_to_the_lower_uuid(clock, ranking):
    hold(ranking=ranking)
    clock.go(START)
    play(ALEX)
    record(report(STEVE), report(DUCK))
    assert table() == ["Alex", ".Rock_Duck_84", "Steve"]


def test_a_solve_with_no_time_does_not_make_a_total_faster(clock):
    hold(ranking="fastest_total")
    clock.go(START)
    play(STEVE, 1000)
    record(
        report_of(
            AreaRun("a" * 32, "maze", str(STEVE), clock.date(), "solved", 500, tainted=True), "s", 1
        )
    )
    play(ALEX, 8000)
    play(ALEX, 8000, "maze")
    assert table("puzzles", "total_time_ms") == [("Alex", 2, 16_000), ("Steve", 2, 1000)]


def test_a_chain_counts_only_if_all_its_puzzles_were_played_in_time(clock):
    chained("vault", "maze")
    hold(entries=["temple"])
    play(STEVE)
    clock.go(START)
    play(ALEX, ending="carried")
    for player in (STEVE, ALEX):
        play(player, entry="maze")
        play(player, 20_000, "temple", attempts=1)
    assert table("puzzles", "solves", "total_time_ms") == [("Alex", 1, 1, 20_000)]
    assert reading.row_of(cup(), STEVE) is None


def test_a_chain_that_loses_a_puzzle_is_counted_again(clock):
    chained("vault", "maze")
    hold(entries=["temple"])
    clock.go(START)
    play(STEVE), play(STEVE, entry="temple")
    assert table() == []
    chained("vault")
    clock.go(START + MINUTE)
    assert table() == ["Steve"]


def test_a_rebuild_mends_lost_ranks(clock):
    hold()
    clock.go(START)
    play(STEVE)
    RankKey.objects.all().delete(), Bucket.objects.all().delete()
    moderation.rebuild_standings(actor=STAFF)
    assert table() == ["Steve"]


def test_one_that_is_made_after_its_start_has_what_was_played_since(clock):
    play(ALEX)
    clock.at = START
    play(STEVE)
    assert (hold().state, table()) == ("running", ["Steve"])


def test_a_long_recount_is_left_to_celery(clock, monkeypatch):
    monkeypatch.setattr(actions, "_BRIEF", 1)
    clock.at = START
    play(STEVE)
    play(ALEX)
    assert (hold().recounts_due, reading.page(cup()).size) == (1, 0)
    clock.go(START + MINUTE)
    assert (cup().recounts_due, table()) == (0, ["Steve", "Alex"])


def test_moderation_reaches_the_standings_and_can_be_undone(clock):
    hold(ranking="most_solves")
    clock.go(START)
    run, *_ = (play(player) for player in (STEVE, STEVE, ALEX, DUCK))
    whole = table("solves")
    moderation.void_run(run, actor=STAFF)
    assert table("solves")[0] == ("Steve", 1)
    moderation.restore_run(run, actor=STAFF)
    moderation.hide_player(STEVE, actor=STAFF)
    hidden_run = play(STEVE)
    assert table() == ["Alex", ".Rock_Duck_84"]
    moderation.void_run(hidden_run, actor=STAFF)
    moderation.unhide_player(STEVE, actor=STAFF)
    strikes.strike_score(ALEX, "vault", actor=STAFF)
    assert table() == ["Steve", ".Rock_Duck_84"]
    strikes.clear_board("vault", actor=STAFF)
    assert table() == []
    for strike in strikes.in_force():
        strikes.undo_strike(strike.pk, actor=STAFF)
    assert table("solves") == whole


def test_merged_players_are_one_entrant_until_they_are_unmerged(clock):
    hold()
    clock.go(START)
    play(STEVE)
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    play(DUCK, entry="maze")
    assert table("puzzles") == [("Steve", 2)]
    assert reading.row_of(cup(), DUCK).uuid == STEVE
    moderation.unmerge_players(DUCK, actor=STAFF)
    assert table("puzzles") == [("Steve", 1), (".Rock_Duck_84", 1)]


def test_an_erased_player_leaves_nothing_behind(clock):
    hold(excluded_players=[ALEX])
    clock.go(START)
    play(STEVE)
    for player in (STEVE, ALEX):
        moderation.erase_player(player, actor=STAFF)
        play(player)
    assert (table(), Entrant.objects.count(), RankKey.objects.count()) == ([], 0, 0)
    assert not cup().excluded_players.exists()


def test_builders_and_the_disqualified_are_left_out_under_any_uuid(clock):
    hold(excluded_players=[DUCK])
    clock.go(START)
    for player in NAMES:
        play(player)
    assert table() == ["Steve", "Alex"]
    actions.disqualify_player("cup", STEVE, actor=STAFF)
    assert table() == ["Alex"]
    moderation.merge_players(DUCK, ALEX, actor=STAFF)
    assert table() == []
    change(excluded_players=[])
    assert table("solves") == [("Steve", 1), ("Alex", 2)]


def test_a_builders_server_stays_left_out_when_it_is_renamed(clock):
    build = Socket("build").server
    hold(excluded_servers=["build"])
    clock.go(START)
    play(STEVE, server="build")
    rename_server(build, "workshop", actor=STAFF)
    play(ALEX, server="workshop")
    play(DUCK)
    assert table() == [".Rock_Duck_84"]
    change(excluded_servers=[])
    assert table() == ["Steve", "Alex", ".Rock_Duck_84"]


def test_play_on_a_puzzle_that_is_on_trial_is_a_builders_test(clock):
    Socket("build"), Socket("survival")
    publish(levers("vault"), lock("maze"))
    hold()
    clock.go(START)
    draft(levers("vault", timeLimit=60))
    publish_draft(actor=STAFF, trial_server="build")
    play(STEVE, server="build")
    play(STEVE, entry="maze", server="build")
    play(ALEX, server="survival")
    publish_draft(actor=STAFF)
    play(DUCK, server="build")
    solved = [(who, [each.solves for each in progress]) for who, progress in table("progress")]
    assert solved == [("Steve", [0, 1]), ("Alex", [1, 0]), (".Rock_Duck_84", [1, 0])]


@pytest.mark.usefixtures("small_buckets")
def test_random_play_in_competitions_that_overlap_is_ranked_as_a_plain_sort_ranks_it(clock):
    random, players = Random(1), {UUID(int=number): f"P{number}" for number in range(1, 61)}
    name(players)
    hold(ranking="most_solves")
    hold(slug="sprint", entries=["maze"], ranking="fastest_total")
    clock.go(START)
    solves, bests = dict.fromkeys(players.values(), 0), {}
    for _ in range(30):
        batch = [
            (
                random.choice(list(players)),
                random.randrange(1000, 10**6),
                random.choice(["vault", "maze"]),
            )
            for _ in range(10)
        ]
        record(*(report(*each) for each in batch))
        for player, time_ms, entry in batch:
            solves[players[player]] += 1
            if entry == "maze":
                bests[players[player]] = min(time_ms, bests.get(players[player], time_ms))
    ranked = table("solves")
    assert dict(ranked) == {who: count for who, count in solves.items() if count}
    assert [count for _, count in ranked] == sorted(dict(ranked).values(), reverse=True)
    assert table(slug="sprint") == sorted(bests, key=bests.get)


def test_the_projector_makes_no_query_through_the_orm_for_a_competition_that_is_not_on():
    hold()
    with CaptureQueriesContext(connection) as queries:
        play(STEVE)
    assert [each for each in queries if "competitions_" in each["sql"]] == []
