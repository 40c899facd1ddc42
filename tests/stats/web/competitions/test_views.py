import csv
import io
import re
from unittest.mock import patch
from uuid import UUID

import pytest
from django.utils import timezone

from stats.actions import moderation
from stats.competitions import actions, reading
from stats.competitions.models import Prize
from stats.models import Leaderboard
from stats.web import panels
from stats.web.competitions import views
from stats.web.site import change_site
from tests.stats.competitions.steps import DAY, END, HOUR, MINUTE, START, cup, hold
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, listed, name, play
from tests.support.draft import draft, publish
from tests.support.entries import levers
from tests.support.staff import words

PAGE = "/competitions/cup/"
JSON = "/api/v1/competitions/cup/standings/"
EVERYWHERE = "/", "/competitions/", PAGE, f"{PAGE}embed/", f"{PAGE}csv/", JSON
PRIZES = [
    Prize(1, 1, "give %player_name% elytra", "Wings"),
    Prize(1, 1, "op %player_name%"),
    Prize(2, 3, "give %player_name% cake"),
]


@pytest.fixture
def running(vault, clock):
    """Steve has solved both puzzles, and Alex one of them twice."""
    hold(prizes=PRIZES, payment="confirmed", description="Be <b>quick</b>!")
    clock.go(START + HOUR)
    play(ALEX, 4000), play(ALEX, 3500), play(STEVE, 5000), play(STEVE, 6000, "maze")


@pytest.fixture
def final(running, clock):
    clock.go(END + MINUTE)
    actions.confirm_result("cup", actor=STAFF)


def all_that_is_public(client):
    topics = "", "competitions", "competition=cup", "competition=cup&embed=1"
    pushed = [panels.render_live(topic) for topic in topics]
    answers = [client.get(path) for path in (*EVERYWHERE, f"{PAGE}?around=Steve")]
    assert {answer.status_code for answer in answers} == {200}
    return " ".join([*(answer.text for answer in answers), *map(str, pushed)])


def ranked(response):
    return re.findall(r'class="who"><a[^>]*>.*?<bdi>(.*?)<', response.text)


def link(response, rel):
    return re.search(rf'rel="{rel}" href="(.*?)"', response.text)[1]


def preview(response, part):
    return re.search(rf'property="og:{part}"[^>]* content="(.*?)"', response.text, re.DOTALL)[1]


def test_a_running_page_has_the_rules_the_time_left_and_each_players_progress(client, running):
    answer = client.get(PAGE)
    assert ranked(answer) == ["Steve", "Alex"]
    for said in (
        "Ends in 1 day, 22 hours",
        "Be <b>quick</b>!",
        "Whoever solves the most different puzzles wins",
        "Mon 1 Mar 2027, 18:00 UTC",
    ):
        assert said in words(answer)
    assert 'title="Vault: 2 solves, best 3.500 s"></i><i class="open" title="Maze' in answer.text
    assert "<dt>1st</dt><dd>Wings</dd>" in answer.text
    assert "<dt>2nd to 3rd</dt><dd>A prize in the game</dd>" in answer.text
    assert 'class="podium"' not in answer.text


def test_dates_name_the_sites_time_zone(client, running):
    for zone, shown in [("Europe/Paris", "19:00 CET"), ("America/Sao_Paulo", "15:00 UTC-03")]:
        with timezone.override(zone):
            assert shown in panels.render_live("competition=cup")["about"]


def test_what_staff_and_players_typed_stays_text(client, vault, clock):
    markup = '"><img src=x>'
    Leaderboard.objects.filter(pk="vault").update(title=markup)
    name({STEVE: markup})
    hold(title=markup, description=markup, prizes=[Prize(1, 1, "say hi", markup)])
    clock.go(START + HOUR)
    play(STEVE)
    for moment in (START + HOUR, END + HOUR):
        clock.go(moment)
        for path in (*EVERYWHERE[:4], f"{PAGE}?around={STEVE}", f"/players/{STEVE}/"):
            page = client.get(path).text
            assert ("&lt;img src=x" in page, "<img src=x" in page) == (True, False), path


def test_no_prize_command_is_public(client, final):
    assert not re.search("elytra|player_name", all_that_is_public(client))


def test_an_unpublished_dungeon_is_a_secret_until_it_opens_and_is_named_once_it_has_gone(
    client, clock
):
    publish(levers("vault"))
    dungeon = levers("krampus", [(50, 65, 0), (52, 65, 0)], publicTitle="Krampus's cellar")
    (row,) = draft(dungeon)
    hold(entries=["vault", "krampus"])
    assert "krampus" not in all_that_is_public(client).lower()
    assert "1 puzzle is a secret until the start" in words(client.get(PAGE))
    clock.go(START + HOUR)
    play(STEVE)
    assert "krampus" not in all_that_is_public(client).lower()
    publish()
    assert f'href="/puzzles/{row.key}/"' in client.get(PAGE).text
    listed("vault")
    answer = client.get(PAGE)
    assert "Krampus's cellar" in words(answer)
    assert "/puzzles/krampus/" not in answer.text


