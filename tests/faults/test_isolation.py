"""Two hubs on PostgreSQL. Servers wait for each other only over what they share."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import psycopg
import pytest

from stats.core import transactions
from tests.support import entries
from tests.support.events import clicks, event, join, of_type
from tests.support.hub import Hub, eventually
from tests.support.paper import Files
from tests.support.services import Postgres

ENTRIES = (
    entries.levers(fact="own", onComplete="reward"),
    entries.fact("own"),
    entries.give(),
    entries.entry("all", "global_group"),
    entries.fact("total", group="all"),
    entries.entry("count", "simple_action", modifiers=entries.when("total", "+", 1)),
)
#: Keeps a commit that has written the shared fact open for a moment.
SLOW = """
    CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN PERFORM pg_sleep(1); RETURN NULL; END $$;
    CREATE TRIGGER slow AFTER UPDATE ON play_fact
    FOR EACH ROW WHEN (NEW.entry = 'total') EXECUTE FUNCTION slow()"""


@pytest.fixture
def network(tmp_path):
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).url
        hubs = [stack.enter_context(Hub(tmp_path / n, PUZZLEHUB_DATABASE_URL=url)) for n in "ab"]
        files = Files(tmp_path / "pages", sample=None)
        for each in ENTRIES:
            files.add("all", each, "manifest")
        hubs[0].run("import_typewriter", files.path, "--publish")
        tokens = [hubs[0].run("add_server", name).stdout.split()[-1] for name in "xyz"]
        for hub in hubs:
            hub.start().may_fail = True
        wires = [hub.wire(t) for hub, t in zip([hubs[0], hubs[1], hubs[1]], tokens, strict=True)]
        for number, wire in enumerate(wires):
            wire.send(join(f"Counter{number}", entries.FAR))
        database = stack.enter_context(psycopg.connect(url, autocommit=True))
        yield SimpleNamespace(hubs=hubs, wires=wires, ask=database.execute)


def count(number):
    return event("trigger", f"Counter{number}", entry="count")


def total(network):
    return network.ask("SELECT SUM(value) FROM play_fact WHERE entry = 'total'").fetchone()[0] or 0


def solves(wire, name):
    effects = wire.send(join(name, entries.NEAR_LEVERS), *clicks(name, entries.LEVERS))
    return len(of_type(effects, "give_item"))


def test_servers_wait_only_for_what_they_share(network):
    play_goes_on_during_a_staff_write(network)
    a_frozen_hub_holds_up_only_what_shares_its_rows(network)
    a_fact_that_every_server_raises_loses_no_step(network)
    a_turn_that_is_never_given_up_stops_nobody(network)


def play_goes_on_during_a_staff_write(network):
    network.ask(f"SELECT pg_advisory_lock({transactions._WRITE_LOCK})")
    assert solves(network.wires[0], "Steve") == 1
    assert network.ask(f"SELECT pg_advisory_unlock({transactions._WRITE_LOCK})").fetchone()[0]


def a_frozen_hub_holds_up_only_what_shares_its_rows(network):
    frozen, sharing, unrelated = network.wires
    frozen.send(count(0))
    before, hub = total(network), network.hubs[0]
    network.ask(SLOW)
    frozen.write(batch := frozen.batch(count(0)))
    sleeper = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    (pid,) = eventually(lambda: network.ask(sleeper).fetchone())
    hub.process.send_signal(signal.SIGSTOP)
    try:
        sharing.write(waiting := sharing.batch(count(1)))
        assert [solves(unrelated, f"Alex{number}") for number in range(3)] == [1] * 3
        assert network.ask(f"SELECT backend_xid FROM pg_stat_activity WHERE pid = {pid}").fetchone()
        assert total(network) == before
        sharing.answer_to(waiting)
        assert total(network) == before + 1
    finally:
        hub.process.send_signal(signal.SIGCONT)
    network.ask("DROP FUNCTION slow CASCADE")
    assert frozen.close_code() == 1011
    frozen.hello().answer_to(batch)
    assert total(network) == before + 2


def a_fact_that_every_server_raises_loses_no_step(network):
    def raise_often(number):
        for _ in range(50):
            network.wires[number].send(count(number))

    before = total(network)
    with ThreadPoolExecutor() as pool:
        list(pool.map(raise_often, range(3)))
    assert total(network) == before + 150


def a_turn_that_is_never_given_up_stops_nobody(network):
    network.ask(f"BEGIN; LOCK TABLE {transactions._TURN_TABLE} IN EXCLUSIVE MODE")
    assert [solves(wire, f"Kai{n}") for n, wire in enumerate(network.wires)] == [1] * 3
    network.ask("ROLLBACK")
