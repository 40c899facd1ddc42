from zoneinfo import ZoneInfo

import pytest

from puzzles.rules.engine import facts
from tests.support.entries import (
    BLUE,
    FAR,
    LEVERS,
    NEAR_DIGITS,
    NEAR_LEVERS,
    PARTY,
    RED,
    entry,
    fact,
    levers,
    lock,
    say,
    setter,
    when,
)
from tests.support.game import Game

HOUR = 3600


def read(player, key="opened"):
    server_state = player.game.memory_game.server_states[player.server]
    return facts.read(server_state, server_state.players[player.uuid], key)


def written(*entries, value=5, **join):
    game = Game(*entries, setter("set", "opened", value))
    steve = game.join("Steve", FAR, **join)
    steve.do("trigger", entry="set")
    return game, steve


@pytest.mark.parametrize(
    ("operator", "holds_for"),
    [("==", "5"), ("!=", "46"), ("<", "6"), ("<=", "56"), (">", "4"), (">=", "45")],
)
def test_criteria(operator, holds_for):
    tests = [say(n, criteria=when("opened", operator, int(n))) for n in "456"]
    _, steve = written(fact(), *tests)
    for n in "456":
        steve.do("trigger", entry=n)
    assert steve.chat() == list(holds_for)


def test_all_criteria_must_hold_and_a_missing_fact_reads_as_zero():
    missing = when("gone", "==", 0)
    _, steve = written(
        fact(), say("a", criteria=missing), say("b", criteria=missing + when("opened"))
    )
    steve.do("trigger", entry="a")
    steve.do("trigger", entry="b")
    assert steve.chat() == ["a"]


@pytest.mark.parametrize(
    ("modifiers", "result"),
    [
        (when("opened", "=", 2), 2),
        (when("opened", "+", -7), -2),
        (when("opened", "*", 3), 15),
        (when("opened", "*", 2**30), 2**31 - 1),
        ([{"fact": "opened", "value": 1}], 6),
        (when("opened", "=", 100) + when("opened", "+", 1), 6),
    ],
)
def test_modifiers(modifiers, result):
    _, steve = written(fact(), entry("change", "simple_action", modifiers=modifiers))
    steve.do("trigger", entry="change")
    assert read(steve) == result


@pytest.mark.parametrize("kind", ["permanent_fact", "session_fact"])
def test_a_fact_outlasts_a_death_and_a_disconnect(kind):
    game, steve = written(entry("opened", kind))
    steve.do("death")
    steve.quit()
    game.wait(1000 * HOUR)
    assert read(game.join("Steve", FAR)) == 5


def test_a_timed_fact_counts_from_its_last_write():
    game, steve = written(entry("opened", "timed_fact", duration=10_000))
    game.wait(6)
    steve.do("trigger", entry="set")
    game.wait(9.9)
    assert read(steve) == 5
    game.wait(0.1)
    assert read(steve) == 0


def test_a_countdown_falls_each_second_and_stops_at_zero():
    game, steve = written(entry("opened", "countdown_fact"))
    game.wait(2.5)
    assert read(steve) == 3
    game.wait(60)
    assert read(steve) == 0


@pytest.mark.parametrize("cron", ["0 0 17 * * ?", "0 17 * * *"])
def test_a_cron_fact_resets_in_the_sites_time_zone(cron):
    # The game begins at 16:13:20 in Paris.
    game, steve = written(entry("opened", "cron_fact", cron=cron))
    game.memory_game.server_states[0].zone = ZoneInfo("Europe/Paris")
    game.wait(46 * 60 + 39)
    assert read(steve) == 5
    game.wait(1)
    assert read(steve) == 0


@pytest.mark.parametrize(
    ("kind", "shared_with"),
    [(None, ""), ("player_group", ""), ("world_group", "a"), ("global_group", "ab")],
)
def test_built_in_groups(kind, shared_with):
    game, steve = written(fact(group="group"), *([entry("group", kind)] if kind else []))
    others = game.join("a", FAR), game.join("b", (*FAR, "nether"))
    assert read(steve) == 5
    assert "".join(other.name for other in others if read(other)) == shared_with


def test_a_reported_group_shares_its_fact_and_one_in_no_group_writes_nothing():
    game, _ = written(*PARTY, groups=RED)
    loner = game.join("Loner", FAR)
    loner.do("trigger", entry="set")
    others = game.join("Alex", FAR, groups=RED), game.join("Kai", FAR, groups=BLUE), loner
    assert [read(other) for other in others] == [5, 0, 0]
    assert list(game.store.facts) == [("opened", "red")]


def test_a_placeholder_group_is_named_as_in_typewriter_unless_that_is_too_long():
    team = entry("team", "placeholder_group", placeholder="%team_name%")
    game, steve = written(fact(group="team"), team)
    for name in ("Red", "", "é" * 1000):
        steve.do("values", placeholders={"team_name": name})
        steve.do("trigger", entry="set")
    short, long = (group for _, group in game.store.facts)
    assert (short, len(long)) == ("UmVk", 64)


def status_facts(**fields):
    kinds = ("solved", "active")
    return [entry(kind, f"puzzle_{kind}_fact", puzzleId="door", **fields) for kind in kinds]


def test_the_solved_and_active_facts_follow_the_session_and_cannot_be_written():
    steve = Game(levers(), *status_facts(), setter("set", "solved")).join("Steve", FAR)
    seen = []
    for step in (
        lambda: steve.do("trigger", entry="set"),
        lambda: steve.walk_to(NEAR_LEVERS),
        lambda: steve.click(*LEVERS),
        lambda: steve.do("death"),
    ):
        step()
        seen.append((read(steve, "solved"), read(steve, "active")))
    assert seen == [(0, 0), (0, 1), (1, 0), (0, 0)]


def test_with_a_group_they_sum_over_its_members_as_those_come_and_go():
    entries = levers(), lock(criteria=when("solved", ">=", 2)), *status_facts(group="party")
    game = Game(*entries, *PARTY)
    kai = game.join("Kai", NEAR_DIGITS, groups=RED)
    for name in ("Steve", "Alex"):
        game.join(name, NEAR_LEVERS, groups=RED).click(*LEVERS)
    assert (read(kai, "solved"), kai.playing) == (2, {"lock"})
    game.join("Alex", NEAR_LEVERS, groups=BLUE)
    assert not kai.playing
    alex = game.join("Alex", NEAR_LEVERS, groups=RED)
    assert kai.playing
    alex.quit()
    assert not kai.playing
