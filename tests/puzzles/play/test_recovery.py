"""Nothing that is stored, and nothing that was missed, keeps a server from playing."""

import json
from uuid import UUID

import pytest
from django.utils import timezone

from puzzles.play.actions.resets import reset_puzzle
from puzzles.play.models import HeldReward, JournalPage, Presence
from puzzles.play.protocol.framing import Hello
from puzzles.play.runtime import deadlines, resends, writer
from puzzles.rules.engine import dispatch
from puzzles.servers import notice_batches
from puzzles.servers.models import NoticeBatch, Stream, TerrainColumn
from tests.puzzles.play.turns import Socket
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, at, entry, give, levers
from tests.support.events import click, clicks, event, join, of_type, uuid_of

STEVE = join("Steve", NEAR_LEVERS)
SOLVE = clicks("Steve", LEVERS)


@pytest.fixture
def socket(db):
    wait = entry("wait", "delayed_action", duration=60_000, triggers=["reward"])
    publish(levers(onComplete="reward"), give(), wait)
    return Socket()


def test_an_unreadable_player_is_dropped_and_the_others_play_on(socket):
    socket.send(STEVE, join("Alex", NEAR_LEVERS), *SOLVE[:2])
    page = JournalPage.objects.get()
    JournalPage.objects.update(states=json.dumps(json.loads(page.states) | {uuid_of("Alex"): 1}))
    socket.hello()
    assert socket.pays(SOLVE[2]) == 1
    assert Presence.objects.count() == 1


@pytest.mark.parametrize("outdated", ["state", "puzzle"])
def test_an_unreadable_session_starts_afresh(socket, outdated):
    socket.send(STEVE, click("Steve", LEVERS[0]))
    stored = json.loads(JournalPage.objects.get().states)[uuid_of("Steve")]
    session = stored["sessions"]["door"]
    if outdated == "state":
        session["state"] = "of another version"
    else:
        session["run"]["entry"] = "gone"
        stored |= {"sessions": {"gone": session}, "nearby": ["door", "gone"]}
    JournalPage.objects.update(states=json.dumps({uuid_of("Steve"): stored}))
    socket.hello()
    assert socket.pays(*SOLVE) == 1


def test_an_unreadable_notice_batch_is_skipped(socket):
    NoticeBatch.objects.filter(pk=notice_batches.notify_servers()).update(
        notices='[{"type":"of_another_version"}]'
    )
    assert socket.pays(STEVE, *SOLVE) == 1


def test_a_reset_is_kept_until_a_server_that_is_away_has_heard_it(socket):
    assert socket.pays(STEVE, *SOLVE) == 1
    reset_puzzle("door", UUID(uuid_of("Steve")), actor=ACTOR)
    notice_batches.notify_servers()
    NoticeBatch.objects.update(created_at=timezone.now() - deadlines.NOTICES_KEPT)
    deadlines.prune_notices()
    socket.hello()
    assert socket.pays(STEVE, *SOLVE) == 1
    deadlines.prune_notices()
    assert not NoticeBatch.objects.filter(notices__contains="reset").exists()


def test_a_reward_for_a_player_whose_quit_was_lost_waits_for_their_join(socket):
    socket.send(STEVE, *SOLVE)
    assert socket.pays({"type": "undelivered", "id": 1}) + socket.pays() == 0
    assert HeldReward.objects.count() == 1
    assert socket.pays(STEVE) == 1


def test_a_reward_is_sent_again_to_a_player_who_is_back_in_the_same_batch(socket):
    socket.send(STEVE, *SOLVE, event("quit", "Steve"))
    assert socket.pays(STEVE, {"type": "undelivered", "id": 1}) == 1


def test_deadlines_do_not_wait_for_ever_for_batches_that_a_restore_lost(socket, monkeypatch):
    socket.send(STEVE, event("trigger", "Steve", entry="wait"))
    socket.hello(sent=50)
    assert not socket.job.runner.has_notices(notice_batches.notify_servers())
    later = writer.hub_date() + 60_000 + resends.RESEND_PAUSE
    monkeypatch.setattr(writer, "hub_date", lambda: later)
    assert len(of_type(socket.turn(), "give_item")) == 1


def test_a_hello_whose_socket_has_gone_does_not_oust_the_newer_socket(socket):
    writer.commit([writer.Job(socket.server, Hello(1, "first"), None, [], leaving=True)])
    assert socket.pays(STEVE, *SOLVE) == 1
    assert Stream.objects.get().connected


def test_unwatched_chunks_are_kept_only_up_to_a_limit(socket, monkeypatch):
    monkeypatch.setattr(dispatch, "MOST_CHUNKS", 1)
    corners = [at(x, 0, 0) for x in (1600, 3200, 1601)]
    socket.send(*({"type": "survey", "low": each, "high": each} for each in corners))
    assert [error["index"] for error in socket.errors] == [1]


def test_an_unreadable_chunk_counts_as_unknown(socket):
    socket.send({"type": "survey", "low": at(0, 0, 0), "high": at(0, 0, 0)})
    assert TerrainColumn.objects.update(contents={"of": "another version"}) == 1
    socket.hello()
    assert socket.pays(STEVE, *SOLVE) == 1


@pytest.mark.parametrize("name", ["player_name", "player_uuid", "player_displayname"])
def test_a_command_that_names_a_player_who_has_quit_waits_for_them(db, name):
    pay = entry("pay", "console_run_command", command=f"give %{name}% emerald 5\ntime set day")
    publish(levers(onComplete="pay"), pay)
    socket = Socket()
    named, other = of_type(socket.send(STEVE, *SOLVE, event("quit", "Steve")), "command")
    assert (named["player"], other.get("player")) == (uuid_of("Steve"), None)
    socket.send({"type": "undelivered", "id": named["id"]})
    assert of_type(Socket("lobby").send(STEVE), "command") == [named]
