"""Areas on the real store, storage and statistics, with each turn loaded afresh from its rows."""

import json
from uuid import UUID

import pytest

from puzzles.content.queries.releases import live_release_id
from puzzles.play.models import PlayerAreaData
from puzzles.play.runtime import clock
from puzzles.play.runtime.commits import Commit, load_server_state
from puzzles.rules.engine import dispatch
from puzzles.servers.actions import register_server
from puzzles.servers.models import Stream
from stats.actions import moderation
from stats.core.transactions import writing
from stats.ingest.projector import drain
from stats.models import Leaderboard, RankKey, Run, Standing
from stats.rankings.definitions import AREA, boards_of
from tests.support import events
from tests.support.areas import ANY_TIME, INSIDE, OUTSIDE, area, count, door, part
from tests.support.draft import ACTOR, publish
from tests.support.game import EVENT

pytestmark = pytest.mark.django_db

BONUS, MIRROR = (1, 64, 1), (2, 64, 2)
STEVE, ALEX, KAI = (UUID(events.uuid_of(name)) for name in ("Steve", "Alex", "Kai"))


class Server:
    def __init__(self, name):
        self.row, self.now = register_server(name, actor=ACTOR), 0

    def after(self, seconds, *sent):
        stream = Stream(server=self.row, release=live_release_id().number, clock=self.now)
        self.now += seconds * 1000
        with writing():
            commit = Commit(clock.hub_date(), live_release_id())
            server_state, stored = load_server_state(self.row, stream, commit)
            dispatch.advance(server_state, self.now)
            for event in sent:
                if event["type"] == "join":
                    commit.store.record_join(event["player"], event["name"])
                dispatch.apply(server_state, EVENT.validate_json(json.dumps(event)))
            commit.changes.take_from(server_state, stored)
            commit.write()
        return server_state.effects

    def win(self, name, seconds, *clicks):
        way_in = events.join(name, OUTSIDE), events.move(name, INSIDE)
        self.after(0, *way_in, *events.clicks(name, clicks))
        return events.texts(self.after(seconds, events.move(name, OUTSIDE)))


@pytest.fixture
def lobby():
    parts = part("gem", "BONUS", BONUS), part("mirror", "MIRROR", MIRROR)
    publish(area(*parts, door(count("SERVER_BONUS", 1)), victory=ANY_TIME))
    return Server("lobby")


@pytest.fixture
def played(lobby):
    """Steve is the fastest and Alex the thriftiest. Kai's one win overlaps Alex's open run."""
    lobby.win("Steve", 9, BONUS, MIRROR)
    lobby.win("Steve", 5, MIRROR)
    lobby.win("Alex", 20)
    lobby.after(0, events.move("Alex", INSIDE))
    lobby.win("Kai", 1)


def board(client, slug=""):
    rows = client.get(f"/api/v1/leaderboards/room/?board={slug}").json()["results"]
    return [(row["player"]["name"], list(row.values())[2]) for row in rows]


def derived():
    drain()
    standings = Standing.in_every_scope.order_by("player", "period", "server").values_list()
    return list(standings), sorted(map(bytes, RankKey.objects.values_list("key", flat=True)))


def test_each_board_ranks_its_own_figure_and_a_tainted_win_sets_no_record(played, client):
    assert Leaderboard.objects.get().kind == AREA
    assert board(client) == [("Steve", 5000), ("Alex", 20000), ("Kai", None)]
    assert board(client, "fewest-actions") == [("Alex", 0), ("Steve", 1)]
    assert board(client, "fewest-steps") == [("Steve", 0), ("Alex", 0)]
    assert board(client, "bonuses") == [("Steve", 1)]
    assert board(client, "solves") == [("Steve", 2), ("Alex", 1), ("Kai", 1)]
    assert board(client, "entries") == [("Alex", 2), ("Steve", 2), ("Kai", 1)]
    assert board(client, "time-spent") == [("Alex", 20000), ("Steve", 14000), ("Kai", 1000)]
    assert board(client, "actions") == [("Steve", 3)]
    pages = [f"/puzzles/room/?board={each.slug}" for each in boards_of(AREA)]
    for path in (*pages, "/", f"/players/{KAI}/", "/csv/room/", "/standings/"):
        assert client.get(path).status_code == 200


