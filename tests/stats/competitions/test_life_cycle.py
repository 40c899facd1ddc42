import json
from datetime import UTC, datetime
from uuid import UUID

import pytest
from django.utils import timezone

from puzzles.play.protocol.framing import Arrival
from puzzles.servers.actions import remove_server
from stats.actions import moderation
from stats.competitions import actions, closing, life_cycle, reading, signals
from stats.competitions.models import Competition, Entrant, Placing, Prize
from stats.competitions.scoring import prefix_of
from stats.core.database import to_milliseconds
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest import outcomes
from stats.models import Bucket, RankKey
from tests.puzzles.play.turns import Socket
from tests.stats.competitions.steps import (
    DAY,
    END,
    HOUR,
    MINUTE,
    SECOND,
    START,
    change,
    cup,
    hold,
    table,
)
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, listed, name, play, record, report
from tests.support.draft import publish
from tests.support.entries import LEVERS, NEAR_LEVERS, levers, lock
from tests.support.events import clicks, join

pytestmark = pytest.mark.usefixtures("vault")
WHOLE_LIFE = [("opened", "cup", "running"), ("ended", "cup", "closing"), ("frozen", "cup", "final")]


def awaited():
    return [each.server for each in closing.waiting_for(cup())]


def test_it_opens_ends_and_is_frozen_once_each(clock, heard):
    stale = hold()
    states = []
    for moment in (START - SECOND, START, START, END - SECOND, END, END):
        clock.go(moment)
        states.append(cup().state)
    life_cycle.advance(stale)
    assert states == ["scheduled", "running", "running", "running", "final", "final"]
    assert heard == WHOLE_LIFE


def test_a_hub_that_was_down_throughout_takes_every_step_and_counts_what_is_pending(clock, heard):
    hold()
    clock.at = START + HOUR
    outcomes.append([], [report(STEVE)])
    clock.go(END + DAY)
    assert (heard, table()) == (WHOLE_LIFE, ["Steve"])


def test_a_step_whose_receiver_fails_is_undone_and_holds_up_no_other(clock, caplog):
    def fail(competition, **_):
        assert competition.slug != "cup"

    hold(), hold(slug="other")
    signals.competition_opened.connect(fail)
    try:
        clock.go(START)
    finally:
        signals.competition_opened.disconnect(fail)
    assert (cup().state, cup("other").state) == ("scheduled", "running")
    assert "The Cup cannot go on" in caplog.text
    clock.go(START)
    assert cup().state == "running"


def test_the_close_waits_for_a_hosted_servers_saved_batches(clock):
    publish(levers("vault"), lock("maze"))
    socket = Socket()
    hold()
    clock.go(END - MINUTE)
    socket.send(join("Steve", NEAR_LEVERS))
    socket.send(join("Alex", NEAR_LEVERS), at=1)
    clock.go(END + HOUR)
    assert (cup().state, awaited()) == ("closing", ["survival"])
    with pytest.raises(RefusedError, match="waiting for the last figures of survival"):
        actions.confirm_result("cup", actor=STAFF)
    socket.hello(sent=4)
    socket.send(*clicks("Steve", LEVERS), at=50_000)
    clock.go(END + HOUR + SECOND)
    assert awaited() == ["survival"]
    socket.send(*clicks("Alex", LEVERS), at=70_000)
    clock.go(END + HOUR + 2 * SECOND)
    assert (cup().state, table()) == ("final", ["Steve"])


def test_the_close_waits_for_a_hub_that_is_behind_to_reach_the_end(clock):
    publish(levers("vault"), lock("maze"))
    socket = Socket()
    hold()
    clock.go(END - MINUTE)
    socket.send(join("Steve", NEAR_LEVERS))
    queued = [
        Arrival(
            json.dumps(
                {
                    "type": "events",
                    "seq": next(socket.seq),
                    "at": at,
                    "applied": 0,
                    "events": events,
                }
            ),
            to_milliseconds(END - MINUTE) + at,
        )
        for at, events in ((57_000, []), (58_000, clicks("Steve", LEVERS)))
    ]
    for arrival in queued:
        clock.go(END + 5 * SECOND)
        socket.turn(arrival)
    socket.turn()
    clock.go(END + 6 * SECOND)
    assert (cup().state, table()) == ("final", ["Steve"])


