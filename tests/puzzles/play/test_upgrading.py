"""Play's rows as the first version left them."""

from importlib import import_module

from django.apps import apps

from puzzles.play.models import PlayerAreaData
from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.rules.areas.player_data import name_of
from stats.ingest.projector import drain
from tests.puzzles.play.turns import Socket
from tests.support.draft import publish
from tests.support.entries import LEVERS, NEAR_LEVERS, chain, levers
from tests.support.events import clicks, event, join, uuid_of


def test_a_chain_that_was_completed_before_the_upgrade_is_not_owed(db):
    publish(levers(), chain("door", key="tour é"))
    start = join("Steve", NEAR_LEVERS), event("trigger", "Steve", entry="tour é")
    Socket().send(*2 * (*start, *clicks("Steve", LEVERS), event("quit", "Steve")))
    drain()
    PlayerAreaData.objects.all().delete()
    migration = import_module("puzzles.play.migrations.0005_completed_chains")
    migration.note_completed_chains(apps, None)
    assert DatabaseStore().area_data(uuid_of("Steve")) == {name_of("chain", "tour é"): True}
