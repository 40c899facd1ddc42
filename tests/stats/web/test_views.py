import re
from html import unescape
from uuid import UUID, uuid4

import pytest
from django.core.cache import cache

from stats.actions import moderation, suspect_times
from stats.core import query_cache
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest.recording import Listing, publish_leaderboards
from stats.models import AuditRecord, Leaderboard, Solve
from stats.rankings.definitions import AREA, Scope
from stats.web import charts, panels, site
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, listed, name, on, play, read, record, report
from tests.support.pictures import picture
from tests.support.queries import counted_queries
from tests.support.staff import signed_in, words

pytestmark = pytest.mark.usefixtures("vault")
BOARD = "/puzzles/vault/"
LISTS = [
    "/", "/puzzles/", BOARD, "/embed/vault/", "/csv/vault/", "/players/?q=e",
    "/standings/", "/standings/?period=day", "/standings/embed/", "/standings/csv/",
    "/api/v1/standings/",
]  # fmt: skip


def ranks(response):
    return [row.rank for row in response.context["page"].rows]


def link(response, relation):
    return unescape(re.search(f'rel="{relation}" href="(.*?)"', response.text)[1])


def crowd(count, entry="vault"):
    players = [uuid4() for _ in range(count)]
    record(*(report(player, 1000 * n, entry) for n, player in enumerate(players, 1)))
    return players


def test_an_empty_site_sends_its_owner_on(client):
    listed()
    assert "/console/" not in client.get("/").text
    assert {"/console/", "/editor/"} <= set(re.findall('href="(.*?)"', signed_in().get("/").text))


@pytest.mark.parametrize("entry", ["secret", "draft"])
def test_an_unlisted_or_unpublished_puzzle_shows_nowhere(client, entry):
    Leaderboard.objects.create(pk="draft", title="Draft")
    play(STEVE, entry=entry)
    read("hideout", (STEVE, 3, 1, 900), entry=entry)
    play(STEVE)
    for path in [*LISTS, f"/players/{STEVE}/"]:
        assert not re.search(f"(?i){entry}|hideout", client.get(path, follow=True).text), path
    for prefix in ("puzzles", "embed", "csv", "api/v1/leaderboards"):
        assert client.get(f"/{prefix}/{entry}/").status_code == 404
    assert client.get(f"/api/v1/leaderboards/{entry}/players/{STEVE}/").status_code == 404


def test_a_hidden_player_shows_nowhere(client):
    play(STEVE, 1234)
    play(DUCK, 1234)
    play(ALEX)
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    assert client.get(f"/players/{DUCK}/").url == f"/players/{STEVE}/"
    moderation.hide_player(STEVE, actor=STAFF)
    for path in LISTS:
        text = client.get(path, follow=True).text
        assert "Alex" in text, path
        assert not re.search(r"Steve|Duck|1\.234", text), path
    assert {client.get(f"/players/{each}/").status_code for each in (STEVE, DUCK)} == {404}


def test_names_and_titles_stay_text(client):
    with writing():
        publish_leaderboards([Listing("vault", *['"><i>'] * 2, True, (), *['"><i>'] * 3)])
    site.change_site(actor="owner", name='"><i>', text='"><i> https://example.org/"><i>')
    name({STEVE: '"><i>name', ALEX: '"><i>name'})
    play(STEVE, server='"><i>')
    play(ALEX, 900)
    for path in (*LISTS[:4], "/standings/", "/players/?q=name", f"/players/{STEVE}/"):
        text = client.get(path).text
        assert ("<i>" in text, "&lt;i&gt;name" in text) == (False, True), path