def test_only_servers_that_may_hold_its_play_are_waited_for(clock):
    clock.at = START - 2 * DAY
    Socket("retired")
    clock.at = START - HOUR
    sockets = {each: Socket(each) for each in ("away", "build", "gone", "idle", "lobby")}
    publish(levers("vault"), lock("maze"), servers=["away", "build", "gone", "idle", "retired"])
    hold(excluded_servers=["build"])
    clock.go(END + MINUTE)
    assert awaited() == ["away", "gone", "idle"]
    sockets["idle"].turn()
    remove_server(sockets["gone"].server, actor=STAFF)
    [away] = closing.waiting_for(cup())
    assert away.reason.startswith("away is not connected")
    with pytest.raises(RefusedError, match="not waiting for lobby"):
        actions.stop_waiting("cup", "lobby", actor=STAFF)
    change(payment="confirmed")
    actions.stop_waiting("cup", "away", actor=STAFF)
    assert cup().state == "review"
    assert "stopped waiting for away" in closing.up_for_review(cup()).notes[0]


@pytest.mark.parametrize(
    ("settle", "winners"),
    [
        (lambda run: moderation.void_run(run, actor=STAFF), ["Alex"]),
        (lambda run: moderation.flag_run(run, False, actor=STAFF), ["Steve", "Alex"]),
        (lambda _: moderation.hide_player(STEVE, actor=STAFF), ["Alex"]),
        (lambda _: actions.disqualify_player("cup", STEVE, actor=STAFF), ["Alex"]),
        (lambda _: actions.confirm_result("cup", actor=STAFF), ["Steve", "Alex"]),
    ],
)
def test_a_flagged_run_holds_the_result_until_staff_deal_with_it(clock, settle, winners):
    hold()
    play(DUCK, 10)
    clock.go(START)
    cheat = play(STEVE, 10)
    play(ALEX)
    play(DUCK, 10, "secret")
    clock.go(END + DAY)
    assert (cup().state, [run.pk for run in closing.up_for_review(cup()).runs]) == (
        "review",
        [cheat],
    )
    settle(cheat)
    clock.go(END + DAY)
    assert (cup().state, table()) == ("final", winners)


def test_a_result_that_needs_confirming_waits_for_that_and_takes_it_once(clock, heard):
    hold(payment="confirmed")
    clock.go(START)
    with pytest.raises(RefusedError, match="has not closed yet"):
        actions.confirm_result("cup", actor=STAFF)
    clock.go(END + DAY)
    assert cup().state == "review"
    assert actions.confirm_result("cup", actor=STAFF).is_final
    with pytest.raises(RefusedError, match="frozen already"):
        actions.confirm_result("cup", actor=STAFF)
    assert heard == WHOLE_LIFE


def test_a_frozen_result_outlives_its_puzzles_and_its_runs(clock):
    hold()
    clock.go(START)
    run, _ = play(STEVE), play(ALEX)
    live = list(reading.all_rows(cup()))
    clock.go(END)
    listed("other")
    moderation.void_run(run, actor=STAFF)
    name({STEVE: "Stephen"})
    assert (list(reading.all_rows(cup())), table()) == (live, ["Steve", "Alex"])
    assert [entry.title for entry in cup().entries] == ["Vault", "Maze"]
    prefix = prefix_of(cup().pk)
    keys = [*RankKey.objects.values_list("key"), *Bucket.objects.values_list("start")]
    assert not Entrant.objects.exists()
    assert not any(bytes(key).startswith(prefix) for (key,) in keys)


def test_a_frozen_result_keeps_the_ranks_of_the_erased_and_hidden_but_not_their_names(clock):
    hold()
    clock.go(START)
    for player in (STEVE, ALEX, DUCK):
        play(player)
    clock.go(END)
    [exported] = moderation.export_player(STEVE, actor=STAFF)["competition_placings"]
    assert (exported["competition__slug"], exported["rank"]) == ("cup", 1)
    moderation.erase_player(STEVE, actor=STAFF)
    moderation.hide_player(ALEX, actor=STAFF)
    assert table("uuid") == [
        ("Erased player", None),
        ("Hidden player", None),
        (".Rock_Duck_84", DUCK),
    ]
    assert Placing.objects.values_list("player", "name").first() == (None, "")
    assert (reading.row_of(cup(), ALEX), reading.trophies(ALEX)) == (None, [])


@pytest.mark.usefixtures("small_buckets")
def test_a_freeze_that_is_cut_short_goes_on_from_where_it_was(clock, heard):
    players = [UUID(int=number) for number in range(1, 301)]
    hold(payment="confirmed")
    clock.go(START)
    record(*map(report, players))
    clock.go(END)
    with writing():
        life_cycle.begin_freezing(cup())
        life_cycle._place_next(cup(), 40)
    moderation.erase_player(players[99], actor=STAFF)
    clock.go(END + MINUTE)
    players[99] = None
    assert [row.uuid for row in reading.all_rows(cup())] == players
    assert heard == WHOLE_LIFE


