"""Prizes on hosted servers, and what staff and restores do to them."""

import json
from uuid import UUID

import pytest

from puzzles.play.actions import prizes
from puzzles.play.actions.withheld import withhold_after_restore
from puzzles.play.models import HeldReward, PrizePayment, WithheldReward
from puzzles.play.protocol.framing import Arrival
from puzzles.play.runtime import writer
from puzzles.servers.actions import add_server, remove_server
from stats.actions.moderation import erase_player, merge_players
from stats.competitions.actions import delete_competition
from stats.competitions.models import Competition, Prize
from stats.core.errors import RefusedError
from tests.puzzles.play.turns import Socket
from tests.support.draft import ACTOR
from tests.support.entries import FAR
from tests.support.events import event, join, of_type, uuid_of
from tests.support.hub import Hub, eventually
from tests.support.prizes import finish, played, running, seen, solve, states, time_out, won

pytestmark = pytest.mark.django_db
STEVE, ALEX, KAI = map(uuid_of, ("Steve", "Alex", "Kai"))
GIVEN = ["give Steve diamond 1"]


def lines(effects):
    return [each["line"] for each in of_type(effects, "command")]


def confirm(socket, effect, *events):
    frame = {"type": "events", "seq": next(socket.seq), "at": 0, "applied": effect["id"]}
    return socket.turn(Arrival(json.dumps(frame | {"events": events}), writer.hub_date()))


def sent_to(socket):
    won(Steve=STEVE)
    (effect,) = of_type(socket.send(join("Steve", FAR)), "command")
    return effect


def test_each_rank_gets_every_prize_that_covers_it():
    competition = running(Prize(1, 1, "gold"), Prize(1, 2, "cake"), Prize(4, 9, "nobody"))
    for player in (ALEX, ALEX, ALEX, KAI, KAI, STEVE):
        solve(player)
    assert states() == []
    finish(competition)
    rows = PrizePayment.objects.order_by("pk")
    assert [(str(each.player_id), each.command) for each in rows] == [
        (ALEX, "gold"), (ALEX, "cake"), (KAI, "cake"),
    ]  # fmt: skip


def test_a_winner_is_paid_at_their_next_join_and_it_counts_once_the_server_has_run_it():
    socket = Socket()
    effect = sent_to(socket)
    assert effect == {
        "type": "command", "id": 1, "as": "console", "line": GIVEN[0], "player": STEVE,
    }  # fmt: skip
    assert states() == ["sent"]
    assert lines(socket.hello()) == GIVEN
    confirm(socket, effect)
    assert states() == ["paid"]
    assert lines(socket.send(event("quit", "Steve"), join("Steve", FAR))) == []


def test_a_winner_who_is_on_two_servers_is_paid_at_once_on_one():
    one, two = Socket(), Socket("lobby")
    for socket in (one, two):
        socket.send(join("Steve", FAR))
    won(Steve=STEVE)
    assert lines(one.send() + two.send()) == GIVEN


def test_a_prize_that_came_too_late_follows_its_winner_under_their_new_name():
    one, two = Socket(), Socket("lobby")
    effect = sent_to(one)
    confirm(one, effect, event("quit", "Steve"), {"type": "undelivered", "id": effect["id"]})
    assert (states(), HeldReward.objects.count()) == (["waiting"], 0)
    renamed = join("Steve", FAR) | {"name": "Sir @a"}
    assert lines(two.send(renamed)) == ['give "Sir @a" diamond 1']


def test_a_merged_winner_is_paid_once_under_whichever_uuid_comes_first():
    socket = Socket()
    won(Alex=ALEX)
    socket.send(join("Steve", FAR))
    merge_players(UUID(ALEX), UUID(STEVE), actor=ACTOR)
    assert lines(socket.send() + socket.send(join("Alex", FAR))) == GIVEN


def test_a_silent_server_leaves_it_unsure_until_it_answers():
    one, two = Socket(), Socket("lobby")
    effect = sent_to(one)
    time_out()
    assert (states(), lines(two.send(join("Steve", FAR)))) == (["unsure"], [])
    before = seen()
    confirm(one, effect)
    with pytest.raises(RefusedError, match="moved on"):
        prizes.send_again(before, actor=ACTOR)
    assert states() == ["paid"]


