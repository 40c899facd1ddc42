import json
import re

import pytest
from django.urls import reverse

from puzzles.link.models import Command
from tests.support import draft
from tests.support.entries import say
from tests.support.linking import drafted, edit_draft, publish
from tests.support.paper import STEVE
from tests.support.staff import audited, signed_in, words


@pytest.fixture
def server(folder):
    linked = folder("survival")
    linked.name(Steve=STEVE)
    linked.connect().sync()
    publish()
    linked.sync()
    linked.url = f"/console/servers/{linked.link.pk}/link/"
    return linked


def test_every_screen_shows_the_one_status(server):
    client = signed_in("viewer")

    def shown(state):
        status = server.status
        assert status.state == state
        for url in (server.url, "/console/servers/", "/console/"):
            assert f"{status.label} {status.text}" in words(client.get(url))
        (row,) = client.get("/api/v1/servers/").json()
        assert (row["state"], row["text"]) == (state, status.text)

    shown("playing")
    server.host.stop()
    server.sync()
    shown("unreachable")
    server.host.start()
    edit_draft("DoorRattle", message="Hub")
    server.edit("DoorRattle", message="Theirs")
    server.sync()
    shown("blocked")


def test_the_page_tells_of_work_in_typewriters_panel_and_of_a_stale_publish(server):
    client = signed_in()
    edit_draft("DoorLevers", timeLimit=22)
    publish()
    server.panel.edit("DoorRattle", message="Half done")
    server.sync()
    assert "Changed the entry rattle" in words(client.get(server.url))
    server.panel.publish()
    server.sync()
    assert "or dropped them: cellar_door." in words(client.get(server.url))
    assert "an old copy" not in words(client.post(f"{server.url}dismiss/", follow=True))


def test_a_folder_that_has_not_been_read_is_not_said_to_lack_anything(folder):
    draft.publish(say("hello"))
    unread = folder("lobby").connect().link
    text = words(signed_in().get(f"/console/servers/{unread.pk}/link/"))
    assert "The hub is connecting to it." in text
    assert not re.search("differs|Write these", text)


def test_a_conflict_shows_both_sides_as_text_and_a_publisher_chooses(server):
    edit_draft("DoorRattle", message="<b>Hub</b>")
    server.edit("DoorRattle", message="<i>Theirs</i>")
    server.sync()
    client = signed_in("publisher")
    page = client.get(server.url)
    assert "Message <b>Hub</b> <i>Theirs</i>" in words(page)
    choice = {"marks": re.search(r'name="marks" value="(\w+)"', page.text)[1], "keep": "server"}
    assert signed_in("editor").post(f"{server.url}settle/", choice).status_code == 403
    assert "Settled." in words(client.post(f"{server.url}settle/", choice, follow=True))
    assert drafted("DoorRattle").data["message"] == "<i>Theirs</i>"
    assert audited()[-1] == ("publisher", "settle_conflicts", "survival")
    assert "look again" in words(client.post(f"{server.url}settle/", choice, follow=True))


def test_each_disputed_field_has_a_choice_of_its_own(server):
    edit_draft("DoorLevers", amount=4, timeLimit=4)
    server.edit("DoorLevers", amount=5, timeLimit=5, cooldownOnFail=5)
    server.sync()
    (conflict,) = server.conflicts().values()
    sides = {"side:.amount": "hub", "side:.timeLimit": "server"}
    signed_in().post(f"{server.url}settle/", {"marks": conflict.mark, "keep": "chosen"} | sides)
    server.sync()
    publish()
    server.sync()
    for entry in (drafted("DoorLevers").data, server.entry("DoorLevers")):
        assert (entry["amount"], entry["timeLimit"], entry["cooldownOnFail"]) == (4, 5, 5)


def test_a_due_reload_is_sent_on_request_or_confirmed_by_hand(server):
    client = signed_in()
    client.post(f"{server.url}reloads/")
    edit_draft("DoorRattle", message="New")
    publish()
    server.sync()
    assert "once you run tw reload" in words(client.get(server.url))
    assert "cannot use the console" in words(client.post(f"{server.url}reload/", follow=True))
    confirmed = client.post(f"{server.url}reloaded/", {"number": 1}, follow=True)
    assert "It plays release 2." in words(confirmed)

    edit_draft("DoorRattle", message="Newer")
    publish()
    server.connect("rcon").sync()
    assert "Reload now" in words(client.get(server.url))
    client.post(f"{server.url}reload/")
    server.sync()
    assert server.plays("DoorRattle")["message"] == "Newer"


