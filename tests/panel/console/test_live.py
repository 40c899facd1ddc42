from uuid import UUID

from panel.console import live
from puzzles.rules.events import Point
from puzzles.rules.state import Player, Run, Session
from puzzles.servers.models import GameServer
from stats.actions.moderation import erase_player
from tests.stats.plays import NAMES, STAFF, STEVE, name
from tests.support.staff import words
from tests.support.stored import put_on


def test_players_beyond_the_list_are_counted_and_idle_ones_are_not(owner, token, monkeypatch):
    monkeypatch.setattr(live, "MOST_PLAYERS", 2)
    players = []
    for number in range(9):
        uuid = str(UUID(int=number))
        player = Player(uuid, f"Player{number}", Point(world="world", x=0, y=0, z=0))
        if number < 5:
            player.sessions["door"] = Session(Run(uuid, "door", uuid, 0, mistakes=7), None, 0)
        players.append(player)
    put_on(GameServer.objects.get(), *players)

    page = words(owner.get("/console/"))

    assert "Player4 door survival 00:00:00 0 7 Player3 door" in page
    assert "And 3 more players" in page


def test_an_erased_player_who_plays_on_is_not_named(owner, token):
    name(NAMES)
    erase_player(STEVE, actor=STAFF)
    player = Player(uuid := str(STEVE), "Steve", Point(world="world", x=0, y=0, z=0))
    player.sessions["door"] = Session(Run(uuid, "door", uuid, 0), uuid, 0)
    put_on(GameServer.objects.get(), player)

    page = owner.get("/console/")

    assert "An erased player door survival" in words(page)
    assert "Steve" not in page.text
    assert uuid not in page.text
