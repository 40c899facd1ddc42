from random import Random
from uuid import UUID, uuid4

import pytest

from panel.management.commands import rebuild_standings
from stats.actions import moderation
from stats.core.slices import write_in_slices
from stats.ingest import recording
from stats.models import Player, Run
from stats.rankings import feed, reading
from stats.rankings.definitions import MOST_SOLVES, Scope
from stats.totals.histories import Total
from tests.stats.plays import (
    ALEX,
    DUCK,
    STAFF,
    STEVE,
    board,
    cached_names,
    listed,
    name,
    on,
    play,
    read,
    record,
    report,
)  # fmt: skip
from tests.support.queries import counted_queries

pytestmark = pytest.mark.usefixtures("vault")


def rows(period="", server=""):
    page = reading.ScopedRanking.of(MOST_SOLVES, Scope("vault", period, server)).after(b"", 50)
    return [(row.name, row.solves, row.best_time_ms, row.attempts) for row in page.rows]


def marks(cursor=0):
    return [(s.time_ms, s.is_first, s.is_record, s.is_personal_best) for s in feed.after(cursor)]


def test_the_default_order_is_solves_then_time_then_attempts_then_who_was_first():
    players = [UUID(int=9 - number << 120) for number in range(7)]
    results = [(9000, 3), (1000, 9), (2000, 3), (2000, 3), (2000, 4), (0, 3)]
    for minute, (player, (time_ms, attempts)) in enumerate(zip(players, results, strict=False)):
        with on(2026, 3, 9, 12, minute):
            play(player, time_ms, attempts=attempts)
    play(players[0], 9500)
    play(players[6], ending="abandoned")
    assert [row.uuid for row in reading.top("vault", 10)] == players[:6]
    assert [reading.row_of("vault", player).rank for player in players] == [1, 2, 3, 4, 5, 6, 0]
    assert [row.rank for row in reading.top("vault", 2, 3)] == [4, 5]


def test_a_click_in_an_open_run_moves_its_player_at_once():
    play(STEVE, attempts=3)
    play(ALEX, attempts=4)
    record(report(STEVE, ending="open", attempts=2))
    assert rows() == [("Alex", 1, 5000, 4), ("Steve", 1, 5000, 5)]


def test_periods_are_windows_in_the_sites_time_zone_and_past_ones_are_kept(settings):
    settings.TIME_ZONE = "Pacific/Auckland"
    with on(2026, 5, 31, 11, 59):
        play(STEVE, 4000)
    with on(2026, 5, 31, 12, 0):
        play(ALEX, 6000, server="lobby")
    steve, alex = ("Steve", 1, 4000, 3), ("Alex", 1, 6000, 3)
    assert rows("2026-05-31") == rows("2026-W22") == rows("2026-05") == [steve]
    assert rows("2026-06-01") == rows("2026-W23") == rows("2026-06", "lobby") == [alex]
    assert (rows(), rows("", "survival"), rows("2026-06", "survival")) == (
        [steve, alex],
        [steve],
        [],
    )


def test_the_feed_marks_first_solves_records_and_personal_bests():
    record(report(STEVE, 5000), report(ALEX, 5000), report(DUCK, 4000))
    cursor = feed.head()
    play(STEVE, 6000)
    play(ALEX, 4500)
    assert marks()[:3] == [
        (5000, True, True, True), (5000, False, False, True), (4000, False, True, True),
    ]  # fmt: skip
    assert marks(cursor) == [(6000, False, False, False), (4500, False, False, True)]


def test_a_hidden_players_time_is_no_record_to_beat():
    moderation.hide_player(STEVE, actor=STAFF)
    record(report(STEVE, 1000), report(ALEX, 5000))
    assert marks() == [(5000, True, True, True)]


