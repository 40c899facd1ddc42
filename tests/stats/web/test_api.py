import csv
from uuid import UUID, uuid4

import pytest

from stats.actions import moderation
from stats.web import views
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, name, on, play, read

pytestmark = pytest.mark.usefixtures("vault")
API = "/api/v1/leaderboards/vault/"


def names(response):
    return [row["player"]["name"] for row in response.json()["results"]]


def test_a_row_has_the_fixed_shape(client):
    play(STEVE, 4250)
    play(ALEX, ending="abandoned")
    row = {
        "rank": 1, "player": {"uuid": str(STEVE), "name": "Steve"},
        "solves": 1, "best_time_ms": 4250, "attempts": 3,
    }  # fmt: skip
    all_time = {"name": "all", "start": None, "end": None}
    assert client.get(API).json() == {"period": all_time, "next": None, "results": [row]}
    assert client.get(API)["Access-Control-Allow-Origin"] == "*"
    assert client.get(f"{API}players/{STEVE}/").json() == row
    assert {client.get(f"{API}players/{each}/").status_code for each in (ALEX, uuid4())} == {404}


def test_pages_neither_skip_nor_repeat_tied_players_while_the_board_moves(client, small_buckets):
    tied = [UUID(int=number << 100) for number in range(1, 121)]
    read("lobby", *((player, 3, 1, 5000) for player in tied))
    url, seen = API, []
    while url:
        page = client.get(url).json()
        url, seen = page["next"], seen + page["results"]
        play(uuid4(), 1000)
    assert [UUID(row["player"]["uuid"]) for row in seen] == tied
    assert [seen[index]["rank"] for index in (0, 50, 100)] == [1, 52, 103]


def test_board_period_and_server_can_be_chosen(client):
    with on(2026, 3, 9):
        play(STEVE, 9000)
        play(STEVE, 8000)
    play(ALEX, 1000, server="lobby")
    assert names(client.get(API)) == ["Steve", "Alex"]
    assert names(client.get(API, {"board": "fastest"})) == ["Alex", "Steve"]
    assert names(client.get(API, {"server": "lobby"})) == ["Alex"]
    assert names(client.get(API, {"period": "2026-W11"})) == ["Steve"]
    with on(2026, 3, 15):
        assert names(client.get(API, {"period": "week"})) == ["Steve"]
    assert client.get(f"{API}players/{STEVE}/", {"board": "fastest"}).json()["rank"] == 2


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("board=best", "solves, fastest"),
        ("period=2026-13", "2026-W11"),
        ("period=9999-12-31", "2026-W11"),
        ("period=0001-W01", "2026-W11"),
        ("after=xyz", "cursor"),
        ("before=abc", "cursor"),
        ("server=%00", "server"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(client, query, cause):
    overall = ["/standings/", "/standings/csv/", "/api/v1/standings/"]
    is_shared = not query.startswith(("board", "server"))
    for path in (API, "/puzzles/vault/", "/csv/vault/", *overall * is_shared):
        response = client.get(f"{path}?{query}")
        assert (response.status_code, cause in response.text) == (400, True)


@pytest.mark.parametrize("path", [API, "/api/v1/standings/"])
def test_an_answer_names_its_period_with_its_start_and_end(client, settings, path):
    settings.TIME_ZONE = "Europe/Berlin"
    week = {
        "name": "2026-W13",
        "start": "2026-03-23T00:00:00+01:00",
        "end": "2026-03-30T00:00:00+02:00",
    }
    with on(2026, 3, 25):
        play(STEVE)
        for address in (path, f"{path}players/{STEVE}/"):
            assert client.get(address, {"period": "week"}).json()["period"] == week
            assert client.get(address, {"period": "all"}).json()["period"]["end"] is None


def test_the_overall_standings_come_as_json_and_csv(client):
    players = [UUID(int=number) for number in range(1, 61)]
    read("lobby", *((player, 3, 100 - player.int, 5000) for player in players))
    name({players[0]: "=Top"})
    first = client.get("/api/v1/standings/").json()
    rows = first["results"] + client.get(first["next"]).json()["results"]
    assert [(row["rank"], UUID(row["player"]["uuid"])) for row in rows] == [*enumerate(players, 1)]
    assert (rows[59]["puzzles"], rows[59]["solves"]) == (1, 40)
    assert client.get(f"/api/v1/standings/players/{players[59]}/").json() == rows[59]
    assert client.get(f"/api/v1/standings/players/{ALEX}/").status_code == 404
    assert table(client.get("/standings/csv/"))[:2] == [
        ["rank", "uuid", "name", "puzzles", "solves"],
        ["1", str(players[0]), "'=Top", "1", "99"],
    ]


def test_a_hidden_player_has_no_row(client):
    play(STEVE)
    moderation.hide_player(STEVE, actor=STAFF)
    assert client.get(f"{API}players/{STEVE}/").status_code == 404


def table(response):
    return list(csv.reader(response.content.decode("utf-8-sig").splitlines()))


def test_names_stay_text_in_a_spreadsheet(client):
    risky = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "12e45678", "007", ".5", "TRUE", "Mar1"]
    safe = ["*Some One", ".Rock_Duck_84", 'a,"b', "Marco"]
    players = {uuid4(): each for each in risky + safe}
    name(players)
    read("lobby", *((player, 3, 1, time_ms) for time_ms, player in enumerate(players, 1)))
    head, *rows = table(client.get("/csv/vault/"))
    assert head == ["rank", "uuid", "name", "solves", "best_time_ms", "attempts"]
    assert [row[2] for row in rows] == [f"'{each}" for each in risky] + safe


def test_a_long_csv_links_to_its_next_part(client, monkeypatch):
    monkeypatch.setattr(views, "CSV_ROWS", 2)
    for time_ms, player in enumerate((STEVE, ALEX, DUCK), 1000):
        play(player, time_ms)
    following = client.get("/csv/vault/")["Link"].split(">")[0].lstrip("<")
    assert table(client.get(following))[1:] == [["3", str(DUCK), ".Rock_Duck_84", "1", "1002", "3"]]