def test_an_unlisted_puzzle_is_named_only_from_the_start(client, vault, clock):
    hold(entries=["secret"])
    assert client.get(JSON).json()["entries"] == [{"id": "", "title": ""}]
    clock.go(START)
    assert client.get(JSON).json()["entries"] == [{"id": "secret", "title": "Secret"}]


def test_the_page_goes_by_the_clock_while_celery_is_behind(client, vault, clock):
    hold()
    assert "Starts in" in words(client.get(PAGE))
    clock.at = START + HOUR
    assert "Nobody has scored yet" in words(client.get(PAGE))
    clock.at = END
    assert "these standings may still change" in words(client.get(PAGE))
    assert panels.render_live("competition=cup")["badge"].strip() == ""


def test_paging_and_finding_a_place_work_before_and_after_the_freezing(client, running, clock):
    crowd = {UUID(int=number): f"Player{number}" for number in range(3, 61)}
    name(crowd)
    for player in crowd:
        play(player)
    for step in (
        lambda: clock.go(END + MINUTE),
        lambda: actions.confirm_result("cup", actor=STAFF),
    ):
        step()
        second = client.get(link(client.get(PAGE), "next"))
        assert ranked(second) == [f"Player{number}" for number in range(26, 51)]
        assert ranked(client.get(link(second, "prev")))[:2] == ["Steve", "Alex"]
        own = client.get(PAGE, {"around": "player40"})
        assert "#40 of 60 · 1 of 2 solved" in words(own)
        assert ranked(own)[12] == "Player40"


def test_ones_own_view_is_what_its_live_updates_show(client, running):
    topic = client.get(PAGE, {"around": "alex"}).context["topic"]
    assert panels.is_personal(topic)
    play(ALEX, 7000, "maze")
    assert "2 of 2 solved" in panels.render_live(topic)["standings"].partition("</header>")[0]


def test_a_search_that_finds_no_place_says_why(client, running):
    assert "No player found for “Dave”" in words(client.get(PAGE, {"around": "Dave"}))
    assert "is not ranked here yet" in words(client.get(PAGE, {"around": DUCK}))


@pytest.mark.parametrize("path", EVERYWHERE[2:])
def test_a_bad_address_is_explained(client, running, path):
    assert client.get(path.replace("cup", "nothing")).status_code == 404
    assert client.get(path, {"round": "7"}).status_code == 400
    if "embed" not in path:
        answer = client.get(path, {"after": "zz\0"})
        assert (answer.status_code, "cursor" in answer.text) == (400, True)


def test_a_result_has_a_podium_and_gives_trophies(client, final):
    page = client.get(PAGE)
    podium = page.text.partition('class="podium"')[2].partition("</ol>")[0]
    assert re.findall("<bdi>(.*?)<", podium) == ["Steve", "Alex"]
    assert "The Cup 2nd place · 3 Mar 2027" in words(client.get(f"/players/{ALEX}/"))
    assert "Trophies" not in client.get(f"/players/{DUCK}/").text
    assert re.search("Past winners The Cup .*Steve", words(client.get("/competitions/")))


def test_a_winner_who_is_hidden_later_keeps_the_rank_without_the_name(client, final):
    moderation.hide_player(STEVE, actor=STAFF)
    assert not re.search(f"<bdi>Steve|1. Steve|,Steve|{STEVE}", all_that_is_public(client))
    assert client.get(JSON).json()["results"][0]["player"] == {
        "uuid": None,
        "name": "Hidden player",
    }


def test_the_home_page_has_what_is_running_or_else_the_nearest_result_or_start(
    client, vault, clock
):
    def featured():
        pushed = panels.render_live("")["competitions"]
        assert pushed in client.get("/").text
        return re.findall('aria-label="Competition: (.*?)"', pushed)

    assert (featured(), 'href="/competitions/"' in client.get("/").text) == ([], False)
    hold()
    hold(slug="vase", title="Vase", starts_at=END + 4 * DAY, ends_at=END + 5 * DAY)
    assert 'href="/competitions/"' in client.get("/").text
    for moment, titles in [
        (START + HOUR, ["The Cup"]),
        (END + DAY, ["The Cup"]),
        (END + 3 * DAY, ["Vase"]),
        (END + 20 * DAY, []),
    ]:
        clock.go(moment)
        assert featured() == titles


def test_a_shared_link_says_how_things_stand(client, running):
    assert preview(client.get(PAGE), "description") == (
        "Running until Wed 3 Mar 2027, 18:00 UTC. "
        "1. Steve (2 of 2 solved) · 2. Alex (1 of 2 solved)"
    )
    assert preview(client.get(PAGE, {"around": ALEX}), "title") == "Alex is 2nd in The Cup"


