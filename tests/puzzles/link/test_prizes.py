"""Prizes on linked servers, over RCON and through the host's panel."""

from uuid import UUID

import pytest

from puzzles.client.link import console, frames, pterodactyl
from puzzles.link import prizes as hubs_side
from puzzles.link.models import Link
from puzzles.play.actions.prizes import cancel, send_again
from puzzles.play.models import PrizePayment
from stats.actions.moderation import merge_players
from tests.puzzles.play.turns import Socket
from tests.support.entries import FAR
from tests.support.events import join, of_type, uuid_of
from tests.support.paper import ALEX, NEWCOMER, STEVE
from tests.support.prizes import seen, states, time_out, won

pytestmark = pytest.mark.once

GIVEN = [("Steve", "diamond", 1)]
both_consoles = pytest.mark.parametrize("server", ["rcon", "panel"], indirect=True)


@pytest.fixture
def server(folder, request, monkeypatch):
    monkeypatch.setattr(pterodactyl, "_ANSWER_PATIENCE", 0.6)
    linked = folder("survival").connect(getattr(request, "param", "rcon"))
    linked.sync()
    return linked


def why_unable():
    return hubs_side.why_unable(Link.objects.get())


def leaves_when_listed(server, name, monkeypatch):
    def run(command, say):
        type(server).run(server, command, say)
        if command == console.LIST and name in server.online:
            server.leave(name)

    monkeypatch.setattr(server, "run", run)


@both_consoles
def test_a_prize_waits_quietly_for_its_winner_and_is_paid_once(server):
    assert server.commands == []
    won(Steve=STEVE)
    server.sync()
    server.join("Alex", ALEX)
    server.sync()
    assert (server.commands, states(), why_unable()) == ([console.LIST], ["waiting"], "")
    server.join("Steve", STEVE)
    server.sync()
    server.connect().sync()
    assert (server.given, states()) == (GIVEN, ["paid"])


@both_consoles
def test_a_winner_is_found_on_a_full_server(server):
    for number in range(300):
        server.join(f"Player{number}")
    server.join("Steve", STEVE)
    won(Steve=STEVE)
    server.sync()
    assert server.given == GIVEN


def test_it_goes_to_the_winners_uuid_and_not_to_whoever_has_their_old_name(server, monkeypatch):
    monkeypatch.setattr(hubs_side, "_WAIT_AFTER_STRANGER", 0)
    won(Steve=STEVE)
    server.join("Steve", NEWCOMER)
    server.sync()
    assert server.given == []
    server.join("Stephen", STEVE)
    server.sync()
    assert server.given == [("Stephen", "diamond", 1)]


def test_a_merged_winner_is_paid_under_their_other_uuid(server):
    server.name(Steve=STEVE, Alex=ALEX)
    won(Alex=ALEX)
    server.sync()
    merge_players(UUID(ALEX), UUID(STEVE), actor="test")
    server.sync()
    server.join("Steve", STEVE)
    server.sync()
    assert server.given == GIVEN


def test_with_no_log_the_console_is_asked_again_and_again(folder, monkeypatch):
    monkeypatch.setattr(hubs_side, "_WAIT", 0)
    server = folder("survival", logs=False).connect("rcon")
    won(Steve=STEVE)
    server.sync()
    server.join("Steve", STEVE)
    server.sync()
    assert server.given == GIVEN


@pytest.mark.parametrize("hosted_first", [True, False])
def test_a_winner_on_a_linked_and_a_hosted_server_is_paid_on_one(server, hosted_first):
    hosted = Socket("lobby")
    hosted.send(join("Steve", FAR))
    server.join("Steve", uuid_of("Steve"))
    won(Steve=uuid_of("Steve"))
    effects = hosted.send() if hosted_first else []
    server.sync()
    effects += hosted.send()
    assert (len(of_type(effects, "command")), len(server.given)) == (hosted_first, not hosted_first)


@both_consoles
def test_a_command_that_the_console_does_not_confirm_is_never_sent_again_unasked(server):
    server.join("Steve", STEVE)
    won("crate give %player_name% %player_uuid%", Steve=STEVE)
    server.sync()
    server.join("Steve", STEVE)
    server.connect().sync()
    assert (server.given, states()) == ([f"crate give Steve {STEVE}"], ["unsure"])
    send_again(seen(), actor="test")
    server.sync()
    assert len(server.given) == 2


@pytest.mark.parametrize(
    ("server", "state"), [("rcon", "waiting"), ("panel", "unsure")], indirect=["server"]
)
def test_a_winner_who_has_just_left_is_waited_for_if_the_answer_is_surely_to_it(
    server, state, monkeypatch
):
    server.join("Steve", STEVE)
    leaves_when_listed(server, "Steve", monkeypatch)
    won(Steve=STEVE)
    server.sync()
    assert (server.given, states()) == ([], [state])


@pytest.mark.parametrize(
    ("command", "answer"),
    [("give %player_name% dimond 1", "Unknown item"), ("give Bob cake 1", "No player was found")],
)
def test_a_refused_command_waits_for_staff_to_mend_it(server, command, answer):
    server.join("Steve", STEVE)
    won(command, Steve=STEVE)
    server.sync()
    assert states() == ["failed"]
    assert answer in PrizePayment.objects.get().answer
    send_again(seen(), command="/give %player_name% diamond 1", actor="test")
    server.sync()
    assert (server.given, states()) == (GIVEN, ["paid"])


def test_an_order_whose_answer_is_lost_is_unsure_and_an_answer_counts_only_for_its_attempt(server):
    def order():
        return server.hub.answer(frames.Online(players=[(STEVE, "Steve")]))

    def answer(to, outcome):
        server.hub.answer(
            frames.PrizeDone(id=to.id, attempt=to.attempt, outcome=outcome, answer="")
        )
        return states()

    won(Steve=STEVE)
    first = order()
    time_out()
    assert (states(), order()) == (["unsure"], frames.Stored())
    send_again(seen(), actor="test")
    second = order()
    assert answer(first, "not_sent") == ["sent"]
    time_out()
    assert (states(), answer(second, "paid")) == (["unsure"], ["paid"])


def test_a_server_that_cannot_pay_is_sent_nothing_and_says_why(folder, monkeypatch):
    monkeypatch.setattr(pterodactyl, "_ANSWER_PATIENCE", 0.2)
    server = folder("survival", logs=False).connect()
    server.join("Steve", STEVE)
    won(Steve=STEVE)
    server.sync()
    assert "cannot use its console" in why_unable()
    with monkeypatch.context() as older:
        older.setattr(frames, "AGENT_VERSION", 3)
        server.connect("rcon").sync()
        assert ("too old" in why_unable(), server.commands) == (True, [])
    server.connect("panel").sync()
    assert "gave no answer when it was asked who is online" in why_unable()
    assert (server.commands, states()) == ([console.LIST], ["waiting"])
    cancel(seen(), actor="test")
    assert why_unable() == ""


@pytest.mark.parametrize(
    ("answer", "is_paid"),
    [
        ("Gave 1 [Diamond] to [VIP] Steve", True),
        ("Gave 30 experience levels to Steve", True),
        ("$1,000 added to Steve account. New balance: $1,200", True),
        ("Gave 1 [Diamond] to Steve2", False),
        ("<Alex> Gave 1 [Diamond] to Steve", False),
        ("Steve's inventory is full", False),
    ],
)
def test_only_a_known_answer_that_names_the_winner_confirms_a_prize(answer, is_paid):
    assert bool(console.paid_to("Steve").match(answer)) == is_paid