def test_a_first_import_has_no_date_and_later_growth_does():
    with on(2026, 3, 9):
        assert read("lobby", (STEVE, 9, 2, 8000)) == 1
        assert (rows("2026-03"), marks()) == ([], [])
        assert read("lobby", (STEVE, 9, 2, 8000)) == 0
        assert read("lobby", (STEVE, 15, 4, 8000), (ALEX, 3, 1, 7000), reread=True) == 2
    assert rows("2026-03-09") == [("Steve", 2, None, 6), ("Alex", 1, 7000, 3)]
    assert rows() == rows("", "lobby") == [("Steve", 4, 8000, 15), ("Alex", 1, 7000, 3)]
    assert marks() == [(None, False, False, False), (7000, False, True, True)]


def test_sources_add_up_and_a_rolled_back_file_loses_nothing():
    read("lobby", (STEVE, 9, 2, 8000))
    read("skyblock", (STEVE, 3, 1, 9000))
    assert read("lobby", (STEVE, 3, 1, 9500), (STEVE, -1, -1, -1)) == 0
    play(STEVE, 8500, server="lobby")
    play(ALEX, 0, server="lobby")
    assert board()[0] == ("Steve", 4, 8000)
    alex = Total("vault", ALEX, 3, 1, 0)
    assert list(reading.totals()) == [Total("vault", STEVE, 15, 4, 8000), alex]
    assert list(reading.totals("lobby")) == [Total("vault", STEVE, 12, 3, 8000), alex]


def test_the_largest_totals_do_not_overflow(client):
    read("lobby", (STEVE, 3, 1, 900), entry="maze")
    play(ALEX, entry="maze")
    for source in ("lobby", "skyblock"):
        read(source, (STEVE, *[2**63 - 1] * 3))
    assert board() == [("Steve", 2**63 - 1, 2**63 - 1)]
    play(ALEX)
    assert {client.get(path).status_code for path in ("/", "/puzzles/vault/")} == {200}


@pytest.mark.parametrize("text", ['a "b", {c}\\', "NULL", "%s {given} 'é😀'\n"])
def test_any_text_is_stored_as_it_is(text):
    listed(text)
    play(STEVE, entry=text, server=text)
    play(STEVE, entry=text, server=text)
    assert set(Run.objects.values_list("leaderboard", "server")) == {(text, text)}
    assert board(text) == [("Steve", 2, 5000)]


def test_slices_hold_every_total_once(monkeypatch):
    monkeypatch.setattr(recording, "_SLICE", 10)
    random = Random(1)
    totals = [Total("vault", uuid4(), 3, 1, random.randrange(9999)) for _ in range(257)]
    slices = []
    with recording.in_writing_order(totals) as ordered:
        write_in_slices(ordered, slices.append)
    assert len(slices) > 1
    assert sorted(total for each in slices for total in each) == sorted(totals)


def test_a_usercache_names_players_without_seeing_them():
    stranger = uuid4()
    cached_names({STEVE: "OldSteve", stranger: "steve"})
    assert reading.player_named("STEVE").pk == STEVE
    assert Player.objects.values_list("name", "seen_at").get(pk=stranger) == ("steve", None)
    with on(2999, 1, 1):
        name({stranger: "steve"})
    assert reading.player_named("STEVE").pk == stranger


def test_statements_do_not_grow_with_rows():
    def count(players):
        players = [uuid4() for _ in range(players)]
        with counted_queries() as queries:
            record(*map(report, players))
            read("lobby", *((player, 3, 1, 900) for player in players))
        return len(queries)

    count(1)  # An empty board has no record to look into.
    assert count(2) == count(25)


def test_the_rebuild_command_moves_runs_into_a_new_time_zones_periods(settings, capsys):
    with on(2026, 5, 31, 12):
        play(STEVE)
    settings.TIME_ZONE = "Pacific/Auckland"
    rebuild_standings.Command().handle()
    assert (rows("2026-05"), rows("2026-06")) == ([], [("Steve", 1, 5000, 3)])
    assert "of 3 players" in capsys.readouterr().out