def test_a_board_pages_both_ways_and_around_a_player(client):
    players = crowd(60)
    name({players[39]: "*Some One"})
    second = client.get(link(client.get(BOARD), "next"))
    third = client.get(link(second, "next"))
    assert (ranks(second), ranks(third)) == ([*range(26, 51)], [*range(51, 61)])
    assert ranks(client.get(link(third, "prev"))) == ranks(second)
    around = client.get(BOARD, {"around": "*some one"})
    assert (ranks(around), around.context["me"].pk) == ([*range(28, 53)], players[39])
    assert ranks(client.get(link(around, "prev"))) == [*range(3, 28)]
    assert "Steve is not ranked here." in client.get(BOARD, {"around": "Steve"}).text
    assert "Nobody called “Dave” is ranked" in client.get(BOARD, {"around": "Dave"}).text
    assert "ends before this page" in client.get(BOARD, {"after": "ff"}).text


def test_the_overall_standings_page_both_ways_and_around_a_player(client):
    players = crowd(60)
    second = client.get(link(client.get("/standings/", {"period": "week"}), "next"))
    assert (ranks(second), second.context["selection"].period.unit) == ([*range(26, 51)], "week")
    assert ranks(client.get(link(second, "prev"))) == [*range(1, 26)]
    profile = client.get(f"/players/{players[39]}/")
    around = client.get("/standings/", {"around": players[39]})
    assert profile.context["overall"] in around.context["page"].rows
    live = panels.render_live(around.context["topic"])
    assert (live.keys(), 'id="me"' in live["rows"]) == ({"rows", "badge", "freshness"}, True)


def test_a_period_links_to_the_past_and_says_what_totals_cannot_show(client):
    read("lobby", (STEVE, 3, 1, 900))
    with on(2026, 1, 1):
        now, past = (client.get(BOARD, {"period": each}).text for each in ("week", "2025-12"))
        elsewhere = client.get(BOARD, {"period": "week", "server": "survival"}).text
    assert ("period=2025-W52" in now, "Later" in now, "period=2026-01" in past) == (1, 0, 1)
    assert ("unavailable where a server" in now, "unavailable" in elsewhere) == (True, False)


def test_a_chain_links_to_its_public_puzzles(client):
    listing = Listing("tour", "Puzzle Chain", "Tour", True, ["vault", "secret", "maze"])
    others = [Listing(key, "Lever Order", key, key != "secret") for key in listing.steps]
    with writing():
        publish_leaderboards([listing, *others])
    steps = client.get("/puzzles/tour/").context["steps"]
    assert [step.leaderboard.pk for step in steps] == ["vault", "maze"]


def test_an_areas_page_groups_its_boards_and_speaks_of_wins(client):
    with writing():
        publish_leaderboards([Listing("room", AREA, "Room", True)])
    text = words(client.get("/puzzles/room/"))
    assert re.search("Records ?Fastest.*Most bonuses Totals ?Victories.*Time spent", text)
    assert "Latest wins The next win will" in text
    assert "sets no time" in text


def test_a_profile_has_ranks_records_and_all_history(client):
    record(*(report(STEVE, 5000 + number) for number in range(30)), report(ALEX, 4000))
    play(STEVE, entry="maze")
    first = client.get(f"/players/{STEVE}/")
    found = [[rank[1:] for rank in result.ranks] for result in first.context["results"]]
    assert found == [[(1, 1), (1, 1)], [(1, 2), (2, 2)]]
    assert "2 puzzles solved · 31 solves · 1 record held" in first.text
    assert len(client.get(f"/players/{STEVE}/{link(first, 'next')}").context["history"]) == 6
    assert client.get(f"/players/{STEVE}/?before=x").status_code == 400


def test_search_finds_every_holder_of_a_name_and_takes_no_wildcards(client):
    twin, nameless = uuid4(), UUID("abcdef12-0000-1000-8000-000000000000")
    name({twin: "STEVE", uuid4(): "Asteve"})
    play(nameless)
    found = client.get("/players/", {"q": "steve"}).context["found"]
    assert ({each.pk for each in found[:2]}, found[2].name) == ({STEVE, twin}, "Asteve")
    assert client.get("/players/", {"q": "_duck"}).url == f"/players/{DUCK}/"
    assert "<bdi>abcdef12</bdi>" in client.get(f"/players/?q={nameless}", follow=True).text
    assert not client.get("/players/", {"q": "%\0"}).context["found"]


