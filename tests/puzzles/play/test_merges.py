"""Two UUIDs that staff have merged are one player in play."""

from uuid import UUID

import pytest
from django.db import connection

from puzzles.play import merges, personal_data
from puzzles.play.actions.facts import set_fact
from puzzles.play.actions.resets import reset_puzzle
from puzzles.play.models import Fact
from puzzles.rules.words.word_store import Search
from puzzles.words.actions import matching
from puzzles.words.models import Discovery, Structure
from stats.actions.moderation import merge_players, unmerge_players
from stats.core.sql import insert, run
from stats.ingest.families import MERGED
from stats.models import Player
from tests.puzzles.play.turns import Socket
from tests.support import entries
from tests.support.areas import ANY_TIME, INSIDE, OUTSIDE, area, count, door, part
from tests.support.draft import ACTOR, publish
from tests.support.entries import DIGITS, FAR, LEVERS, NEAR_DIGITS, NEAR_LEVERS, entry, give, levers
from tests.support.events import click, clicks, command, event, join, move, of_type, uuid_of

pytestmark = pytest.mark.django_db

OLD, NEW = UUID(uuid_of("Old")), UUID(uuid_of("New"))
CODE = DIGITS[2], DIGITS[0], DIGITS[3]
ONCE = levers(solveOnce=True, onComplete="reward")


def servers(*published):
    """Both UUIDs have been seen, and have left."""
    publish(*published, give())
    one, two = Socket("one"), Socket("two")
    one.send(*(each for name in ("Old", "New") for each in (join(name, FAR), event("quit", name))))
    return one, two


def merge():
    merge_players(OLD, NEW, actor=ACTOR)


def solve(name):
    return join(name, NEAR_LEVERS), *clicks(name, LEVERS)


def walk_through(name, *blocks):
    return join(name, OUTSIDE), move(name, INSIDE), *clicks(name, blocks), move(name, OUTSIDE)


def test_every_table_that_names_a_player_is_merged_or_known_to_stay_apart():
    assert sorted([*merges.SHARED, *merges.APART]) == sorted(personal_data.COLUMNS)


@pytest.mark.parametrize("online", [True, False])
@pytest.mark.parametrize(("first", "second"), [("Old", "New"), ("New", "Old")])
def test_a_lasting_solve_is_paid_to_one_uuid_and_reset_for_both(first, second, online):
    one, two = servers(ONCE)
    two.send(join(second, NEAR_LEVERS))
    assert one.pays(*solve(first)) == 1
    if not online:
        one.send(event("quit", first))
        two.send(event("quit", second))
    merge()
    assert bool(of_type(two.send(), "show_block")) == online
    assert two.pays(*solve(second)) == one.pays(*solve(first)) == 0
    reset_puzzle("door", UUID(uuid_of(second)), actor=ACTOR)
    assert (one.pays(*clicks(first, LEVERS)), two.pays(*clicks(second, LEVERS))) == (1, 0)


def test_both_uuids_on_one_server_are_paid_once_in_one_batch():
    one, _ = servers(ONCE)
    merge()
    one.send(join("Old", NEAR_LEVERS), join("New", NEAR_LEVERS))
    assert one.pays(*clicks("Old", LEVERS), *clicks("New", LEVERS)) == 1


def test_a_puzzle_that_each_player_shares_with_themselves_has_one_board_and_one_solve():
    shared = levers(isShared=True, fact="opened", onComplete="reward")
    one, two = servers(shared, entry("alone", "player_group"), entries.fact(group="alone"))
    one.send(join("Old", NEAR_LEVERS), *clicks("Old", LEVERS[:2]))
    merge()
    assert two.pays(join("New", NEAR_LEVERS), click("New", LEVERS[2])) + one.pays() == 1
    reset_puzzle("door", OLD, str(OLD), actor=ACTOR)
    assert two.pays(join("New", NEAR_LEVERS)) == 0
    assert one.pays(*clicks("Old", LEVERS)) + two.pays() == 1


def facts_of(player):
    return dict(Fact.objects.filter(group=str(player)).values_list("entry", "value"))


def test_each_fact_takes_the_greater_reading_and_an_unmerge_puts_back_what_has_not_changed():
    names = "stage", "coins", "debt", "flag"
    daily = entry("daily", "timed_fact", duration=3_600_000)
    earn = entry("earn", "simple_action", modifiers=entries.when("coins", "+", 1))
    gated = levers(criteria=entries.when("flag"))
    one, two = servers(*map(entries.fact, names), daily, earn, gated)
    old = {"stage": 2, "coins": 7, "debt": -3, "flag": 1, "daily": 9}
    new = {"stage": 5, "coins": 1, "debt": 0, "daily": 1}
    for player, values in ((OLD, old), (NEW, new)):
        for key, value in values.items():
            set_fact(key, str(player), value, actor=ACTOR)
    Fact.objects.filter(entry="daily", value=9).update(updated_at="2020-01-01T00:00Z")
    assert not two.send(join("New", NEAR_LEVERS))
    merge()
    assert of_type(two.send(), "show_block")
    one.send(join("Old", FAR), event("trigger", "Old", entry="earn"))
    two.send(event("trigger", "New", entry="earn"))
    both = {"stage": 5, "coins": 9, "debt": -3, "flag": 1, "daily": 1}
    assert facts_of(OLD) == facts_of(NEW) == both
    unmerge_players(OLD, actor=ACTOR)
    assert (facts_of(OLD), facts_of(NEW)) == (old | {"coins": 9}, new | {"coins": 9})
    assert of_type(two.send(), "show_block")[0]["restore"]