def test_what_a_release_has_not_written_is_listed_and_can_be(server):
    client, original = signed_in(), server.entry("DoorRattle")["message"]
    server.edit("DoorRattle", message="Theirs")
    server.sync()
    edit_draft("DoorRattle", message=original)
    assert "Replace the entry rattle" in words(client.get(server.url))
    client.post(f"{server.url}write/", {"number": 1})
    server.sync()
    assert server.entry("DoorRattle")["message"] == original
    assert "Replace the entry" not in words(client.get(server.url))


def test_resets_and_facts_wait_in_a_list_or_the_page_says_what_to_type(server):
    client, player = signed_in("moderator"), f"/console/players/{STEVE}/"

    def reset():
        return client.post(f"{player}reset/", {"puzzle": "DoorLevers"}, follow=True)

    assert "while Steve is online: typewriter puzzle admin reset Steve Door" in words(reset())
    server.connect("rcon").sync()
    page = reset()
    assert "survival gets it when Steve is online there." in words(page)
    client.post(re.search(r'action="([^"]*/cancel/)"', page.text)[1])
    client.post(f"{player}fact/", {"fact": "DoorFact", "group": STEVE, "value": 7})
    server.sync()
    assert "to 7" in (text := words(client.get(server.url)))
    assert "It is sent when Steve is online there." in text
    server.join("Steve")
    server.sync()
    assert (server.facts, server.resets) == ({("DoorFact", "Steve"): 7}, [])

    server.name(**{"Steve op Steve": STEVE})
    server.sync()
    assert "cannot be one word" in words(reset())


PLAYER = f"/console/players/{STEVE}/"


def store_fact(server, value):
    written = {"value": value, "lastUpdate": 1_770_000_000}
    server.save("facts.json", json.dumps({"DoorFact": {STEVE: written}}))
    server.sync()


def test_a_fact_that_a_server_has_not_got_says_so(server):
    client = signed_in()

    def set_to(value):
        fact = {"fact": "DoorFact", "group": STEVE, "value": value}
        return words(client.post(f"{PLAYER}fact/", fact, follow=True))

    assert "Differs" not in words(client.get(PLAYER))
    assert "Differs It was last 6 on survival." in set_to(40)
    server.connect("rcon").sync()
    assert "Waiting 50 has not arrived yet. It was last 6 on survival." in set_to(50)
    client.post(reverse("linking:cancel", args=[server.link.pk, Command.objects.get().pk]))
    assert "Differs It was last 6 on survival." in words(client.get(PLAYER))
    set_to(50)
    server.join("Steve")
    server.sync()
    assert not re.search("Differs|Waiting", words(client.get(PLAYER)))


def test_a_reset_offers_to_clear_the_fact_that_makes_a_puzzle_pay_once(server):
    client = signed_in()
    edit_draft("DoorLevers", criteria=[])
    publish()
    assert "A reset alone" not in words(client.get(PLAYER))
    edit_draft("DoorLevers", criteria=[{"fact": "DoorFact", "operator": "==", "value": 0}])
    publish()
    server.connect("rcon").join("Steve")
    store_fact(server, 1)
    page = client.get(PLAYER)
    assert "A reset alone does not let them earn the reward again" in words(page)
    (offered,) = re.findall(r'name="unlock" value="(\w+)" checked', page.text)
    client.post(f"{PLAYER}reset/", {"puzzle": "DoorLevers"})
    server.sync()
    assert server.facts == {}
    client.post(f"{PLAYER}reset/", {"puzzle": "DoorLevers", "unlock": offered})
    server.sync()
    assert server.facts == {("DoorFact", "Steve"): 0}


def test_no_page_claims_to_know_who_plays_on_a_linked_server(server):
    server.join("Steve")
    server.sync()
    client = signed_in()
    text = words(client.get(PLAYER)) + words(client.get("/console/"))
    assert not re.search("Offline|No runs yet|Nobody is at|appear here", text)
    assert "Linked servers do not report who is at a puzzle." in text
