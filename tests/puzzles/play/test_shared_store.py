"""One contract for the store in memory and the store in the database."""

import weakref
from contextlib import contextmanager, nullcontext
from uuid import uuid4

import pytest

from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.rules.engine.in_memory_game import MemoryStore
from puzzles.rules.engine.shared_store import ChainStep, GroupRecord
from puzzles.rules.entries.facts import Written
from puzzles.rules.state import Run
from stats.core.transactions import writing
from stats.ingest.projector import drain
from tests.stats.plays import on
from tests.support.draft import publish
from tests.support.entries import levers
from tests.support.events import uuid_of
from tests.support.game import DATE

STEVE, ALEX, KAI = map(uuid_of, ("Steve", "Alex", "Kai"))


@contextmanager
def committed():
    with writing():
        store = DatabaseStore()
        store.server = "survival"
        yield store
        store.flush()


@pytest.fixture(params=["memory", "one transaction", "several transactions"])
def turn(request, db):
    """Opens the store. A later turn must see all that an earlier one did."""
    if request.param == "several transactions":
        yield committed
        return
    with committed() if request.param != "memory" else nullcontext(MemoryStore()) as store:
        yield lambda: nullcontext(store)


def test_facts(turn):
    with turn() as store:
        assert store.fact("opened", "red") is None
        store.set_fact("opened", "red", Written(1, DATE))
        store.set_fact("opened", "Red", Written(2, DATE))
    with turn() as store:
        store.set_fact("opened", "red", Written(-(2**31), DATE + 123))
    with turn() as store:
        assert store.fact("opened", "red") == (-(2**31), DATE + 123)
        assert store.fact("opened", "Red") == (2, DATE)


def test_chains(turn):
    with turn() as store:
        store.set_chain(STEVE, "tour", ChainStep("door", DATE))
        store.set_chain(STEVE, "other", ChainStep("door", DATE))
    with turn() as store:
        store.set_chain(STEVE, "tour", ChainStep("lock", DATE + 1))
        store.set_chain(STEVE, "other", None)
        store.set_chain(ALEX, "tour", None)
    with turn() as store:
        assert (store.chains(STEVE), store.chains(ALEX)) == ({"tour": ("lock", DATE + 1)}, {})


def test_a_solve_is_recorded_once(turn):
    with turn() as store:
        assert store.complete(STEVE, "door", "red")
        assert store.complete(STEVE, "lock", None)
        assert store.solve_for_group("door", "red")
        assert store.solve_for_group("door", "blue")
    with turn() as store:
        assert not store.complete(STEVE, "door", "blue")
        assert not store.solve_for_group("door", "red")
        assert store.completions(STEVE) == {"door": "red", "lock": None}
        assert list(store.group_solves({"red", "green"})) == [("door", "red")]


@pytest.mark.parametrize(("group", "marked"), [(None, []), ("red", [ALEX])])
def test_reopening_forgets_only_what_it_concerns(turn, group, marked):
    record = GroupRecord(2, "print", {"flipped": [1]}, 1, DATE)
    with turn() as store:
        for player, party in ((STEVE, "blue"), (ALEX, "red"), (KAI, "blue")):
            store.complete(player, "door", party)
            store.complete(player, "lock", party)
            store.solve_for_group("door", party)
            store.set_group_record("door", party, record)
    with turn() as store:
        store.reopen("door", STEVE, group)
    with turn() as store:
        players = STEVE, ALEX, KAI
        assert [player for player in players if "door" in store.completions(player)] == [ALEX, KAI]
        assert [player for player in players if store.reopened(player)] == marked
        assert all("lock" in store.completions(player) for player in players)
        assert store.group_record("door", "red") == (None if group else record)
        assert store.group_record("door", "blue") == record
        assert len(store.group_solves({"red", "blue"})) == (1 if group else 2)
        store.keep_completion(ALEX, "door", "blue")
    with turn() as store:
        assert (store.completions(ALEX)["door"], store.reopened(ALEX)) == ("blue", set())


def test_held_rewards_are_collected_once_in_order(turn):
    rewards = [{"type": "command", "as": "player", "line": line} for line in "bab"]
    with turn() as store:
        for reward in rewards:
            store.hold(STEVE, reward)
    with turn() as store:
        assert (store.collect(ALEX), store.collect(STEVE)) == ([], rewards)
    with turn() as store:
        assert store.collect(STEVE) == []


@pytest.mark.parametrize("counted", [0, 2, 5, 7])
def test_scores_and_names_are_the_same_however_much_is_pending(turn, counted):
    publish(levers())
    runs = [
        ("Kai", "solved", 900, 3), ("Steve", "solved", 900, 3), ("Noor", "solved", 0, 3),
        ("Sunny", "solved", 900, 2), ("Alex", "solved", 7000, 3), ("Alex", "solved", 5000, 4),
        ("Zuri", "carried", 10, 2),
    ]  # fmt: skip
    for number, (name, ending, time_ms, attempts) in enumerate(runs, 1):
        with on(2026, 3, 9, 12, number), turn() as store:
            store.record_join(uuid_of(name), name)
            run = Run(str(uuid4()), "door", uuid_of(name), DATE, ending, time_ms, attempts)
            store.record(run)
            assert store.find_player(name.upper()) == (uuid_of(name), name)
            if name == "Kai" and isinstance(store, DatabaseStore):
                store.flush()  # Kai beats Steve by being first, and one commit has one date.
        if number == counted:
            drain()
    with turn() as store:
        own, top = store.scores("door", STEVE)
        assert [score.name for score in top] == ["Alex", "Sunny", "Kai", "Steve", "Noor"]
        assert (top[0], own) == ((1, "Alex", 2, 5000, 7), (4, "Steve", 1, 900, 3))
        assert store.scores("door", uuid_of("Zuri"))[0] == (0, "Zuri", 0, 0, 2)
        assert store.scores("door", uuid_of("Nobody"))[0][2:] == (0, 0, 0)
        assert store.find_player("Nobody") is None


def test_a_store_is_freed_as_soon_as_its_commit_lets_go_of_it():
    store = DatabaseStore()
    reference = weakref.ref(store)
    del store
    assert reference() is None
