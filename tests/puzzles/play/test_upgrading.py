"""Play's rows as the first version left them."""

from importlib import import_module
from uuid import UUID, uuid4

import pytest
from django.apps import apps
from django.utils import timezone

from puzzles.play.actions.facts import set_fact
from puzzles.play.models import Fact, PlayerAreaData
from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.rules.areas.player_data import name_of
from stats.actions.moderation import unmerge_players
from stats.ingest.projector import drain
from stats.models import Player
from stats.rankings.definitions import AREA
from tests.puzzles.play.turns import Socket
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, chain, entry, fact, levers
from tests.support.events import clicks, event, join, uuid_of
from tests.support.upgrading import upgrade


def test_a_chain_that_was_completed_before_the_upgrade_is_not_owed(db):
    publish(levers(), chain("door", key="tour é"))
    start = join("Steve", NEAR_LEVERS), event("trigger", "Steve", entry="tour é")
    Socket().send(*2 * (*start, *clicks("Steve", LEVERS), event("quit", "Steve")))
    drain()
    PlayerAreaData.objects.all().delete()
    migration = import_module("puzzles.play.migrations.0005_completed_chains")
    migration.note_completed_chains(apps, None)
    assert DatabaseStore().area_data(uuid_of("Steve")) == {name_of("chain", "tour é"): True}


def test_uuids_that_were_merged_before_the_upgrade_keep_the_greater_of_their_facts(db):
    def readings(player):
        return [DatabaseStore().fact(key, player).value for key in ("coins", "daily")]

    publish(fact("coins"), entry("daily", "timed_fact", duration=3_600_000))
    main, alt = uuid_of("Main"), uuid_of("Alt")
    for player, value in ((main, 100), (alt, 1)):
        Player.objects.create(pk=player)
        for key in ("coins", "daily"):
            set_fact(key, player, value, actor=ACTOR)
    Fact.objects.filter(group=main).update(updated_at="2020-01-01T00:00Z")
    Player.objects.filter(pk=alt).update(merged_into=main)
    assert readings(main) == [1, 1]
    import_module("puzzles.play.migrations.0009_facts_of_earlier_merges").share_facts(apps, None)
    assert readings(main) == readings(alt) == [100, 1]
    unmerge_players(UUID(alt), actor=ACTOR)
    assert (readings(main), readings(alt)) == ([100, 100], [1, 1])


@pytest.mark.parametrize("winner", ["Steve", "Alt"])
def test_bonuses_that_were_confirmed_before_the_upgrade_count_overall(old, client, winner):
    steve, now = UUID(uuid_of("Steve")), timezone.now()
    old("stats.Leaderboard").create(entry_id="room é", kind=AREA, published=True)
    old("stats.Player").create(uuid=steve, name="Steve")
    old("stats.Player").create(uuid=uuid_of("Alt"), merged_into_id=steve)
    run = {"leaderboard_id": "room é", "ending": "solved", "failed_steps": {}}
    run["player_id"] = uuid_of(winner)
    run |= dict.fromkeys(("release", "time_ms", "attempts", "mistakes", "timeouts", "progress"), 1)
    for bonus in ("gem", "coin"):
        old("stats.Run").create(id=uuid4(), started_at=now, ended_at=now, bonuses=1, steps=0, **run)
        old("play.Keepsake").create(
            player=steve, name=name_of("bonus", "room é", bonus), value=True
        )
    upgrade()
    [row] = client.get("/standings/areas/?by=bonuses").context["rows"]
    assert (row.name, row.value) == ("Steve", 2)
