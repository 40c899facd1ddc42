import asyncio

import pytest

from puzzles.client import GameClient, RejectedError
from puzzles.client.game import socket_url
from puzzles.conformance.stand_in import StandIn
from puzzles.play.models import HeldReward, SentEffect
from puzzles.servers.actions import add_server
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, give, levers
from tests.support.events import click, clicks, event, join, of_type


def test_it_rides_out_a_killed_hub_and_applies_the_reward_once(hub):
    publish(levers(onComplete="reward"), give())
    token, effects = add_server("survival", actor=ACTOR), []

    async def play():
        async with GameClient(hub.url, token, on_effect=effects.append) as client:
            await client.send([join("Steve", NEAR_LEVERS), click("Steve", LEVERS[0])])
            hub.kill()
            for each in clicks("Steve", LEVERS[1:]):
                client.post([each])
            await asyncio.to_thread(hub.start)
            await client.send()
            await client.send()
            return client.applied

    assert asyncio.run(play()) == 1
    assert len(of_type(effects, "give_item")) == 1
    assert not SentEffect.objects.exists()


def test_it_hands_back_a_reward_whose_player_has_left_and_passes_on_errors(hub):
    publish(levers(onComplete="reward"), give())
    token, errors = add_server("survival", actor=ACTOR), []

    async def play():
        options = {"on_effect": lambda effect: False, "on_error": errors.append}
        async with GameClient(hub.url, token, **options) as client:
            solve = [join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS)]
            await client.send([*solve, event("quit", "Steve"), event("death", "Steve")])
            await client.send()
        async with GameClient(hub.url, "phs_wrong") as client:
            await client.send()

    with pytest.raises(RejectedError, match="token is missing or not valid") as rejection:
        asyncio.run(play())
    assert rejection.value.code == 4401
    assert HeldReward.objects.get().effect["type"] == "give_item"
    assert [each["index"] for each in errors] == [5]


@pytest.mark.parametrize(
    ("address", "socket"),
    [
        ("http://localhost:8000", "ws://localhost:8000/ws/game/"),
        ("https://example.org/puzzles/", "wss://example.org/puzzles/ws/game/"),
        ("wss://example.org/ws/game/", "wss://example.org/ws/game/"),
    ],
)
def test_the_socket_is_found_from_the_hubs_address(address, socket):
    assert socket_url(address) == socket


def test_an_address_with_no_scheme_is_refused():
    with pytest.raises(ValueError, match="must look like https://"):
        GameClient("localhost:8000", "token")


def test_a_journal_that_cannot_be_read_or_written_is_an_error(tmp_path):
    (tmp_path / "notes.txt").write_text("[]")
    with pytest.raises(ValueError, match=r"notes\.txt is not a game client's journal"):
        GameClient("http://127.0.0.1", "token", journal=tmp_path / "notes.txt")

    async def play(hub):
        async with GameClient(hub.url, hub.token, journal=tmp_path / "gone" / "journal") as client:
            await client.send()

    hub = StandIn()
    with hub.listening(), pytest.raises(FileNotFoundError):
        asyncio.run(play(hub))
