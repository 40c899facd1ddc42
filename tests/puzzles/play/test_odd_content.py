"""Neither what a release holds nor what a server reports can bar that server, or spoil a state."""

import pytest

from puzzles.content.actions.drafts import store_snippets
from puzzles.content.actions.publishing import restore_release
from puzzles.content.models import Release
from puzzles.content.queries import releases
from puzzles.play.models import HeldReward, Presence
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.texts.snippets import PREFIX
from stats.core.transactions import writing
from tests.puzzles.play.turns import Socket
from tests.support.draft import ACTOR, publish
from tests.support.entries import FAR, LEVERS, NEAR_LEVERS, entry, give, levers, say, variable
from tests.support.events import clicks, event, join, of_type, texts, uuid_of

pytestmark = pytest.mark.django_db
HALF, FEATURES = "\ud83d", ["away", "values", "components"]


def test_half_a_character_in_a_stored_release_is_played_as_the_replacement_character():
    with writing():
        store_snippets({f"{PREFIX}play.hub_away": HALF}, actor="test")
    publish(
        say("hi", message=f"Hi {HALF} %some_{HALF}%", triggers=["npc"]),
        entry("npc", "npc_speaks", lines={HALF: [HALF]}),
    )
    socket = Socket()
    away = of_type(socket.hello(features=FEATURES), "away_notice")
    effects = socket.send(join("Steve", FAR), event("trigger", "Steve", entry="hi"))
    assert (away[0]["text"], texts(effects)) == ("\ufffd", ["Hi \ufffd %some_\ufffd%"])
    assert of_type(effects, "run_entry")[0]["entry"]["lines"] == {"\ufffd": ["\ufffd"]}
    assert socket.errors == []


def test_half_a_character_in_a_waiting_reward_does_not_keep_its_player_out():
    item = {"material": "EMERALD", "name": HALF}
    reward = {"type": "give_item", "player": uuid_of("Steve"), "item": item}
    HeldReward.objects.create(player=uuid_of("Steve"), effect=reward)
    (given,) = of_type(Socket().send(join("Steve", FAR)), "give_item")
    assert given["item"]["name"] == "\ufffd"


def test_a_server_whose_last_release_cannot_be_loaded_connects_and_takes_a_rollback(monkeypatch):
    def compiled(entries, snippets):
        rulebook = Rulebook(entries, snippets)
        return 1 / 0 if "bad" in rulebook.entries else rulebook

    publish(say("good"))
    publish(say("bad"))
    socket = Socket()
    socket.send(join("Steve", FAR))
    releases._compile.cache_clear()
    monkeypatch.setattr(releases, "Rulebook", compiled)
    socket.hello()
    restore_release(Release.objects.get(number=1), actor=ACTOR)
    assert texts(socket.send(event("trigger", "Steve", entry="good"))) == ["good"]


def nested(depth):
    return [nested(depth - 1)] if depth else 1


@pytest.mark.parametrize(
    "value",
    [-(10**4299), [{"a": 10**4299}], 10**309, nested(150), "x" * 200_000],
    ids=["negative", "inside", "past a float", "deep", "long"],
)
def test_a_value_that_cannot_be_stored_is_left_out_and_the_rest_counts(value, caplog):
    publish(
        levers(onComplete="reward"), give(), entry("v", "some_variable"),
        say("hi", message=variable("v")), say("rank", message="%my_rank%"),
    )  # fmt: skip
    socket = Socket()
    reported = event("values", "Steve", variables={"v": value}, placeholders={"my_rank": "Gold"})
    socket.send(join("Steve", NEAR_LEVERS), reported, *clicks("Steve", LEVERS[:2]))
    assert "A value of the variable v was left out." in caplog.text
    socket.hello()
    effects = socket.send(event("trigger", "Steve", entry="rank"), *clicks("Steve", LEVERS[2:]))
    assert (texts(effects)[0], len(of_type(effects, "give_item"))) == ("Gold", 1)
    assert Presence.objects.count() == 1