def test_one_that_is_sent_again_is_taken_back_from_the_silent_server():
    one, two = Socket(), Socket("lobby")
    sent_to(one)
    two.send(join("Steve", FAR))
    time_out()
    assert states() == ["unsure"]
    prizes.send_again(before := seen(), actor=ACTOR)
    assert (lines(two.send()), lines(one.hello())) == (GIVEN, [])
    time_out()
    assert states() == ["unsure"]
    with pytest.raises(RefusedError, match="moved on"):
        prizes.send_again(before, actor=ACTOR)


@pytest.mark.parametrize(("is_confirmed", "state"), [(True, "paid"), (False, "unsure")])
def test_a_removed_server_leaves_only_an_unconfirmed_prize_unsure(is_confirmed, state):
    socket = Socket()
    effect = sent_to(socket)
    if is_confirmed:
        confirm(socket, effect)
    remove_server(socket.server, actor=ACTOR)
    assert (states(), WithheldReward.objects.count()) == ([state], 0)


@pytest.mark.parametrize("decide", [prizes.cancel, prizes.mark_paid])
def test_a_prize_that_staff_have_settled_is_not_sent(decide):
    won(Steve=STEVE)
    assert decide(seen(), actor=ACTOR) == 1
    assert lines(Socket().send(join("Steve", FAR))) == []


@pytest.mark.parametrize("command", ["give %player% cake", "say hi\nop me", "/\xa0"])
def test_a_corrected_command_is_checked_as_a_new_prize_is(command):
    with pytest.raises(RefusedError, match="Prize 1") as as_new:
        running(Prize(1, 1, command))
    won(Steve=STEVE)
    prizes.cancel(seen(), actor=ACTOR)
    with pytest.raises(RefusedError) as as_corrected:
        prizes.send_again(seen(), command=command, actor=ACTOR)
    assert str(as_corrected.value).endswith(str(as_new.value).removeprefix("Prize 1"))


def test_after_a_restore_nothing_that_was_due_is_paid_unasked():
    socket = Socket()
    sent_to(socket)
    won(slug="second", Alex=ALEX)
    ended, later = played(slug="third", Kai=KAI), played(slug="fourth", Kai=KAI)
    Competition.objects.filter(pk=ended.pk).update(ends_at=later.created_at)
    withhold_after_restore()
    assert prizes.doubt_after_restore() == 2
    finish(ended)
    finish(later)
    assert states() == ["unsure", "unsure", "unsure", "waiting"]
    effects = socket.hello() + socket.send(*(join(each, FAR) for each in ("Steve", "Alex", "Kai")))
    assert lines(effects) == ["give Kai diamond 1"]


def test_a_competition_is_not_deleted_with_a_prize_unpaid():
    won(Steve=STEVE)
    with pytest.raises(RefusedError, match="Some prizes of Cup are unpaid"):
        delete_competition("cup", actor=ACTOR)
    prizes.cancel(seen(), actor=ACTOR)
    delete_competition("cup", actor=ACTOR)
    assert states() == []


def test_an_erased_winners_prize_is_not_sent_again():
    socket = Socket()
    sent_to(socket)
    erase_player(UUID(STEVE), actor=ACTOR)
    assert (states(), lines(socket.hello())) == ([], [])


@pytest.mark.django_db(transaction=True)
def test_two_hub_processes_pay_each_winner_once(hub, token, tmp_path):
    other = hub.enter_context(Hub.on_test_database(tmp_path / "other")).start()
    wires = hub.wire(token), other.wire(add_server("lobby", actor=ACTOR))
    names = [f"Player{number}" for number in range(6)]
    competition = played(**{each: uuid_of(each) for each in names})
    for wire in wires:
        wire.send(*(join(each, FAR) for each in names))
    finish(competition)
    paid = []

    def all_paid():
        for wire in wires:
            commands = of_type(wire.send(), "command")
            wire.applied = max([wire.applied, *(each["id"] for each in commands)])
            paid.extend(lines(commands))
        return set(PrizePayment.objects.values_list("state", flat=True)) == {"paid"}

    eventually(all_paid)
    assert sorted(paid) == [f"give {each} diamond 1" for each in names]
