"""Players in a server's stored state, without playing."""

from puzzles.play.storage import journal, states
from puzzles.rules.engine.in_memory_game import Rehearsal
from puzzles.rules.rulebook import Rulebook
from puzzles.servers.models import Stream


def put_on(server, *players):
    Stream.objects.update_or_create(server=server, defaults={"players": len(players)})
    realm = Rehearsal(Rulebook()).realms[0]
    stored, changes = states.load(realm, server.pk), states.Changes()
    for player in players:
        realm.players[player.uuid] = player
        realm.touch(player)
        changes.take_from(realm, stored)
    changes.write()
    assert {player.uuid for player in players} <= journal.read(server.pk).keys()