def test_a_link_unfurls_at_the_public_address_and_only_the_embed_may_be_framed(client, settings):
    settings.PUBLIC_URL = "https://example.org"
    play(STEVE, 4250)
    page, embed = client.get(BOARD, {"board": "fastest"}), client.get("/embed/vault/")
    tags = dict(re.findall(r'property="og:(\w+)".*? content="(.*?)"', page.text))
    assert (tags["title"], tags["description"], tags["url"]) == (
        "Vault: fastest",
        "1. Steve (4.250 s) · 1 player ranked",
        "https://example.org/puzzles/vault/?board=fastest",
    )
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    assert "frame-ancestors *" in embed["Content-Security-Policy"]
    assert "X-Frame-Options" not in embed


def test_a_shared_home_page_shows_the_owners_logo_text_and_address(client, settings):
    settings.PUBLIC_URL = "https://example.org"
    assert "og:image" not in client.get("/").text
    site.change_site(actor="owner", text="Hello", server_address="play.example.org")
    site.change_logo(picture((1600, 400)), actor="owner")
    page = client.get("/").text
    tags = dict(re.findall(r'"(?:og|twitter):([\w:]+)".*? content="(.*?)"', page))
    assert tags["image"] == f"https://example.org/logo.png?{site.site_settings().logo_digest}"
    assert (tags["image:width"], tags["image:height"]) == ("800", "200")
    assert tags["description"] == "Hello Play at play.example.org"
    assert tags["card"] == "summary_large_image"


def test_the_owner_names_and_colours_the_site(client):
    site.change_site(actor="owner", name=" Craftvale ", accent_dark="#FFDD00")
    home = client.get("/").text
    assert "· Craftvale</title>" in home
    css = client.get(re.search(r'href="(/theme.css.*?)"', home)[1]).text
    assert (
        "--accent: light-dark(#1f5fd1, #ffdd00); --on-accent: light-dark(#ffffff, #000000)" in css
    )
    for bad in ({"name": " "}, {"name": "a\nb"}, {"name": "x", "accent_dark": "red;}"}):
        with pytest.raises(RefusedError, match="must"):
            site.change_site(actor="owner", **bad)
    assert AuditRecord.objects.get().before["name"] == "Puzzlehub"


def test_the_distribution_counts_each_players_best_time(small_buckets):
    crowd(39)
    play(STEVE, 3_600_000)
    chart = charts.distribution(Scope("vault"))
    assert [bar.players for bar in chart.bars] == [1, *[2] * 18, 3]
    assert (chart.bars[1].label, chart.last_label) == ("2 s to 4 s", "38 s or more")
    assert chart.median_ms == 21_000


def test_the_record_over_time_follows_moderation_and_imports():
    def records():
        return [mark.solve.time_ms for mark in charts.progression("vault").marks]

    play(STEVE, 9000)
    cheat = play(DUCK, 10)
    record(report(ALEX, 7000), report(STEVE, 7000), report(STEVE, 6000))
    assert records() == [9000, 7000, 6000]
    moderation.flag_run(cheat, False, actor=STAFF)
    assert records() == [9000, 10]
    moderation.void_run(cheat, actor=STAFF)
    assert records() == [9000, 7000, 6000]
    read("lobby", (DUCK, 3, 1, 6500))
    assert (records(), charts.progression("vault").undated_ms) == ([6000], 6500)


