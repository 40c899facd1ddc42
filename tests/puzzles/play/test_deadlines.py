from datetime import timedelta

from django.utils import timezone

from puzzles.play.models import HubHeartbeat
from puzzles.play.runtime import deadlines
from puzzles.servers import notice_batches
from puzzles.servers.models import NoticeBatch, Stream
from stats.models import Run
from tests.stats.plays import counted
from tests.support.draft import publish
from tests.support.entries import LEVERS, NEAR_LEVERS, entry, give, levers, say
from tests.support.events import click, clicks, event, join, of_type, texts
from tests.support.hub import eventually

BRIEF = (levers(lifespan=1, onLifespanExpire="expired"), say("expired"))


def test_celery_expires_an_idle_players_lifespan_once(hub, token):
    publish(*BRIEF)
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS))
    effects = wire.await_effect(text="expired")
    assert [each["restore"] for each in of_type(effects, "show_block")] == [True] * 3
    assert NoticeBatch.objects.filter(notices__contains="lifespans_due").exists()
    assert deadlines.sweep_lifespans() == 0
    assert wire.send(*clicks("Steve", LEVERS)) == []
    assert counted(Run).get().ending == "expired"


def test_a_lifespan_that_ran_out_during_an_outage_expires_after_it(hub, token):
    publish(levers(lifespan=600, onLifespanExpire="reward"), give())
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS))
    hub.kill()
    age(minutes=11)
    hub.start()
    assert len(of_type(wire.hello(sent=1).await_effect(type="give_item"), "give_item")) == 1
    wire.applied = 1
    assert wire.hello(sent=1).send() == []


def test_buffered_batches_apply_before_overdue_deadlines(hub, token):
    publish(
        levers(lifespan=600, timeLimit=600, onLifespanExpire="late", onTimeout="late"), say("late")
    )
    wire = hub.wire(token)
    first = wire.batch(join("Steve", NEAR_LEVERS))
    wire.answer_to(first)
    buffered = [wire.batch(each, at=first["at"] + 500) for each in clicks("Steve", LEVERS)]
    wire.socket.close()
    eventually(lambda: not Stream.objects.get().connected)
    age(minutes=11)
    wire.hello(sent=wire.seq)
    assert deadlines.sweep_lifespans() == 1
    said = [text for batch in buffered for text in texts(wire.answer_to(batch))]
    assert said[-1] == "<green>Puzzle completed!"
    assert "late" not in said
    assert counted(Run).get().time_ms == 500


def test_a_time_limit_runs_out_with_no_batch_to_move_the_clock(hub, token):
    publish(levers(timeLimit=1, onTimeout="late"), say("late"))
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS))
    assert texts(wire.await_effect(text="late")) == ["late"]


def test_a_backward_step_of_the_servers_clock_counts_as_zero(hub, token):
    publish(levers())
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS), at=5_000_000)
    wire.send(click("Steve", LEVERS[0]), at=5_002_000)
    wire.send(click("Steve", LEVERS[1]), at=1000)
    wire.send(click("Steve", LEVERS[2]), at=1250)
    assert counted(Run).get().time_ms == 2250


def test_a_delay_survives_a_restart(hub, token):
    publish(entry("wait", "delayed_action", duration=600_000, triggers=["reward"]), give())
    wire = hub.wire(token)
    assert wire.send(join("Steve", NEAR_LEVERS), event("trigger", "Steve", entry="wait")) == []
    hub.kill()
    hub.start()
    wire.hello().skew = 600_000
    assert len(of_type(wire.send() + wire.send(), "give_item")) == 1


def test_a_server_with_no_socket_for_a_minute_of_uptime_has_its_sessions_closed(hub, token):
    publish(levers())
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS), click("Steve", LEVERS[0]))
    wire.socket.close()
    eventually(lambda: not Stream.objects.get().connected)
    Stream.objects.update(seen_at=timezone.now() - deadlines.LAPSE)
    HubHeartbeat.objects.update(up_since=timezone.now())
    assert deadlines.close_lapsed_streams() == []
    HubHeartbeat.objects.update(up_since=timezone.now() - deadlines.LAPSE)
    eventually(lambda: counted(Run).get().ending == "abandoned")
    assert Stream.objects.get().epoch == 2
    effects = wire.hello().send(join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS))
    assert "<green>Puzzle completed!" in texts(effects)


def test_old_notices_are_pruned_but_the_newest(db):
    for _ in range(3):
        newest = notice_batches.notify_servers()
    NoticeBatch.objects.update(created_at=timezone.now() - deadlines.NOTICES_KEPT)
    assert deadlines.prune_notices() == 2
    assert notice_batches.head() == newest


def age(**span):
    """Make it as if this long had passed since the server's last batch."""
    stream = Stream.objects.get()
    stream.clock_offset += timedelta(**span) // timedelta(milliseconds=1)
    stream.save()
