"""A commit reads its players' shared rows together, and still sees its own writes."""

import pytest

from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.events import Join, Point
from tests.puzzles.play.turns import Socket
from tests.support.draft import publish
from tests.support.entries import LEVERS, NEAR_LEVERS, fact, give, levers
from tests.support.events import clicks, event, join, uuid_of
from tests.support.queries import counted_queries

pytestmark = pytest.mark.django_db


def test_statements_do_not_grow_with_the_players_who_join_and_solve():
    publish(levers(fact="opened", onComplete="reward", solveOnce=True), fact(), give())
    socket = Socket()

    def statements(names):
        with counted_queries() as queries:
            socket.send(*(join(name, NEAR_LEVERS) for name in names))
            socket.send(*(click for name in names for click in clicks(name, LEVERS[:2])))
            last = [click for name in names for click in clicks(name, LEVERS[2:])]
            assert socket.pays(*last) == len(names)
        return len(queries)

    few, many = ([f"{kind}{n}" for n in range(size)] for kind, size in (("A", 2), ("B", 20)))
    statements(["Steve"])
    assert statements(many) <= statements(few)

    socket.send(*(event("quit", name) for name in many))
    socket.send(*(join(name, NEAR_LEVERS) for name in [*many, "Alex"]))
    assert socket.pays(*(click for name in [*many, "Alex"] for click in clicks(name, LEVERS))) == 1


def test_a_reward_that_is_held_after_the_reading_is_still_collected():
    store, steve, alex = DatabaseStore(), uuid_of("Steve"), uuid_of("Alex")
    joins = [Join(uuid, "", Point("world", 0, 0, 0)) for uuid in (steve, alex)]
    store.ahead.expect(ServerState(None, store, None), joins)
    reward = {"type": "give_item", "player": alex, "item": {"material": "EMERALD"}}

    assert store.collect(steve) == []
    store.hold(alex, reward)
    assert store.collect(alex) == [reward]
