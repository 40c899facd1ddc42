"""Lapses, clocks that jump, restores and removed servers, in this process."""

import itertools
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from puzzles.content.actions.publishing import restore_release
from puzzles.content.models import Release
from puzzles.formats import live_export
from puzzles.play.actions.withheld import release_rewards, withhold_after_restore
from puzzles.play.models import Fact, GroupSolve, Presence, WithheldReward
from puzzles.play.runtime import resends, writer
from puzzles.play.runtime.commits import Commit
from puzzles.rules.engine import outages
from puzzles.servers import names
from puzzles.servers.actions import remove_server, rename_server
from stats.core.transactions import ClashError
from stats.ingest import untried_runs
from stats.models import Run, UntriedCount
from tests.puzzles.play.turns import Socket, lapse
from tests.stats.plays import counted
from tests.support import boards
from tests.support.areas import INSIDE, OUTSIDE, area, count, door, follows, plate
from tests.support.draft import ACTOR, publish
from tests.support.entries import (
    DIGITS,
    FAR,
    LEVERS,
    NEAR_DIGITS,
    NEAR_LEVERS,
    PARTY,
    RED,
    chain,
    delay,
    entry,
    give,
    levers,
    lock,
    setter,
)
from tests.support.events import click, clicks, event, join, move, of_type, uuid_of

pytestmark = pytest.mark.django_db
MINUTE, DAY = 60_000, 86_400_000
CODE = clicks("Steve", [DIGITS[2], DIGITS[0], DIGITS[3]])
LOOP = delay("wait", 60, "reward"), give(triggers=["wait"])
WAIT = join("Steve", FAR), event("trigger", "Steve", entry="wait")
ON_PLATE = (5.5, 64, 15.5)


@pytest.fixture
def hub_clock(monkeypatch):
    clock = SimpleNamespace(date=writer.hub_date())
    monkeypatch.setattr(writer, "hub_date", lambda: clock.date)
    return clock


def paid(effects):
    return len(of_type(effects, "give_item"))


def lose_batches(socket):
    """Restore a backup of this moment, after the server has sent five more batches."""
    withhold_after_restore()
    for _ in range(5):
        sent = next(socket.seq)
    return sent


@pytest.mark.parametrize(
    ("typed", "attempts"), [(0, [("solved", 3)]), (2, [("abandoned", 2), ("solved", 1)])]
)
def test_a_code_that_was_saved_during_a_lapse_pays(typed, attempts):
    publish(lock(onComplete="reward"), give())
    socket = Socket()
    socket.send(join("Steve", NEAR_DIGITS), *CODE[:typed])
    assert lapse(socket.server) == ["survival"]
    assert counted(Run).get().ending == "abandoned"
    socket.hello(sent=2)
    assert socket.pays(*CODE[typed:], at=4000) == 1
    runs = counted(Run).order_by("ending").values_list("ending", "attempts")
    assert list(runs.filter(attempts__gt=0)) == attempts
    assert counted(Run).get(ending="solved").time_ms == 4000


def test_an_area_that_was_won_during_a_lapse_pays():
    publish(area(victory=count("TIME", 30), onComplete="reward"), give())
    socket = Socket()
    socket.send(join("Steve", OUTSIDE), move("Steve", INSIDE))
    lapse(socket.server)
    socket.hello(sent=2)
    assert socket.pays(move("Steve", OUTSIDE), at=31_000) == 1
    assert counted(Run).values_list("time_ms", "tainted").get(ending="solved") == (31_000, False)


def test_a_session_that_saved_batches_went_on_with_outlasts_the_repeated_join():
    publish(lock(onComplete="reward"), give())
    socket = Socket()
    socket.send(join("Steve", NEAR_DIGITS), CODE[0])
    lapse(socket.server)
    socket.hello(sent=2)
    socket.send(CODE[1])
    assert socket.pays(join("Steve", NEAR_DIGITS), CODE[2]) == 1


def test_a_push_in_a_saved_batch_stands_though_it_is_no_attempt():
    publish(boards.push(onComplete="reward"), give())
    socket, arrival = Socket(), join("Steve", boards.BESIDE)
    socket.send(arrival)
    lapse(socket.server)
    socket.hello(sent=2)
    socket.send(click("Steve", boards.cell(2, 2), facing="EAST"))
    assert socket.pays(arrival, click("Steve", boards.cell(3, 2), facing="EAST")) == 1


