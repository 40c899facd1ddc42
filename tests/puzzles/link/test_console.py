"""Reloads, resets and facts, over RCON and through the host's panel."""

from uuid import UUID

import pytest
from django.utils import timezone

from puzzles.client.link import commands as agents_commands
from puzzles.client.link import pterodactyl
from puzzles.link.commands import cancel_command, queue_fact, queue_reset
from puzzles.link.models import Command
from stats.core.errors import RefusedError
from tests.support.hub import eventually
from tests.support.linking import edit_draft, publish
from tests.support.paper import ALEX, STEVE

pytestmark = pytest.mark.once

RESET = "typewriter puzzle admin reset Steve DoorLevers"


@pytest.fixture(params=["rcon", "panel"])
def server(server, request, monkeypatch):
    monkeypatch.setattr(agents_commands, "_RETRY_RELOAD", 0)
    server.name(Steve=STEVE, Alex=ALEX)
    server.connect(request.param).sync()
    return server


def change(limit=22):
    edit_draft("DoorLevers", timeLimit=limit)
    publish()


def until(server, check):
    eventually(lambda: (server.round(), check())[1])


def reset():
    return queue_reset("DoorLevers", UUID(STEVE), actor="test")


def set_fact(value, group=STEVE):
    return queue_fact("DoorFact", group, value, UUID(STEVE), actor="test")


def states():
    return list(Command.objects.order_by("pk").values_list("state", flat=True))


def test_a_publish_is_reloaded_once_and_only_then_said_to_be_played(server):
    server.reloads_slowly = True
    change()
    until(server, lambda: server.commands)
    server.round()
    assert server.status.state == "written"
    server.load()
    until(server, lambda: server.status.state == "playing")
    assert (server.commands, server.plays("DoorLevers")["timeLimit"]) == (["tw reload"], 22)


def test_an_unknown_command_is_no_reload(server):
    server.unload()
    change()
    until(server, lambda: server.status.state == "reload_due")
    assert "Typewriter is off or still loading" in server.status.text
    # Its commands come back, with the pages from before.
    server.playing = {}
    until(server, lambda: server.status.state == "playing")
    assert server.plays("DoorLevers")["timeLimit"] == 22


def test_a_reload_that_fails_to_load_stays_due(server, monkeypatch):
    monkeypatch.setattr(agents_commands, "_RELOAD_TIME", 0)
    server.reloads_slowly = True
    change()
    until(server, lambda: server.status.state == "reload_due")
    assert server.commands[:2] == ["tw reload", "tw version"]
    assert server.commands.count("tw reload") == 1


def test_a_server_that_is_off_plays_the_release_once_it_starts(server):
    server.stop()
    change()
    server.sync()
    assert (server.status.state, server.commands) == ("written", [])
    assert "The server is off" in server.status.text
    server.start()
    server.sync()
    assert (server.status.state, server.commands) == ("playing", [])
    assert server.panel.entry("DoorLevers")["timeLimit"] == 22


def test_a_wrong_password_is_not_green_even_with_no_reload_due(server):
    server.connect(server.console, console_secret="wrong").sync()
    assert server.status.state == "blocked"
    assert "refused the" in server.status.text
    change()
    server.sync()
    assert "A reload is due" in server.status.text


def test_a_reset_and_a_fact_wait_for_their_player_and_run_once(server):
    assert reset() == [(True, "survival gets it when Steve is online there.")]
    set_fact(1)
    set_fact(-7)
    server.sync()
    assert states() == ["waiting", "waiting"]
    server.log("<Alex> Reset puzzle DoorLevers for Steve")
    server.join("Steve")
    server.sync()
    assert states() == ["done", "done"]
    Command.objects.update(due_at=timezone.now())
    server.connect().sync()
    assert (server.resets, server.facts) == ([("Steve", "DoorLevers")], {("DoorFact", "Steve"): -7})


