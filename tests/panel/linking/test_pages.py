import re

import pytest

from puzzles.link import resets
from puzzles.link.models import Reset
from tests.support import draft
from tests.support.entries import say
from tests.support.linking import STEVE, Linked, drafted, edit_draft, publish
from tests.support.staff import audited, signed_in, words


@pytest.fixture
def server(db, tmp_path):
    linked = Linked(tmp_path / "survival")
    linked.name(Steve=STEVE)
    linked.connect().sync()
    publish()
    linked.url = f"/console/servers/{linked.link.pk}/link/"
    return linked


def test_the_page_says_what_is_unavailable_and_why_nothing_is_written(server):
    client = signed_in("viewer")
    (server.path / "staging").mkdir()
    server.sync()
    assert server.url in client.get("/console/servers/").text
    assert "Linked Not writing" in words(client.get("/console/servers/"))
    text = words(client.get(server.url))
    assert "Nothing is written while the server has a staging/ folder" in text
    assert "Unavailable: single runs" in text
    assert "totals, not single runs" in text


def test_a_folder_that_has_not_been_read_is_not_said_to_lack_anything(db, tmp_path):
    draft.publish(say("hello"))
    unread = Linked(tmp_path / "lobby").connect().link
    text = words(signed_in().get(f"/console/servers/{unread.pk}/link/"))
    assert "has not been read yet" in text
    assert not re.search("differs|Write these", text)


def test_a_conflict_shows_both_sides_as_text_and_a_publisher_chooses(server):
    edit_draft("DoorRattle", message="<b>Hub</b>")
    server.edit("DoorRattle", message="<i>Theirs</i>")
    server.sync()
    client = signed_in("publisher")
    page = client.get(server.url)
    assert 'message "<b>Hub</b>" "<i>Theirs</i>"' in words(page)
    choice = {"marks": re.search(r'name="marks" value="(\w+)"', page.text)[1], "keep": "server"}
    assert signed_in("editor").post(f"{server.url}settle/", choice).status_code == 403
    assert "Settled." in words(client.post(f"{server.url}settle/", choice, follow=True))
    assert drafted("DoorRattle").data["message"] == "<i>Theirs</i>"
    assert audited()[-1] == ("publisher", "settle_conflicts", "survival")
    assert "look again" in words(client.post(f"{server.url}settle/", choice, follow=True))


def test_a_due_reload_is_sent_on_request_or_confirmed_by_hand(server):
    client = signed_in()
    client.post(f"{server.url}reloads/")
    edit_draft("DoorRattle", message="New")
    publish()
    server.sync()
    assert "A reload is due" in words(client.get(server.url))
    assert "has no RCON" in words(client.post(f"{server.url}reload/", follow=True))
    server.rcon = True
    assert server.survey().reload is None
    client.post(f"{server.url}reload/")
    assert server.survey().reload == 1
    assert "No reload" in words(client.post(f"{server.url}reloaded/", {"number": 1}, follow=True))


def test_what_a_release_has_not_written_is_listed_and_can_be(server):
    client, original = signed_in(), server.entry("DoorRattle")["message"]
    server.edit("DoorRattle", message="Theirs")
    server.sync()
    edit_draft("DoorRattle", message=original)
    assert "Replace the entry rattle" in words(client.get(server.url))
    client.post(f"{server.url}write/", {"number": 1})
    server.sync()
    assert "It has all of release 1." in words(client.get(server.url))


def test_a_reset_goes_to_the_console_once_or_says_what_to_type(server):
    client = signed_in("moderator")

    def reset():
        url = f"/console/players/{STEVE}/reset/"
        return words(client.post(url, {"puzzle": "DoorLevers"}, follow=True))

    assert "no RCON. Run this in its console: typewriter puzzle admin reset Steve Door" in reset()
    server.rcon = True
    server.sync()
    assert "Sent to the console of survival" in reset()
    assert [order.player for order in server.survey().resets] == ["Steve"]
    assert server.connect().survey().resets == []
    reset()
    late = Reset.objects.get(handed_over=False)
    late.asked_at -= resets.PATIENCE
    late.save()
    assert server.survey().resets == []
    assert "Not sent: the link was away" in words(client.get(server.url))
    server.name(**{"Steve op Steve": STEVE})
    server.sync()
    assert "cannot be one word" in reset()