def test_an_offering_in_a_saved_batch_pays_when_it_is_taken_after_the_repeated_join():
    publish(boards.pedestal(consumeItem=True, onComplete="reward"), give())
    socket, arrival = Socket(), join("Steve", boards.BESIDE)
    socket.send(arrival)
    lapse(socket.server)
    socket.hello(sent=2)
    offered = socket.send(click("Steve", boards.ALTAR, held={"material": "DIAMOND"}))
    [take] = of_type(offered, "take_item")
    taken = event("taken", "Steve", ticket=take["ticket"], item=take["item"])
    [given] = of_type(socket.send(arrival, taken), "give_item")
    assert given["item"]["material"] == "EMERALD"


def test_a_hold_that_began_in_a_saved_batch_outlasts_the_repeated_joins():
    publish(boards.plates(onComplete="reward"), give())
    socket, places = Socket(), dict(zip(("Steve", "Alex"), boards.PLATES, strict=False))
    socket.send(*(join(name, boards.BESIDE) for name in places))
    lapse(socket.server)
    socket.hello(sent=2)
    socket.send(*(move(*each) for each in places.items()))
    socket.send(*(join(*each) for each in places.items()))
    assert socket.pays(at=30_000) == 2
    assert not counted(Run).filter(mistakes__gt=0).exists()


@pytest.mark.parametrize("stream", ["first", "second"])
def test_a_visit_that_a_lapse_ended_counts_once_however_it_really_ends(monkeypatch, stream):
    publish(lock())
    socket = Socket()
    socket.send(join("Steve", NEAR_DIGITS))
    lapse(socket.server)
    assert counted(Run).get().ending == "abandoned"
    monkeypatch.setattr(untried_runs, "KEPT", 0)
    untried_runs.count(60)
    socket.hello(stream, sent=2)
    socket.send(event("quit", "Steve"))
    assert (counted(Run).count(), UntriedCount.objects.get().starts) == (0, 1)


def test_a_timeout_during_a_lapse_leaves_no_run_open():
    publish(lock(timeLimit=5))
    socket = Socket()
    socket.send(join("Steve", NEAR_DIGITS))
    lapse(socket.server)
    socket.hello(sent=2)
    socket.send(at=6000)
    socket.send(join("Steve", NEAR_DIGITS), event("quit", "Steve"), at=6000)
    assert not counted(Run).filter(ending="open").exists()


def test_saved_batches_of_a_server_that_was_empty_are_played_under_its_release():
    publish(lock(onComplete="reward"), give())
    socket = Socket()
    socket.send()
    publish(lock(code=(1, 1, 1)))
    socket.hello(sent=2)
    assert socket.pays(join("Steve", NEAR_DIGITS), *CODE) == 1


def test_a_chain_in_saved_batches_has_the_time_that_it_took(hub_clock):
    publish(lock(), chain("lock"))
    socket = Socket()
    socket.send(join("Steve", NEAR_DIGITS))
    hub_clock.date += DAY
    socket.hello(sent=3)
    socket.send(event("trigger", "Steve", entry="tour"), at=1000)
    socket.send(*CODE, at=8000)
    assert counted(Run).get(leaderboard="tour").time_ms == 7000


def test_a_delay_pays_after_a_rollback_to_a_release_without_it_and_a_restart():
    first = publish(levers()).number
    publish(delay("wait", 5, "reward"), give())
    socket = Socket()
    socket.send(*WAIT)
    restore_release(Release.objects.get(number=first), actor=ACTOR)
    socket.send()
    socket.hello()
    assert socket.pays(at=5000) == 1


def test_a_loop_pays_once_for_a_jump_of_the_servers_clock_and_then_goes_on():
    publish(*LOOP)
    socket = Socket()
    socket.send(*WAIT)
    assert [socket.pays(at=DAY + after) for after in (0, MINUTE - 1, MINUTE)] == [1, 0, 1]


def test_a_loop_pays_once_for_a_jump_of_the_hubs_clock(hub_clock):
    publish(*LOOP)
    socket = Socket()
    socket.send(*WAIT)
    hub_clock.date += DAY
    assert paid(socket.turn()) == 1