def test_an_impossible_time_in_totals_hides_no_record_from_the_chart_until_it_is_marked_fair():
    def chart():
        found = charts.progression("vault")
        return found.undated_ms, [mark.solve.time_ms for mark in found.marks]

    read("lobby", (DUCK, 3, 1, 20), (STEVE, 3, 1, 9000), (ALEX, 3, 1, 9500))
    read("lobby", (ALEX, 6, 2, 10))
    read("lobby", (STEVE, 6, 2, 7000))
    assert chart() == (9000, [7000])
    suspect_times.mark_fair(ALEX, "vault", 10, actor=STAFF)
    assert chart() == (9000, [10])


def test_solves_that_only_equal_a_record_are_not_loaded_for_its_chart():
    record(*(report(STEVE, time_ms) for time_ms in (9000, 9000, 7000, 8000, 7000, 7000)))
    solves = list(Solve.objects.order_by("pk").values_list("pk", flat=True))
    assert sorted(charts._records("vault")[1]) == [solves[0], solves[2]]


def test_a_pages_charts_lag_play_by_seconds_and_its_table_not_at_all(client, cache_clock):
    play(STEVE, 9000)
    assert "now 9.000 s" in client.get(BOARD).text
    play(ALEX, 7000)
    page = client.get(BOARD)
    assert "now 9.000 s" in page.text
    assert '<figure class="sheet chart">' in page.text
    assert ([row.name for row in page.context["page"].rows], len(page.context["solves"])) == (
        ["Alex", "Steve"],
        2,
    )
    assert "now 7.000 s" in panels.render_live("entry=vault")["charts"]
    cache_clock.now = 5
    assert "now 7.000 s" in client.get(BOARD).text


@pytest.mark.parametrize("step", ["void_run", "hide_player", "erase_player"])
def test_moderation_reaches_the_kept_charts_at_once(client, cache_clock, step):
    play(STEVE, 9000)
    cheat = play(ALEX, 1234)
    assert "1.234 s by Alex" in client.get(BOARD).text
    getattr(moderation, step)(cheat if step == "void_run" else ALEX, actor=STAFF)
    assert not re.search(r"Alex|1\.234", client.get(BOARD).text)


def test_a_hidden_players_imported_record_leaves_a_rationed_chart_at_once(monkeypatch, cache_clock):
    monkeypatch.setattr(query_cache, "CHEAP", -1)
    read("lobby", (DUCK, 3, 1, 6500), (ALEX, 3, 1, 8000))
    assert charts.progression("vault").undated_ms == 6500
    moderation.hide_player(DUCK, actor=STAFF)
    assert charts.progression("vault").undated_ms == 8000


def test_query_counts_do_not_grow_with_rows(client):
    def counts():
        found = []
        cache.clear()
        for path in [*LISTS, f"/players/{STEVE}/", "/api/v1/leaderboards/vault/"]:
            with counted_queries() as queries:
                assert client.get(path).status_code == 200
            found.append(len(queries))
        return found

    play(STEVE)
    crowd(2)
    few = counts()
    entries = ["vault", *"abcde"]
    listed(*entries)
    for entry in entries:
        name(dict.fromkeys(crowd(30, entry), "Newcomer"))
        play(STEVE, 500, entry)
    assert counts() == few


def test_a_players_name_leads_to_their_profile_unless_they_are_hidden(client, vault):
    play(ALEX)
    assert client.get("/players/aLEX/").url == f"/players/{ALEX}/"
    moderation.hide_player(ALEX, actor=STAFF)
    for unknown in ("Alex", "Ale", "%00", "%20"):
        assert client.get(f"/players/{unknown}/").status_code == 404


@pytest.mark.parametrize(
    ("field", "address"),
    [("server_address", "[::1]:%s"), ("avatar_address", "http://localhost:%s/{uuid}/size:0")],
)
def test_an_address_must_have_a_port_that_can_exist(field, address):
    site.change_site(actor="owner", **{field: address % 65535})
    for port in (0, 65536):
        with pytest.raises(RefusedError, match=f"from 1 to 65535, and not {port}"):
            site.change_site(actor="owner", **{field: address % port})
