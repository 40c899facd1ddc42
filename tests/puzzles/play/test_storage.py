"""What a server's play has in memory is what its rows give back."""

from random import Random
from uuid import UUID

import pytest

from puzzles.play.models import JournalPage, Presence
from puzzles.play.storage import journal, states
from puzzles.rules.space import Block
from puzzles.rules.terrain import Frame
from puzzles.servers.encoding import to_json
from puzzles.servers.models import TerrainColumn
from stats.actions.moderation import erase_player
from stats.models import Standing
from tests.puzzles.play.turns import Socket
from tests.stats.plays import counted
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, at, give, levers
from tests.support.events import click, clicks, event, join, move, uuid_of

pytestmark = pytest.mark.django_db


def test_the_journal_has_every_players_newest_state_however_often_it_comes_round(monkeypatch):
    monkeypatch.setattr(journal, "PAGES", 4)
    publish(levers(lifespan=3600))
    socket, random = Socket(), Random(1)
    socket.send(join("Idler", NEAR_LEVERS), click("Idler", LEVERS[0]))
    for turn in range(150):
        name = random.choice(["Steve", "Alex", "Kai", "Noor"])
        arrive, leave = join(name, NEAR_LEVERS), event("quit", name)
        attempts = [[arrive], [leave], [leave, arrive], [move(name, (900, 64, 0))]]
        socket.send(*random.choice(attempts + [[arrive, click(name, lever)] for lever in LEVERS]))
        here = socket.job.runner.server_state.players
        stored = {each.uuid: each.sessions for each in journal.players_on(socket.server.pk)}
        assert stored.keys() == here.keys()
        assert all(to_json(stored[uuid]) == to_json(here[uuid].sessions) for uuid in here)
        lifespans = Presence.objects.values_list("player", "lifespan_at")
        assert {str(uuid): due for uuid, due in lifespans} == {
            uuid: player.next_lifespan for uuid, player in here.items()
        }
        if turn % 23 == 0:
            socket.hello()
    assert JournalPage.objects.count() == 4
    assert stored[uuid_of("Idler")]["door"].run.progress == 1


def test_frames_are_kept_turned_and_taken_down_without_writing_their_chunk_again():
    socket, wall = Socket(), {"block": at(3, 64, 3), "material": "STONE"}

    def survey(*frames):
        box = {"low": at(0, 64, 0), "high": at(5, 64, 5)}
        socket.send({"type": "survey", **box, "blocks": [wall], "frames": frames})
        return states.load_terrain(socket.server.pk).columns["world", 0, 0]

    column = survey({"block": at(1, 64, 1), "item": "ARROW"}, {"block": at(2, 64, 2)})
    assert list(column.blocks) == [Block("world", 3, 64, 3)]
    assert column.frames == {
        Block("world", 1, 64, 1): Frame("ARROW"),
        Block("world", 2, 64, 2): Frame(),
    }
    TerrainColumn.objects.update(contents={"blocks": [], "loaded": True})
    column = survey({"block": at(1, 64, 1), "item": "ARROW", "rotation": 5})
    assert (column.blocks, column.frames) == ({}, {Block("world", 1, 64, 1): Frame("ARROW", 5)})


def test_an_erased_player_who_is_online_plays_on_and_leaves_no_state_behind():
    publish(levers())
    socket, steve = Socket(), uuid_of("Steve")
    socket.send(join("Steve", NEAR_LEVERS), join("Alex", NEAR_LEVERS))
    erase_player(UUID(steve), actor=ACTOR)
    socket.send(click("Steve", LEVERS[0]))
    socket.hello()
    assert socket.job.runner.server_state.players[steve].sessions["door"].run.progress == 1
    socket.send(event("quit", "Steve"))
    assert not JournalPage.objects.filter(states__contains="Steve").exists()
    assert [each.name for each in journal.players_on(socket.server.pk)] == ["Alex"]


def test_an_unreadable_page_does_not_bring_back_a_board_from_before_its_solve():
    publish(levers(onComplete="reward"), give())
    socket, steve = Socket(), join("Steve", NEAR_LEVERS)
    socket.send(steve, *clicks("Steve", LEVERS[:2]))
    assert socket.pays(click("Steve", LEVERS[2])) == 1
    JournalPage.objects.filter(number=2).update(states="{")
    socket.hello()
    assert socket.pays(steve, click("Steve", LEVERS[2])) == 0
    assert counted(Standing).get().solves == 1
