"""Playtests as their socket drives them, with no time passing unless a test says so."""

import pytest

from panel.playtest.playtest import NAMES
from puzzles.examples import building, temple
from puzzles.examples.loading import load_example
from puzzles.rules.space import Block
from puzzles.servers.actions import register_server
from puzzles.servers.blocks.drawn import paint_blocks
from stats.core.errors import RefusedError
from tests.support import boards, entries
from tests.support.board_view import report, stone
from tests.support.boards import cell
from tests.support.draft import ACTOR, draft
from tests.support.entries import LEVERS, at
from tests.support.playtests import Tester, playing
from tests.support.saved_world import save_world

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("walls", [True, False])
def test_every_type_starts_in_range_and_is_solved_by_its_solution(walls):
    load_example(actor=ACTOR, on=register_server("temple", actor=ACTOR))
    if walls:
        report("temple", building.terrain())
    puzzles = [entry["id"] for entry in temple.pages()[0].entries]
    assert len(puzzles) >= 9
    for key in puzzles:
        tester = Tester(key)
        assert set(tester.statuses) == {"playing"}, key
        tester.solve()
        assert set(tester.statuses) == {"solved"}, key


def test_a_solve_shows_its_chat_triggers_facts_items_and_blocks():
    tester = playing(
        entries.levers(fact="opened", onComplete="reward"),
        entries.fact(),
        entries.give(triggers=["open", "announce"]),
        entries.entry("open", "set_block", location=at(12, 64, -12), material="GOLD_BLOCK"),
        entries.entry("announce", "console_run_command", command="say %player_name% won"),
    )
    tester.click(LEVERS[1])
    assert "Wrong order" in tester["action_bar"]["text"]
    assert tester.each("players", "mistakes") == [1]
    tester.click(*LEVERS)
    assert tester.each("chat", "text")[-1] == "<green>Puzzle completed!"
    assert tester["facts"] == [{"key": "opened", "value": 3, "settable": True}]
    assert tester["inventory"] == [{"material": "EMERALD", "amount": 2, "held": False}]
    assert tester["built"] == [at(12, 64, -12) | {"material": "GOLD_BLOCK"}]
    assert {
        ("trigger", "reward"),
        ("command", "say Steve won"),
        ("set_block", "GOLD_BLOCK at 12 64 -12"),
    } <= set(tester.log)
    assert tester["drawn"] == tester["clicks"] == []


@pytest.mark.parametrize("kind", ["permanent_fact", "quest_status_fact"])
def test_criteria_are_tried_by_setting_facts_which_a_restart_keeps(kind):
    tester = playing(entries.levers(criteria=entries.when("key")), entries.entry("key", kind))
    assert tester.statuses == ["kept_out"]
    tester.solve()
    assert tester.log == [("warning", "The puzzle's criteria keep them out.")]
    tester.command("fact", fact="key", value=1)
    assert tester.statuses == Tester("door", tester).statuses == ["playing"]
    with pytest.raises(RefusedError, match="Only a stored fact"):
        tester.command("fact", fact="door", value=1)


def test_timers_count_down_and_fire():
    tester = playing(
        entries.levers(timeLimit=30, lifespan=45, onTimeout="later"),
        entries.delay("later", 60),
    )
    tester.playtest.pass_time(1500)
    assert tester.each("timers", "seconds") == [1, 29, 44]
    tester.command("skip", seconds=50)
    assert tester.statuses == ["expired"]
    assert tester["timers"] == [{"name": "later", "seconds": 39}]


def test_the_pace_of_a_solution_costs_it_no_time():
    tester = playing(entries.levers(timeLimit=1))
    tester.solve()
    assert tester.statuses == ["solved"]


def test_an_unsolvable_board_says_why_it_has_no_solution():
    tester = playing(boards.laser(receivers=[boards.receiver(5, 5, "BLUE")]))
    with pytest.raises(RefusedError, match=r"There is no solution to show\. .+"):
        tester.solve()


def test_a_shared_puzzle_is_solved_for_one_group_only():
    tester = playing(entries.levers(isShared=True, fact="opened"), *entries.PARTY)
    assert tester["has_teams"]
    tester.command("add_player")
    tester.command("team", team="blue")
    for seat, lever in zip((0, 1, 0), LEVERS, strict=True):
        tester.command("watch", player=seat)
        tester.click(lever)
    assert tester.statuses == ["solved", "solved", "playing"]
    assert Tester("door", tester).each("players", "team") == ["red", "red", "blue"]


