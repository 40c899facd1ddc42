import pytest
from django.db import connection

from puzzles.play.models import Fact
from puzzles.servers.models import Stream
from stats.models import Run
from tests.stats.plays import counted
from tests.support.draft import publish
from tests.support.entries import LEVERS, NEAR_LEVERS, fact, give, levers
from tests.support.events import clicks, join, of_type


@pytest.fixture
def hide_outbox(transactional_db):
    """Makes every commit that pays a reward fail at its last step, until it is undone."""
    names = ["play_senteffect", "hidden"]

    def toggle():
        with connection.cursor() as cursor:
            cursor.execute(f"ALTER TABLE {names[0]} RENAME TO {names[1]}")
        names.reverse()

    yield toggle
    if names[0] == "hidden":
        toggle()


def test_a_failed_commit_sends_nothing_and_the_resent_batch_counts_once(hub, token, hide_outbox):
    hub.may_fail = True
    publish(levers(fact="opened", onComplete="reward"), fact(), give())
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS))
    hide_outbox()
    solve = wire.batch(*clicks("Steve", LEVERS))
    wire.write(solve)
    assert wire.read()["code"] == "retry"
    assert wire.close_code() == 1011
    assert (Stream.objects.get().ack, counted(Run).get().attempts, Fact.objects.count()) == (
        1,
        0,
        0,
    )
    hide_outbox()
    assert len(of_type(wire.hello().answer_to(solve), "give_item")) == 1
    assert (counted(Run).get().attempts, Fact.objects.get().value) == (3, 3)