def test_a_rebuild_changes_nothing_and_moderation_reaches_every_board(played, client):
    kept = derived()
    moderation.rebuild_standings(actor=ACTOR)
    assert derived() == kept
    moderation.void_run(Run.objects.get(time_ms=5000).pk, actor=ACTOR)
    assert board(client, "fewest-actions") == [("Alex", 0), ("Steve", 2)]
    moderation.hide_player(KAI, actor=ACTOR)
    moderation.merge_players(ALEX, STEVE, actor=ACTOR)
    assert (board(client, "entries"), board(client)) == ([("Steve", 3)], [("Steve", 9000)])
    moderation.erase_player(STEVE, actor=ACTOR)
    assert not RankKey.objects.exists()
    assert set(PlayerAreaData.objects.values_list("player", flat=True)) == {KAI}


def test_the_overall_standings_rank_by_any_total(played, client):
    def top(figure):
        rows = client.get(f"/standings/areas/?by={figure}").context["rows"]
        return [(row.name, row.value) for row in rows]

    assert (top("victories")[0], top("bonuses")) == (("Steve", 2), [("Steve", 1)])
    moderation.hide_player(ALEX, actor=ACTOR)
    assert top("time_spent") == [("Steve", 14000), ("Kai", 1000)]
    assert client.get("/standings/areas/?by=luck").status_code == 400


def test_overall_bonuses_are_the_different_ones_of_all_wins_that_count(client):
    def top():
        drain()
        rows = client.get("/standings/areas/?by=bonuses").context["rows"]
        return [(row.name, row.value) for row in rows]

    gem, coin, ring = ((x, 64, 1) for x in (1, 2, 3))
    parts = part("gem", "BONUS", gem), part("coin", "BONUS", coin), part("ring", "BONUS", ring)
    publish(area(*parts, victory=ANY_TIME))
    lobby = Server("lobby")
    for seconds, bonus in ((5, gem), (6, gem), (7, coin)):
        lobby.win("Steve", seconds, bonus)
    # Alex finds one and never wins, and so taints Kai's win.
    lobby.after(0, events.join("Alex", OUTSIDE), events.move("Alex", INSIDE))
    lobby.after(0, events.click("Alex", coin))
    lobby.win("Kai", 9, gem, ring)
    lobby.after(1, events.event("quit", "Alex"))
    assert sorted(top()) == [("Kai", 2), ("Steve", 2)]
    moderation.void_run(Run.objects.get(time_ms=7000).pk, actor=ACTOR)
    assert top() == [("Kai", 2), ("Steve", 1)]
    moderation.merge_players(KAI, STEVE, actor=ACTOR)
    assert top() == [("Steve", 2)]
    moderation.hide_player(STEVE, actor=ACTOR)
    assert top() == []


def test_a_board_with_no_winner_points_to_the_visitors(lobby, client):
    assert 'board=entries">See who has visited' in client.get("/puzzles/room/").text


def test_a_winner_is_told_of_records_against_the_boards(lobby):
    lobby.win("Alex", 20)
    lobby.win("Steve", 30, MIRROR, MIRROR)
    assert lobby.win("Steve", 10, MIRROR)[1:4] == [
        "<gray>Time: <white>10.0s<gold> Puzzle record!",
        "<gray>Actions: <white>1<aqua> Personal record!",
        "<gray>Steps: <white>0",
    ]


def test_a_bonus_counts_once_for_life_on_every_server(lobby):
    lobby.win("Steve", 9, BONUS)
    lobby.win("Steve", 9, BONUS)
    assert PlayerAreaData.objects.filter(name__contains="bonus").count() == 1
    built = events.of_type(Server("other").after(0, events.join("Steve", INSIDE)), "set_block")
    assert built[-1]["material"] == "AIR"
