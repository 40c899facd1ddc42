"""A command that has waited names its player as they are called when it is run."""

from uuid import UUID

import pytest

from puzzles.play.actions.withheld import release_rewards, withhold_after_restore
from puzzles.play.models import WithheldReward
from stats.actions.moderation import merge_players
from tests.puzzles.play.turns import Socket
from tests.support.draft import ACTOR, publish
from tests.support.entries import FAR, delay, entry
from tests.support.events import event, join, of_type, uuid_of

pytestmark = pytest.mark.django_db


def lines(effects):
    return [each["line"] for each in of_type(effects, "command")]


def earn_and_leave(socket, name, key, *before):
    trigger = event("trigger", name, entry=key)
    return socket.send(join(name, FAR), *before, trigger, event("quit", name))


@pytest.mark.parametrize("kind", ["console_run_command", "player_run_command"])
def test_an_undelivered_command_goes_to_its_player_and_not_to_whoever_has_their_old_name(kind):
    publish(entry("pay", kind, command="pay %player_name% %player_displayname% %party_name%"))
    socket = Socket()
    known = {"player_displayname": "Steve", "party_name": "Steve"}
    [sent] = earn_and_leave(socket, "Steve", "pay", event("values", "Steve", placeholders=known))
    assert socket.hello() == [sent]
    assert sent.keys() <= {"type", "id", "as", "line", "player", "sudo"}
    socket.send({"type": "undelivered", "id": sent["id"]})
    renamed = join("Steve", FAR) | {"name": "Sir Steve"}
    assert lines(socket.send(renamed)) == ['pay "Sir Steve" "Sir Steve" Steve']


def test_a_name_that_is_also_the_amount_changes_only_where_it_is_the_name():
    pay = entry("pay", "console_run_command", command="eco give %player_name% 100")
    publish(delay("wait", 5, "pay"), pay)
    socket = Socket()
    socket.send(join("999999", FAR), event("quit", "999999"))
    earn_and_leave(socket, "100", "wait")
    socket.send(at=5000)
    merge_players(UUID(uuid_of("100")), UUID(uuid_of("999999")), actor=ACTOR)
    assert lines(socket.send(join("999999", FAR), at=5000)) == ["eco give 999999 100"]


def test_after_a_restore_a_command_that_may_pay_is_withheld_though_it_names_no_player():
    pay = entry("pay", "console_run_command", command="give @a cake\nsetblock 0 64 0 air")
    publish(delay("wait", 5, "pay"), pay)
    socket = Socket()
    earn_and_leave(socket, "Steve", "wait")
    withhold_after_restore()
    socket.hello(sent=1)
    assert lines(socket.send(at=5000)) == ["setblock 0 64 0 air"]
    release_rewards(WithheldReward.objects.all(), actor=ACTOR)
    assert lines(socket.send(join("Steve", FAR), at=5000)) == ["give @a cake"]