def test_an_unmerge_leaves_each_uuid_what_was_solved_under_it():
    one, two = servers(ONCE)
    merge()
    one.send(*solve("Old"))
    two.send(join("New", NEAR_LEVERS))
    unmerge_players(OLD, actor=ACTOR)
    assert (one.pays(*solve("Old")), two.pays(*clicks("New", LEVERS))) == (0, 1)


@pytest.mark.parametrize("once", [True, False])
def test_a_chain_goes_on_from_the_further_place_and_pays_once(once):
    chain = entries.chain("door", "lock", onChainComplete="reward")
    one, two = servers(levers(solveOnce=once), entries.lock(solveOnce=True), chain)
    two.send(join("New", NEAR_DIGITS), command("New", "puzzle chain tour"))
    one.send(join("Old", FAR), command("Old", "puzzle chain tour"), *solve("Old"))
    merge()
    assert two.pays(*clicks("New", CODE)) == 1
    again = join("Old", NEAR_DIGITS), command("Old", "puzzle chain tour"), *clicks("Old", CODE)
    assert one.pays(*again) == 0


@pytest.mark.parametrize(("old_was_led", "owed"), [(False, 1), (True, 0)])
def test_a_chain_that_waits_for_what_the_other_uuid_solved_moves_on(old_was_led, owed):
    one, two = servers(levers(solveOnce=True), entries.chain("door", onChainComplete="reward"))
    two.send(join("New", FAR), command("New", "puzzle chain tour"))
    start = [command("Old", "puzzle chain tour")] * old_was_led
    assert one.pays(join("Old", FAR), *start, *solve("Old")) == 1 - owed
    merge()
    assert two.pays() + one.pays() + two.pays(command("New", "puzzle chain tour")) == owed


def test_wins_bonuses_and_keys_count_for_both_and_a_key_is_used_up_for_both():
    gem, other, chest, lock = (1, 64, 1), (2, 64, 1), (3, 64, 1), (41, 64, 1)
    parts = [part("gem", "BONUS", gem), part("other", "BONUS", other)]
    parts += door(count("SERVER_BONUS", 2)), part("chest", "KEY_CHEST", chest, lockArea="vault")
    room = area(*parts, victory=ANY_TIME, rewardOnce=True, onComplete="reward")
    one, two = servers(
        room, area(part("lock", "LOCK", lock, usesUpKeys=True), key="vault", east=40)
    )
    assert one.pays(*walk_through("Old", gem, chest)) == 1
    merge()
    assert two.pays(*walk_through("New", other)) == 0
    assert of_type(one.send(move("Old", INSIDE)), "set_block")[-1]["material"] == "AIR"
    for server, name, says in ((two, "New", "opens"), (one, "Old", "0/1")):
        effects = server.send(move(name, (45, 64, 5)), click(name, lock))
        assert says in of_type(effects, "message")[-1]["text"]


@pytest.mark.parametrize("due_before", [True, False])
@pytest.mark.parametrize("online", [True, False])
def test_waiting_rewards_and_delays_go_to_whichever_uuid_is_there(due_before, online):
    line = "give %player_name% Old_stone 1 %player_uuid%"
    pay = entry("pay", "console_run_command", command=line)
    one, two = servers(entries.delay("wait", 5, "reward", "pay"), pay)
    one.send(join("Old", FAR), event("trigger", "Old", entry="wait"), event("quit", "Old"))
    one.send(at=6000 * due_before)
    two.send(*[join("New", FAR)] * online)
    merge()
    one.send(at=6000)
    item, ran = two.send(*[join("New", FAR)] * (not online))
    assert (item["player"], ran["player"]) == (str(NEW), str(NEW))
    assert ran["line"] == f"give New Old_stone 1 {NEW}"
    assert one.pays(join("Old", FAR), at=6000) == 0


def test_structures_are_listed_under_either_uuid_of_their_finder():
    servers()
    found = Structure.objects.create(
        world="nether", kind="fortress", chunk_x=0, chunk_z=0, code=123
    )
    Discovery.objects.create(structure=found, player=OLD)
    merge()
    assert list(matching(Structure.objects.all(), Search(discoverer=str(NEW)))) == [found]


def test_finding_the_merged_players_reads_no_others():
    insert(Player, ("uuid",), [(UUID(int=number).hex,) for number in range(1, 2000)])
    if connection.vendor == "sqlite":
        assert "SEARCH" in str(run(f"EXPLAIN QUERY PLAN {MERGED}"))
        return
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE stats_player")
        cursor.execute(f"EXPLAIN {MERGED}")
        assert "Index" in str(cursor.fetchall())
