"""Players in a server's stored state, without playing."""

from puzzles.play.storage import journal, states
from puzzles.rules.engine.in_memory_game import InMemoryGame
from puzzles.rules.rulebook import Rulebook
from puzzles.servers.models import Stream


def put_on(server, *players):
    Stream.objects.update_or_create(server=server, defaults={"players": len(players)})
    server_state = InMemoryGame(Rulebook()).server_states[0]
    stored, changes = states.load(server_state, server.pk), states.Changes()
    for player in players:
        server_state.players[player.uuid] = player
        server_state.touch(player)
        changes.take_from(server_state, stored)
    changes.write()
    assert {player.uuid for player in players} <= journal.read(server.pk).keys()
