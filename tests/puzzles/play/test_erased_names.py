"""An erased player plays on and is paid, while no table has their name."""

from uuid import UUID

import pytest
from django.apps import apps

from stats.actions.moderation import erase_player
from stats.ingest.projector import drain
from tests.puzzles.play.turns import Socket
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, delay, entry, levers
from tests.support.events import click, clicks, event, join, of_type, uuid_of

JOIN = join("Steve", NEAR_LEVERS)
VALUES = event("values", "Steve", placeholders={"player_displayname": "[VIP] Steve"})
PAY = entry("pay", "console_run_command", command="pay %player_name% 5")
GREET = entry("greet", "console_run_command", command="say %player_displayname%")


def tables_with_the_name():
    """The outbox aside, which must send a command again just as it was."""
    drain()
    return {
        model.__name__
        for model in apps.get_models()
        if "Steve" in str(list(model._base_manager.values()))
    } - {"SentEffect"}


def lines(effects):
    return [each["line"] for each in of_type(effects, "command")]


@pytest.fixture
def socket(db):
    def start(reward):
        publish(levers(onComplete=reward), PAY, GREET, delay("later", 5, "pay", "greet"))
        socket = Socket()
        socket.send(JOIN, VALUES, join("Alex", NEAR_LEVERS), click("Steve", LEVERS[0]))
        assert "JournalPage" in tables_with_the_name()
        erase_player(UUID(uuid_of("Steve")), actor=ACTOR)
        return socket

    return start


@pytest.mark.parametrize("is_rolled_back", [False, True])
def test_commands_name_them_while_they_are_online_and_when_they_return(socket, is_rolled_back):
    server = socket("pay")
    server.send(click("Steve", LEVERS[1]))
    assert tables_with_the_name() == set()
    server.job.runner.is_stale = is_rolled_back
    assert lines(server.send(click("Steve", LEVERS[2]))) == ["pay Steve 5"]
    server.send(event("quit", "Steve"))
    server.send(JOIN, VALUES)
    assert tables_with_the_name() == set()
    assert lines(server.send(*clicks("Steve", LEVERS))) == ["pay Steve 5"]


def test_after_a_restart_a_command_waits_for_their_repeated_join(socket):
    server = socket("pay")
    server.send(click("Steve", LEVERS[1]))
    server.hello()
    assert lines(server.send(click("Steve", LEVERS[2]))) == []
    assert tables_with_the_name() == set()
    assert lines(server.send(JOIN)) == ["pay Steve 5"]
    assert lines(server.send(JOIN)) == []


def test_a_delayed_reward_waits_without_their_name(socket):
    server = socket("later")
    server.send(*clicks("Steve", LEVERS[1:]), event("quit", "Steve"))
    assert tables_with_the_name() == set()
    assert lines(server.send(at=6000)) == []
    assert tables_with_the_name() == set()
    assert lines(server.send(JOIN, at=7000))[0] == "pay Steve 5"


@pytest.mark.parametrize("shown", ["§6Steve", "&l&aSteve&r", "<gold>Steve", "&#ffaa00Steve"])
def test_a_coloured_name_in_a_placeholder_is_not_stored(socket, shown):
    server = socket("pay")
    values = event("values", "Steve", placeholders={"player_displayname": shown})
    server.send(values, click("Steve", LEVERS[1]))
    assert tables_with_the_name() == set()