def test_rounds_lead_to_each_other_and_an_embed_can_follow_them(client, vault, clock):
    hold(repeat="week")
    assert "/competitions/cup/embed/?round=latest" in client.get(PAGE).text
    clock.go(START + HOUR)
    play(STEVE)
    clock.go(END + MINUTE)
    embed = client.get(f"{PAGE}embed/?round=latest")
    assert ranked(embed) == ["Steve"]
    clock.go(START + 7 * DAY)
    assert "Round 2 is running now" in words(client.get(PAGE))
    assert re.search("Past winners Round 1.*Steve", words(client.get("/competitions/cup-2/")))
    assert "The Cup, round 2" in panels.render_live(embed.context["topic"])["embed"]
    assert client.get(JSON, {"round": "latest"}).json()["slug"] == "cup-2"


def test_only_the_embed_may_be_framed(client, running):
    embed, page = client.get(f"{PAGE}embed/?theme=dark"), client.get(PAGE)
    assert "frame-ancestors *" in embed["Content-Security-Policy"]
    assert ("X-Frame-Options" in embed, "X-Frame-Options" in page) == (False, True)
    assert 'data-theme="dark"' in embed.text


def test_a_cancelled_competition_says_so_and_shows_no_standings(client, running):
    actions.cancel_competition("cup", actor=STAFF)
    for path in (PAGE, f"{PAGE}embed/"):
        assert "Cancelled" in words(client.get(path))
        assert "Steve" not in client.get(path).text
    assert {client.get(path).status_code for path in (JSON, f"{PAGE}csv/")} == {404}
    assert "No competition is running or planned" in words(client.get("/competitions/"))


def test_the_csv_keeps_names_and_titles_as_text_and_leads_to_its_next_part(
    client, running, monkeypatch
):
    name({ALEX: "=1+1"})
    monkeypatch.setattr(views, "CSV_ROWS", 1)
    first = client.get(f"{PAGE}csv/")
    second = client.get(re.search("<(.*)>", first["Link"])[1])
    heading, row = csv.reader(io.StringIO(second.content.decode("utf-8-sig")))
    assert heading[3:7] == ["puzzles", "solves", "total_time_ms", "1. Vault: solves"]
    assert row == ["2", str(ALEX), "'=1+1", "1", "2", "3500", "2", "3500", "0", ""]
    assert "Link" not in second


def test_the_json_has_the_fixed_shape_and_names_its_dates(client, running, monkeypatch):
    monkeypatch.setattr("stats.web.competitions.api.PAGE", 1)
    answer = client.get(JSON)
    body = answer.json()
    assert answer["Access-Control-Allow-Origin"] == "*"
    assert (body["final"], body["count"]) == (False, 2)
    assert (body["starts_at"], body["ends_at"]) == ("2027-03-01T18:00:00Z", "2027-03-03T18:00:00Z")
    rest = client.get(body["next"]).json()
    assert rest["next"] is None
    assert rest["results"] == [client.get(f"{JSON}players/{ALEX}/").json()]
    assert rest["results"][0] | {"reached_at": ""} == {
        "rank": 2,
        "player": {"uuid": str(ALEX), "name": "Alex"},
        "puzzles": 1,
        "solves": 2,
        "total_time_ms": 3500,
        "reached_at": "",
        "progress": [{"solves": 2, "best_time_ms": 3500}, {"solves": 0, "best_time_ms": None}],
    }
    assert client.get(f"{JSON}players/{DUCK}/").status_code == 404


def test_the_json_says_when_the_result_is_final(client, final):
    assert client.get(JSON).json()["final"] is cup().is_final is True


def test_a_newcomer_who_is_sent_a_competition_sees_where_to_play(client, running):
    assert "Server address" not in words(client.get(PAGE))
    change_site(actor=STAFF, server_address="play.example.org")
    assert "Server address play.example.org" in words(client.get(PAGE))


def test_a_profile_has_the_players_place_so_far_until_the_result_is_final(client, running, clock):
    assert "The Cup 2nd place so far" in words(client.get(f"/players/{ALEX}/"))
    clock.go(END + MINUTE)
    assert "The Cup 2nd place so far" in words(client.get(f"/players/{ALEX}/"))
    actions.confirm_result("cup", actor=STAFF)
    assert "so far" not in words(client.get(f"/players/{ALEX}/"))


def test_the_podium_comes_from_the_first_page_and_is_the_same_on_later_ones(client, final):
    with patch.object(reading, "page", wraps=reading.page) as read:
        first = client.get(PAGE)
    assert read.call_count == 1
    later = client.get(PAGE, {"after": reading.page(cup(), count=1).after})
    assert ranked(later) == ["Alex"]
    for answer in first, later:
        assert re.search("1. Steve.*2. Alex", preview(answer, "description"))
        assert 'class="podium"' in answer.text
