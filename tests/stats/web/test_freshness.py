import pytest

from stats.ingest import sources
from stats.web import panels
from tests.stats.plays import STAFF, STEVE, on, play, read
from tests.support.staff import words

pytestmark = pytest.mark.usefixtures("vault")
PAGES = "/", "/puzzles/vault/", "/embed/vault/"
ID = "5b1f0c1e-8a47-4d2b-9c36-0e7d2a64f913"


def link(server, minute):
    with on(2026, 3, 9, 12, minute):
        read(server, (STEVE, 3, 1, 5000))
        sources.note_checked(server)


def is_live(topic="entry=vault"):
    return "Live" in panels.render_live(topic)["badge"]


def test_a_board_says_when_its_server_was_checked_and_when_it_has_gone_silent(client):
    link("survival", 0)
    with on(2026, 3, 9, 12, 2):
        for page in PAGES:
            assert "Figures from survival were checked 2 min ago." in words(client.get(page))
        assert is_live()
    with on(2026, 3, 9, 12, 20):
        for page in PAGES:
            assert "survival was last heard from 20 min ago." in words(client.get(page))
        assert not is_live()
        assert not is_live("")
        assert "last heard from" in panels.render_live("entry=vault")["freshness"]


def test_one_servers_board_is_not_held_back_by_another(client):
    link("lobby", 0)
    link("survival", 30)
    with on(2026, 3, 9, 12, 30):
        network = client.get("/api/v1/leaderboards/vault/").json()["freshness"]
        own = client.get("/api/v1/leaderboards/vault/?server=survival").json()["freshness"]
    assert (network["live"], network["as_of"]) == (False, "2026-03-09T12:00:00Z")
    assert [server["name"] for server in network["silent"]] == ["lobby"]
    assert (own["live"], own["as_of"], own["silent"]) == (True, "2026-03-09T12:30:00Z", [])


def test_many_servers_are_counted_and_not_named(client):
    for number in range(4):
        link(f"server {number}", number)
    with on(2026, 3, 9, 12, 3):
        assert "Figures from 4 servers were checked 3 min ago." in words(client.get("/"))
    with on(2026, 3, 9, 12, 5):
        page = words(client.get("/"))
    assert "server 0 and server 1 cannot be read at present" in page
    assert "last checked 5 min ago" in page


def test_an_empty_board_says_that_a_linked_server_is_silent(client):
    link("survival", 0)
    assert "survival was last heard from" in words(client.get("/puzzles/maze/"))


def test_an_import_says_its_date_and_is_no_server(client):
    with on(2026, 3, 9):
        read(ID, (STEVE, 3, 1, 5000), artifact=ID)
        read(ID, (STEVE, 6, 2, 4000), artifact=ID, reread=True)
    with on(2026, 3, 20):
        for page in PAGES:
            assert "were read on 9 Mar, and do not update" in words(client.get(page))
    assert not is_live()
    for page in (*PAGES, "/puzzles/vault/?period=2026-03", f"/players/{STEVE}/"):
        assert ID[:8] not in client.get(page).text


def test_hosted_play_is_live_and_needs_no_note(client):
    play(STEVE)
    assert is_live()
    assert panels.render_live("entry=vault")["freshness"].strip() == ""
    assert "freshness" not in client.get("/api/v1/leaderboards/vault/").json()


def test_a_removed_source_is_not_waited_for(client):
    link("survival", 0)
    sources.remove_source("survival", actor=STAFF)
    for page in PAGES:
        assert "survival" not in client.get(page).text