@pytest.mark.parametrize(("at", "times"), [(10 * MINUTE, 10), (DAY, 11)])
def test_a_loop_pays_for_the_minutes_that_an_outage_really_lasted(hub_clock, at, times):
    publish(*LOOP)
    socket = Socket()
    socket.send(*WAIT)
    hub_clock.date += 10 * MINUTE + 500
    assert paid(socket.hello(sent=1)) + socket.pays(WAIT[0], at=at) == times


def test_a_loop_does_not_pay_for_the_day_that_its_server_was_off(hub_clock):
    publish(*LOOP)
    socket = Socket()
    socket.send(*WAIT)
    hub_clock.date += DAY
    socket.hello(sent=2)
    assert socket.pays(at=1000) + paid(socket.turn()) == 0
    hub_clock.date += resends.RESEND_TIME
    assert paid(socket.turn()) == 1


def test_after_a_restore_nobody_stands_on_a_plate_and_those_who_left_are_gone():
    room = area(plate(), door(follows("plate")), victory=follows("plate"), onComplete="reward")
    publish(room, give())
    socket = Socket()
    socket.send(join("Steve", OUTSIDE), move("Steve", ON_PLATE), join("Alex", OUTSIDE))
    socket.hello(sent=lose_batches(socket) + 1)
    saved = socket.send(move("Alex", INSIDE), move("Alex", OUTSIDE))
    assert (paid(saved), "OBSIDIAN" in [each.get("material") for each in saved]) == (0, True)
    socket.send(join("Alex", OUTSIDE))
    assert [str(each.player) for each in Presence.objects.all()] == [uuid_of("Alex")]


def test_a_publish_does_not_put_a_ghost_back_on_its_plate():
    publish(area(plate(), victory=follows("plate"), onComplete="reward"), give())
    socket = Socket()
    socket.send(join("Steve", OUTSIDE), move("Steve", ON_PLATE), join("Alex", OUTSIDE))
    socket.hello(sent=lose_batches(socket) + 1)
    publish(levers())
    socket.send()
    assert socket.pays(move("Alex", INSIDE), move("Alex", OUTSIDE)) == 0


def test_a_publish_does_not_put_a_player_back_on_a_plate_just_before_they_join_elsewhere():
    publish(area(plate(), victory=follows("plate"), onComplete="reward"), give())
    socket = Socket()
    socket.send(join("Steve", OUTSIDE), move("Steve", ON_PLATE))
    socket.hello(sent=lose_batches(socket) + 1)
    publish(levers())
    assert socket.pays() + socket.pays(join("Steve", FAR)) == 0


def test_a_restore_is_not_forgotten_by_a_hello_that_showed_nothing():
    publish(delay("wait", 5, "reward"), give())
    socket = Socket()
    socket.send(*WAIT)
    socket.hello(sent=lose_batches(socket))
    socket.hello("second", sent=0)
    socket.seq = itertools.count(1)
    assert socket.pays(WAIT[0]) + socket.pays(at=10_000) == 0


@pytest.mark.parametrize("applied", [0, 1])
def test_a_batch_that_is_played_again_after_a_restore_does_not_pay_on_another_server(applied):
    """Its answer was lost, but the reward that it freed may have been paid elsewhere."""
    publish(delay("wait", 5, "reward"), give())
    socket = Socket()
    socket.send(*WAIT)
    socket.send(at=5000 * applied)
    withhold_after_restore()
    socket.hello(sent=3, applied=applied)
    socket.send(event("quit", "Steve"), *[{"type": "undelivered", "id": 1}] * applied)
    socket.send(at=10_000)
    assert (Socket("lobby").pays(WAIT[0]), WithheldReward.objects.count()) == (0, 1)


def test_after_a_restore_an_empty_server_that_sends_nothing_has_no_ghosts(hub_clock):
    publish(levers())
    socket = Socket()
    socket.send(join("Steve", NEAR_LEVERS))
    socket.hello(sent=lose_batches(socket))
    hub_clock.date += resends.RESEND_PAUSE + 1
    socket.turn()
    assert not Presence.objects.exists()


def test_a_restore_that_lost_no_batch_leaves_play_and_delays_as_they_were():
    publish(area(victory=count("TIME", 3), onComplete="reward"), delay("wait", 5, "reward"), give())
    socket = Socket()
    socket.send(join("Steve", OUTSIDE), move("Steve", INSIDE), WAIT[1])
    withhold_after_restore()
    socket.hello(sent=1)
    assert socket.pays(move("Steve", OUTSIDE), at=5000) == 2