def test_players_come_go_and_die_up_to_a_limit():
    tester = playing(entries.levers())
    for ending in ("die", "reconnect"):
        tester.click(*LEVERS)
        assert tester.statuses == ["solved"]
        tester.command(ending)
        assert tester.statuses == ["playing"]
    for _ in NAMES[1:]:
        tester.command("add_player")
    with pytest.raises(RefusedError, match="at most 8 players"):
        tester.command("add_player")
    for _ in NAMES:
        tester.command("remove_player")
    assert len(tester["players"]) == 1


def test_a_placed_block_leaves_the_hand_and_enters_the_world():
    tester = playing(boards.pattern())
    tester.command("place", cell(2, 2))
    assert tester.each("inventory", "amount") == [15, 16]
    assert tester.each("built", "material") == ["RED_WOOL"]
    tester.command("hold", slot=None)
    with pytest.raises(RefusedError, match="Steve holds nothing"):
        tester.command("place", cell(3, 2))


def test_a_dropped_item_is_picked_up_again_or_taken_as_an_offering():
    tester = playing(boards.pedestal())
    tester.command("drop", cell(9, 9))
    assert tester.each("dropped", "material") == ["DIAMOND"]
    tester.command("walk", cell(9, 9))
    tester.command("drop", boards.ALTAR)
    assert (tester.statuses, tester["dropped"]) == (["solved"], [])
    assert tester.each("inventory", "amount") == [15]


def test_known_walls_stop_players_and_beams_until_an_action_clears_them():
    report("survival", stone(cell(3, 1), (3, boards.Y + 1, 1)))
    clear = entries.entry("clear", "set_block", location=at(*cell(3, 1)), material="AIR")
    tester = playing(boards.laser(onTimeout="clear", timeLimit=5), clear)
    assert tester.each("beams", "end") == [at(*cell(2, 1))]
    with pytest.raises(RefusedError, match="A wall is in the way"):
        tester.command("walk", cell(3, 1))
    tester.command("skip", seconds=5)
    assert tester.each("beams", "end")[0] == at(*cell(5, 1))


def test_a_solution_ends_on_the_solved_board_until_someone_moves():
    tester = playing(boards.laser())
    tester.solve()
    assert tester.statuses == ["solved"]
    assert tester.each("beams", "end")[-1] == at(*cell(5, 5))
    assert tester.each("drawn", "material") == ["WHITE_STAINED_GLASS"]
    tester.command("skip", seconds=1)
    assert tester["beams"] == tester["drawn"] == []


def test_a_placed_block_is_marked_while_a_mistake_keeps_it_from_counting():
    tester = playing(boards.pattern())
    tester.command("place", cell(2, 2))
    assert tester["uncounted"] == []
    tester.command("place", cell(3, 2))
    assert tester["uncounted"] == [at(*cell(2, 2))]
    tester.command("skip", seconds=10)
    tester.command("place", cell(2, 2))
    assert tester["uncounted"] == []


def test_a_frame_is_set_up_with_a_wrong_item_and_emptied():
    target = {"position": at(*cell(1, 7)), "requiredItem": "ARROW"}
    tester = playing(boards.frames(frameTargets=[target]))
    tester.command("frame", cell(1, 7), material="DIRT")
    tester.click(cell(1, 7))
    assert "not the right item" in tester["action_bar"]["text"]
    assert tester.each("players", "mistakes") == [1]
    tester.command("frame", cell(1, 7), material="AIR")
    assert tester.each("frames", "item") == [None]
    with pytest.raises(RefusedError, match="No item frame hangs at 9 64 9"):
        tester.command("frame", cell(9, 9), material="DIRT")


def test_frames_are_assumed_beside_a_painted_wall_but_not_where_the_world_has_none():
    paint_blocks([Block("world", 9, 64, 9)], "STONE", actor=ACTOR)
    tester = playing(boards.frames())
    tester.solve()
    assert tester.statuses == ["solved"]
    save_world("survival", {})
    assert Tester("frames")["frames"] == []


def test_an_endless_loop_fills_no_memory():
    tester = playing(
        entries.levers(onStart="again"),
        entries.delay("again", 1, "again", "spam", "litter"),
        entries.say("spam"),
        entries.entry("litter", "drop_item", item=entries.item("DIRT")),
    )
    tester.command("skip", seconds=150)
    assert [len(tester[part]) for part in ("chat", "log", "dropped")] == [100, 100, 36]


def test_an_unfinished_puzzle_is_refused_and_hinders_no_other():
    draft(entries.lock(blocks=LEVERS, code=()))
    with pytest.raises(RefusedError, match="code: Add at least 1"):
        Tester("lock")
    assert playing(entries.levers()).statuses == ["playing"]