def test_a_cancelled_one_has_no_result_and_no_further_round(clock, heard):
    hold(repeat="week")
    clock.go(START)
    play(STEVE)
    with pytest.raises(RefusedError, match="Cancel it first"):
        actions.delete_competition("cup", actor=STAFF)
    actions.cancel_competition("cup", actor=STAFF)
    play(ALEX)
    clock.go(END)
    assert [each[0] for each in heard] == ["opened", "cancelled"]
    assert (Competition.objects.count(), Entrant.objects.count()) == (1, 0)


def test_a_final_one_can_be_deleted_with_its_trophies(clock):
    hold()
    clock.go(START)
    play(STEVE)
    clock.go(END)
    actions.delete_competition("cup", actor=STAFF)
    assert (Competition.objects.count(), reading.trophies(STEVE)) == (0, [])


def test_each_round_has_its_own_address_and_the_terms_that_the_last_one_ended_with(clock):
    hold(repeat="week", excluded_players=[DUCK]), hold(slug="cup-2")
    clock.go(START)
    play(STEVE)
    change(prizes=[Prize(1, 1, "say hello")])
    clock.go(END)
    clock.go(START + 7 * DAY)
    play(DUCK), play(ALEX)
    second = cup("cup-2-2")
    assert (str(second), second.state, second.ends_at) == (
        "The Cup, round 2",
        "running",
        END + 7 * DAY,
    )
    assert (second.prizes, table(slug=second.slug)) == ([Prize(1, 1, "say hello")], ["Alex"])
    [past] = reading.past_winners(second)
    assert (past.competition.slug, [row.name for row in past.podium]) == ("cup", ["Steve"])
    change(second.slug, repeat="none")
    clock.go(END + 7 * DAY)
    assert reading.rounds_of(second).count() == 2


def test_a_player_who_is_disqualified_in_review_is_out_of_the_next_round_too(clock):
    hold(repeat="week", payment="confirmed")
    clock.go(END)
    actions.disqualify_player("cup", STEVE, actor=STAFF)
    clock.go(START + 7 * DAY)
    play(STEVE), play(ALEX)
    assert table(slug="cup-2") == ["Alex"]


def test_rounds_that_the_hub_missed_are_left_out_and_a_late_one_has_its_play(clock):
    hold(repeat="week")
    clock.at = START + 21 * DAY + HOUR
    play(STEVE)
    clock.go(START + 21 * DAY + 2 * HOUR)
    clock.go(START + 21 * DAY + 2 * HOUR)
    assert (cup("cup-2").starts_at, table(slug="cup-2")) == (START + 21 * DAY, ["Steve"])


def dates_of_rounds(clock, count):
    found = []
    for _ in range(count):
        latest = Competition.objects.first()
        found.append(
            " to ".join(
                f"{timezone.localtime(at):%d %b %H:%M}" for at in (latest.starts_at, latest.ends_at)
            )
        )
        clock.go(latest.ends_at)
    return found


def test_weekly_rounds_keep_their_time_of_day_when_the_clocks_change(clock, settings):
    settings.TIME_ZONE = "Europe/Berlin"
    start = datetime(2027, 3, 19, 19, tzinfo=UTC)
    hold(starts_at=start, ends_at=start + 7 * DAY, repeat="week")
    assert dates_of_rounds(clock, 3) == [
        "19 Mar 20:00 to 26 Mar 20:00",
        "26 Mar 20:00 to 02 Apr 20:00",
        "02 Apr 20:00 to 09 Apr 20:00",
    ]


def test_monthly_rounds_return_to_their_days_after_a_short_month(clock):
    start = datetime(2028, 1, 30, 12, tzinfo=UTC)
    hold(starts_at=start, ends_at=start + DAY, repeat="month")
    assert dates_of_rounds(clock, 3) == [
        "30 Jan 12:00 to 31 Jan 12:00",
        "29 Feb 12:00 to 01 Mar 12:00",
        "30 Mar 12:00 to 31 Mar 12:00",
    ]


def test_a_round_that_is_longer_than_the_month_it_begins_in_can_still_be_changed(clock):
    start = datetime(2027, 12, 31, 12, tzinfo=UTC)
    hold(starts_at=start, ends_at=start + 31 * DAY, repeat="month")
    dates_of_rounds(clock, 2)
    assert change("cup-3", title="The Bowl").title == "The Bowl"
    assert dates_of_rounds(clock, 2) == [
        "29 Feb 12:00 to 31 Mar 12:00",
        "31 Mar 12:00 to 30 Apr 12:00",
    ]


def test_another_interval_is_counted_from_the_round_in_which_it_is_chosen(clock):
    hold(repeat="week")
    dates_of_rounds(clock, 3)
    change("cup-4", repeat="month")
    assert dates_of_rounds(clock, 2) == [
        "22 Mar 18:00 to 24 Mar 18:00",
        "22 Apr 18:00 to 24 Apr 18:00",
    ]