def test_what_is_cancelled_is_never_sent(server):
    reset()
    cancel_command(Command.objects.get(), actor="test")
    server.join("Steve")
    server.sync()
    assert (server.commands, states()) == ([], ["cancelled"])
    with pytest.raises(RefusedError, match="no longer waiting"):
        cancel_command(Command.objects.get(), actor="test")


def test_one_that_may_have_run_is_not_sent_again(server):
    server.join("Steve")
    reset()
    orders = server.survey()
    assert len(orders.resets) + states().count("sent") == 2
    server.connect().sync()
    assert (server.commands, states()) == ([], ["sent"])


def test_one_that_a_stopped_server_never_got_is_sent_later(server):
    server.kill()
    reset()
    server.sync()
    assert states() == ["waiting"]
    server.start()
    server.join("Steve")
    server.sync()
    assert (server.commands, states()) == ([RESET], ["done"])


def test_a_fact_of_a_group_that_the_player_may_have_left_is_not_sent(server):
    ((is_queued, text),) = set_fact(3, group="team-red")
    assert (is_queued, states()) == (False, [])
    assert text.startswith("Not sent to survival")


def test_without_a_log_rcon_asks_whether_typewriter_is_back(folder):
    server = folder("quiet", logs=False).connect("rcon")
    server.sync()
    change()
    until(server, lambda: server.status.state == "playing")
    assert server.commands == ["tw reload", "tw version"]


def test_a_reload_that_the_console_did_not_take_stays_due(server, monkeypatch):
    monkeypatch.setattr(agents_commands, "_RELOAD_TIME", 0)
    monkeypatch.setattr(pterodactyl, "_ANSWER_PATIENCE", 0.2)
    server.reload = lambda: None
    run = server.run
    server.run = lambda command, say: run(command, lambda _: say("An unexpected error occurred"))
    change()
    until(server, lambda: server.status.state == "reload_due")
    server.sync()
    assert (server.status.state, server.commands) == ("reload_due", ["tw reload"])


def test_commands_run_in_order_and_the_last_value_of_a_global_fact_stands(server):
    set_fact(1, "global")
    queue_fact("DoorFact", "global", 2, UUID(ALEX), actor="test")
    reset()
    server.join("Alex")
    server.join("Steve")
    server.sync()
    assert server.commands == ["tw facts set DoorFact 2 Alex", RESET]


@pytest.mark.parametrize("server", ["panel"], indirect=True)
@pytest.mark.parametrize("names_the_player", [True, False])
def test_a_late_refusal_is_not_taken_for_the_next_commands(server, monkeypatch, names_the_player):
    def lagging(command, say):
        for line in late:
            say(line)
        run(command, late.append)

    monkeypatch.setattr(pterodactyl, "_ANSWER_PATIENCE", 0.2)
    server.join("Steve")
    late, run, server.run = [], server.run, lagging
    if names_the_player:
        queue_reset("DoorLevers", UUID(ALEX), actor="test")
    else:
        queue_fact("DoorFact", ALEX, 1, UUID(ALEX), actor="test")
    reset()
    server.sync()
    assert (states(), server.resets) == (["unsure"] * 2, [("Steve", "DoorLevers")])


def test_a_reload_that_went_to_another_server_stays_due(folder, host, monkeypatch):
    monkeypatch.setattr(agents_commands, "_RELOAD_TIME", 0)
    server, other = folder("survival"), folder("other")
    monkeypatch.setattr(host, "rcon_address", lambda _, real=host.rcon_address: real(other))
    server.connect("rcon").sync()
    change()
    until(server, lambda: "this server's log" in server.status.text)
    assert (server.status.state, other.commands[0]) == ("reload_due", "tw reload")


@pytest.mark.parametrize("server", ["panel"], indirect=True)
def test_a_server_that_the_panel_says_is_off_is_not_also_guessed_to_be(server):
    server.kill()
    reset()
    server.sync()
    assert server.status.text.endswith("runs. The host's panel says that the server is off.")
