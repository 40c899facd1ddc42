"""Nothing that the hub acknowledged is lost, and nothing is counted twice."""

from puzzles.play.models import Fact, HeldReward, SentEffect
from puzzles.servers.actions import add_server
from stats.models import Run, Standing
from tests.stats.plays import counted
from tests.support.draft import ACTOR, publish
from tests.support.entries import FAR, LEVERS, NEAR_LEVERS, fact, give, levers
from tests.support.events import click, clicks, event, join, of_type, texts, uuid_of

DOOR = (levers(fact="opened", onComplete="reward"), fact(), give())
SOLVE = (join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS))
REWARD = {
    "type": "give_item",
    "id": 1,
    "player": uuid_of("Steve"),
    "item": {"material": "EMERALD", "amount": 2},
}


def test_a_killed_hub_keeps_a_half_solved_board_and_draws_it_again(hub, token):
    publish(*DOOR)
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS[:2]))
    hub.kill()
    hub.start()
    assert wire.hello().welcome == {"type": "welcome", "protocol": 1, "ack": 1}
    drawn = of_type(wire.read()["effects"], "show_block")
    assert [each["state"]["powered"] for each in drawn] == [True, True, False]
    assert "<green>Puzzle completed!" in texts(wire.send(click("Steve", LEVERS[2])))
    assert counted(Run).values_list("ending", "attempts").get() == ("solved", 3)


def test_a_repeated_batch_changes_nothing_and_the_reward_is_resent_until_applied(hub, token):
    publish(*DOOR)
    wire = hub.wire(token)
    batch = wire.batch(*SOLVE)
    assert of_type(wire.answer_to(batch), "give_item") == [REWARD]
    assert wire.answer_to(batch) == []
    assert wire.hello().read()["effects"] == [REWARD]
    wire.applied = 1
    assert wire.hello().send() == []
    assert not SentEffect.objects.exists()
    assert (counted(Standing).get().solves, Fact.objects.get().value) == (1, 3)


def test_effect_ids_start_above_what_the_server_has_applied(hub, token):
    publish(*DOOR)
    effects = hub.wire(token, applied=700).send(*SOLVE)
    assert of_type(effects, "give_item")[0]["id"] == 701


def test_an_undelivered_reward_waits_for_the_next_join_on_any_server(hub, token):
    publish(*DOOR)
    wire = hub.wire(token)
    wire.send(*SOLVE, event("quit", "Steve"))
    wire.applied = 1
    wire.hello()
    wire.send({"type": "undelivered", "id": 1}, {"type": "undelivered", "id": 1})
    lobby = hub.wire(add_server("lobby", actor=ACTOR), applied=40)
    assert lobby.send(join("Steve", FAR)) == [REWARD | {"id": 41}]
    assert not HeldReward.objects.exists()


def test_an_undelivered_reward_follows_a_player_who_is_already_elsewhere(hub, token):
    publish(*DOOR)
    wire, lobby = hub.wire(token), hub.wire(add_server("lobby", actor=ACTOR))
    lobby.send(join("Steve", FAR))
    wire.send(*SOLVE, event("quit", "Steve"))
    wire.send({"type": "undelivered", "id": 1}, applied=1)
    assert lobby.await_effect(type="give_item") == [REWARD]


def test_a_new_stream_means_that_the_old_players_are_gone(hub, token):
    publish(*DOOR)
    hub.wire(token).send(join("Steve", NEAR_LEVERS), click("Steve", LEVERS[0]))
    wire = hub.wire(token, stream="second")
    assert wire.welcome["ack"] == 0
    assert wire.send(click("Steve", LEVERS[1])) == []
    assert "has not joined" in wire.errors[0]["message"]
    assert counted(Run).get().ending == "abandoned"


def test_a_late_quit_from_one_server_ends_nothing_on_another(hub, token):
    publish(*DOOR)
    old, new = hub.wire(token), hub.wire(add_server("lobby", actor=ACTOR))
    old.send(join("Steve", NEAR_LEVERS))
    new.send(join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS[:2]))
    old.send(event("quit", "Steve"))
    assert of_type(new.send(click("Steve", LEVERS[2])), "give_item") == [REWARD]


def test_a_repeated_join_only_updates_the_player(hub, token):
    publish(*DOOR)
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS[:2]))
    assert wire.send(join("Steve", NEAR_LEVERS) | {"name": "Stephen"}) == []
    wire.send(click("Steve", LEVERS[2]))
    rows = hub.get("/api/v1/leaderboards/door/").json()["results"]
    assert [(row["player"]["name"], row["solves"]) for row in rows] == [("Stephen", 1)]
