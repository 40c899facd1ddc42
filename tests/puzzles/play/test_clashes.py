"""Another hub commits in the middle of a turn. On SQLite it can only come just before."""

from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import pytest
from django.db import connection, connections

from puzzles.play.protocol.framing import Hello
from puzzles.play.runtime import writer
from puzzles.servers.models import GameServer
from stats.actions.moderation import merge_players
from tests.puzzles.play.turns import Socket
from tests.support.draft import ACTOR, publish
from tests.support.entries import FAR, LEVERS, NEAR_LEVERS, PARTY, RED, entry, give, levers
from tests.support.events import clicks, command, event, join, uuid_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def during_the_next_turn(monkeypatch):
    def arrange(step):
        def once():
            monkeypatch.undo()
            release = writer.live_release_id()
            with ThreadPoolExecutor(1) as other_hub:
                other_hub.submit(step).result()
                other_hub.submit(connections.close_all)
            return release

        if connection.vendor == "sqlite":
            step()
        else:
            monkeypatch.setattr(writer, "live_release_id", once)

    return arrange


def test_a_hello_in_the_same_commit_hides_no_notice(during_the_next_turn):
    trigger = entry("for_all", "group_trigger_action", group="all", triggers=["reward"])
    publish(entry("all", "global_group"), trigger, give())
    one, two = Socket("one"), Socket("two")
    one.send(join("Steve", FAR))
    two.send(join("Alex", FAR))
    third = GameServer.objects.create(name="third", token_hash="third")
    during_the_next_turn(lambda: two.send(event("trigger", "Alex", entry="for_all")))
    one.job.arrivals, one.job.batches = [], []
    writer.commit([one.job, writer.Job(third, Hello(1, "first"), None, [], leaving=False)])
    assert "".join(one.job.frames).count("give_item") + one.pays() == 1


def test_a_member_who_claims_a_solve_as_it_is_reset_is_paid_for_the_next(during_the_next_turn):
    publish(*PARTY, levers(fact="opened", onComplete="reward", isShared=True), give())
    one, two = Socket("one"), Socket("two")
    one.send(join("Steve", NEAR_LEVERS, groups=RED), *clicks("Steve", LEVERS))
    during_the_next_turn(lambda: two.send(join("Alex", FAR, groups=RED)))
    one.send(command("Steve", "puzzle admin reset Steve door", "puzzle.admin"))
    two.send()
    assert (one.pays(*clicks("Steve", LEVERS)), two.pays()) == (1, 1)


def test_two_merged_uuids_that_solve_at_once_are_paid_once(during_the_next_turn):
    publish(levers(solveOnce=True, onComplete="reward"), give())
    one, two, paid = Socket("one"), Socket("two"), []
    one.send(join("Old", NEAR_LEVERS))
    two.send(join("New", NEAR_LEVERS))
    merge_players(UUID(uuid_of("Old")), UUID(uuid_of("New")), actor=ACTOR)
    during_the_next_turn(lambda: paid.append(two.pays(*clicks("New", LEVERS))))
    assert (one.pays(*clicks("Old", LEVERS)), paid) == (0, [1])