@pytest.mark.parametrize("waiting", ["for a join", "in the outbox", "in a delay"])
@pytest.mark.parametrize("stream", ["first", "second"])
def test_a_reward_that_was_waiting_at_the_backup_is_paid_only_when_released(waiting, stream):
    publish(delay("wait", 5, "reward"), give())
    socket = Socket()
    socket.send(*WAIT)
    if waiting == "for a join":
        socket.send(event("quit", "Steve"))
    if waiting != "in a delay":
        socket.send(at=5000)
    effects = socket.hello(stream, sent=lose_batches(socket), applied=1)
    assert paid(effects + socket.send(WAIT[0], at=5000) + socket.send(at=10_000)) == 0
    assert release_rewards(WithheldReward.objects.all(), actor=ACTOR) == 1
    assert [socket.pays(at=10_000), socket.pays(WAIT[0], at=10_000)] == [1, 0]


def test_an_absent_members_share_of_a_solve_from_before_the_backup_is_withheld_for_a_while():
    publish(levers(isShared=True, fact="opened", onComplete="reward"), give(), *PARTY)
    socket = Socket()
    assert socket.pays(join("Steve", NEAR_LEVERS, groups=RED), *clicks("Steve", LEVERS)) == 1
    withhold_after_restore()
    socket.hello()
    assert (socket.pays(join("Alex", FAR, groups=RED)), WithheldReward.objects.count()) == (0, 1)
    GroupSolve.objects.update(in_doubt_until=timezone.now() - timedelta(seconds=1))
    assert socket.pays(join("Kai", FAR, groups=RED)) == 1


def test_a_removed_servers_rewards_are_not_lost_with_it():
    publish(*LOOP, give("gift", "APPLE"))
    socket, lobby = Socket(), Socket("lobby")
    socket.send(*WAIT, event("trigger", "Steve", entry="gift"))
    remove_server(socket.server, actor=ACTOR)
    assert lobby.pays(WAIT[0]) == 1
    assert WithheldReward.objects.get().effect["item"]["material"] == "APPLE"


def test_a_roll_call_that_was_rolled_back_begins_again(hub_clock, monkeypatch):
    def clash_once(commit):
        monkeypatch.setattr(Commit, "write", write)
        raise ClashError

    publish(levers())
    socket, write = Socket(), Commit.write
    socket.send(join("Steve", NEAR_LEVERS))
    socket.hello(sent=lose_batches(socket))
    hub_clock.date += resends.RESEND_PAUSE + 1
    monkeypatch.setattr(Commit, "write", clash_once)
    socket.turn()
    assert not Presence.objects.exists()


@pytest.mark.parametrize("step", ["unseat", "send_away"])
def test_players_on_whom_a_roll_call_fails_are_dropped_and_their_server_plays_on(monkeypatch, step):
    def fail_on_steve(server_state, **fields):
        assert uuid_of("Steve") not in server_state.players
        usual(server_state, **fields)

    publish(lock(onComplete="reward"), give())
    socket, usual = Socket(), getattr(outages, step)
    socket.send(join("Steve", NEAR_DIGITS))
    socket.hello(sent=lose_batches(socket))
    monkeypatch.setattr(outages, step, fail_on_steve)
    assert socket.pays(join("Alex", NEAR_DIGITS), *(e | {"player": uuid_of("Alex")} for e in CODE))
    assert [str(each.player) for each in Presence.objects.all()] == [uuid_of("Alex")]


def test_a_restart_clears_session_facts_while_its_server_is_still_being_renamed(monkeypatch):
    publish(entry("open", "session_fact"), setter("on", "open"))
    socket = Socket()
    socket.send(WAIT[0], event("trigger", "Steve", entry="on"))
    monkeypatch.setattr(names, "BRIEF", -1)
    rename_server(socket.server, "lobby", actor=ACTOR)
    socket.hello("second")
    assert Fact.objects.get().value == 0


def test_an_export_has_no_sessions_of_a_server_that_has_lapsed():
    publish(levers())
    socket = Socket()
    socket.send(join("Steve", NEAR_LEVERS))
    assert list(live_export.artifact_rest(None)["states"]) == [uuid_of("Steve")]
    lapse(socket.server)
    assert not live_export.artifact_rest(None).get("states")
