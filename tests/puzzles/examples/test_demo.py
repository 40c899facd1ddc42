import socket

import pytest
from django.core.management import call_command

from puzzles.content.models import Entry, Release
from puzzles.content.queries.releases import live_release_id, rulebook_of
from puzzles.content.queries.snapshot import Snapshot
from puzzles.examples.demo import demo
from puzzles.examples.loading import load_example
from puzzles.servers.actions import add_server, register_server, server_with_token
from stats.competitions import reading
from stats.competitions.models import Competition
from stats.core.errors import RefusedError
from tests.support.draft import ACTOR, draft, publish
from tests.support.entries import levers, lock
from tests.support.hub import eventually


@pytest.fixture
def start_demo(db):
    """Starts and stops the demo against a port of our own, on which nothing listens."""

    def start():
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            with demo(f"http://127.0.0.1:{closed.getsockname()[1]}"):
                pass

    return start


def live_on(server):
    return set(rulebook_of(live_release_id(), server).boards)


@pytest.mark.once
def test_a_new_hub_soon_has_simulated_players_on_its_leaderboards(idle_hub):
    hub = idle_hub.start("--demo")
    rows = eventually(lambda: hub.get("/api/v1/leaderboards/temple_altar/").json()["results"])
    assert rows[0]["player"]["name"].startswith("Simulated ")
    assert reading.page(Competition.objects.get()).rows[0].name.startswith("Simulated ")
    assert hub.stop() == 0


def test_the_temple_is_published_once_and_for_no_real_server(start_demo):
    start_demo()
    draft(levers())
    start_demo()
    assert (Release.objects.count(), len(live_on("demo")), live_on("lobby")) == (1, 9, set())
    assert [(each.state, len(each.entries)) for each in Competition.objects.all()] == [
        ("running", 9)
    ]


def test_a_hub_in_use_gets_the_temple_on_the_demo_server_only(start_demo):
    publish(levers())
    start_demo()
    assert (live_on("lobby"), len(live_on("demo"))) == ({"door"}, 10)


def test_other_draft_work_is_not_published(start_demo):
    publish(levers())
    draft(lock(code=[9]))
    load_example(actor=ACTOR)
    altar = Entry.objects.get(key="temple_altar")
    altar.data["publicTitle"] = "Not ready"
    altar.save()
    before = Snapshot.of_draft()
    start_demo()
    assert (live_on("lobby"), "lock" in live_on("demo")) == ({"door"}, False)
    assert rulebook_of(live_release_id(), "demo").entries["temple_altar"].heading == "The Altar"
    assert Snapshot.of_draft() == before


def test_a_temple_that_an_admin_has_switched_off_stays_off(start_demo):
    start_demo()
    Entry.objects.update(enabled=False)
    publish()
    with pytest.raises(RefusedError, match="none of its puzzles runs"):
        start_demo()


def test_a_real_server_named_demo_keeps_its_token(start_demo):
    token = add_server("demo", actor=ACTOR)
    start_demo()
    assert server_with_token(token).name == "demo"
    assert (live_on("demo"), len(live_on("demo 2"))) == (set(), 9)


def test_a_real_server_that_only_the_draft_gives_the_temple_does_not_get_it(start_demo):
    load_example(actor=ACTOR, on=register_server("lobby", actor=ACTOR))
    start_demo()
    assert (live_on("lobby"), len(live_on("demo"))) == (set(), 9)


@pytest.mark.django_db(transaction=True)
def test_a_second_example_server_gets_the_temple_as_it_is_published(start_demo):
    start_demo()
    Entry.objects.filter(key="temple_altar").update(enabled=False)
    publish()
    call_command("add_server", "minecraft", "--example")
    assert live_on("minecraft") == live_on("demo")
    assert len(live_on("minecraft")) == 8
    assert live_release_id().digest == Snapshot.of_draft().digest
