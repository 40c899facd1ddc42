"""Runs: how they are measured, judged and rewarded."""

import pytest

from puzzles.rules.engine import dispatch
from tests.support import entries
from tests.support.areas import (
    ANY_TIME,
    DOOR,
    INSIDE,
    OUTSIDE,
    AreaGame,
    area,
    count,
    door,
    follows,
    part,
    plate,
)
from tests.support.entries import at

GEM = part("gem", "BONUS", (1, 64, 1))


def pass_through(player, *clicks):
    player.walk_to(INSIDE)
    player.click(*clicks)
    player.walk_to(OUTSIDE)


def test_the_last_player_out_is_judged_before_the_reset_and_told_their_figures():
    game = AreaGame(area(GEM, victory=count("BONUS", 1)))
    steve = game.join("Steve", OUTSIDE)
    pass_through(steve)
    steve.walk_to((10, 64, 15))
    game.wait(2.5)
    pass_through(steve, (1, 64, 1), (1, 64, 1))
    assert game.endings(steve) == ["abandoned", "solved"]
    assert steve.chat() == [
        "<gold><bold>First victory!</bold> <white>Room",
        "<gray>Time: <white>2.5s",
        "<gray>Actions: <white>1",
        "<gray>Steps: <white>3",
        "<gray>Bonuses: <white>1/1",
    ]


@pytest.mark.parametrize(("seconds", "ending"), [(1, "abandoned"), (2, "solved")])
def test_a_victory_can_follow_a_component_for_a_duration(seconds, ending):
    game = AreaGame(area(plate(), victory=follows("plate", minDuration=2)))
    steve = game.join("Steve", (5, 64, 15))
    game.wait(seconds)
    steve.walk_to(OUTSIDE)
    assert game.endings(steve) == [ending]


@pytest.mark.parametrize("event", ["death", "quit"])
def test_a_death_or_a_disconnect_is_no_win_confirms_no_bonus_and_resets_the_area(event):
    game = AreaGame(area(GEM, door(follows("gem")), victory=ANY_TIME))
    steve = game.join("Steve", INSIDE)
    steve.click((1, 64, 1))
    steve.do(event)
    assert (game.endings(steve), game.is_open) == (["abandoned"], False)
    assert not game.store.area_data(steve.uuid)


def test_overlapping_runs_are_tainted_but_win_and_confirm_bonuses():
    game = AreaGame(area(GEM, door(count("SERVER_BONUS", 1)), victory=ANY_TIME))
    steve, alex = game.join("Steve", OUTSIDE), game.join("Alex", OUTSIDE)
    for player in (steve, alex):
        player.walk_to(INSIDE)
    assert ["tainted" in text for text in steve.chat() + alex.chat()] == [True, True]
    pass_through(alex, (1, 64, 1))
    steve.walk_to(OUTSIDE)
    alex.walk_to(INSIDE)
    runs = game.runs(steve) + game.runs(alex)
    assert [(run.ending, run.tainted) for run in runs] == [("solved", True)] * 2 + [("open", False)]
    assert game.is_open


def test_a_builder_is_present_with_no_run_and_a_spectator_is_not_present():
    game = AreaGame(area(door(count("PLAYERS", 2, 2)), victory=ANY_TIME))
    steve = game.join("Steve", OUTSIDE)
    steve.walk_to(INSIDE)
    ghost = game.join("Kai", INSIDE, mode="SPECTATOR")
    assert not game.is_open
    builder = game.join("Alex", INSIDE, mode="CREATIVE")
    assert (game.is_open, game.runs(builder), game.runs(ghost)) == (True, [], [])
    assert not game.runs(steve)[0].tainted


def test_flying_to_the_exit_sets_no_record():
    game = AreaGame(area(victory=ANY_TIME))
    steve = game.join("Steve", OUTSIDE)
    steve.walk_to(INSIDE)
    for mode in ("CREATIVE", "SURVIVAL"):
        steve.do("mode", mode=mode)
    steve.walk_to(OUTSIDE)
    runs = [(run.ending, run.tainted) for run in game.runs(steve)]
    assert runs == [("abandoned", False), ("solved", True)]


@pytest.mark.parametrize(("once", "times"), [(False, 2), (True, 1)])
def test_a_win_raises_a_fact_and_fires_a_trigger(once, times):
    room = area(victory=ANY_TIME, fact="opened", amount=3, onComplete="cheer", rewardOnce=once)
    game = AreaGame(room, entries.fact(), entries.say("cheer"))
    steve = game.join("Steve", OUTSIDE)
    pass_through(steve)
    pass_through(steve)
    assert (game.fact("opened", steve), steve.chat().count("cheer")) == (3 * times, times)


def test_an_area_is_a_step_of_a_chain():
    chain = entries.chain("room", "door", onChainComplete="cheer")
    game = AreaGame(area(victory=ANY_TIME), entries.levers(), chain, entries.say("cheer"))
    steve = game.join("Steve", OUTSIDE)
    steve.run("puzzle chain tour")
    pass_through(steve)
    steve.walk_to(entries.NEAR_LEVERS)
    steve.click(*entries.LEVERS)
    assert "cheer" in steve.chat()
    assert "Steve" in steve.run("puzzle leaderboard room")[-1]


@pytest.mark.parametrize(("victory", "back_at"), [(None, (2, 64, 2)), (ANY_TIME, OUTSIDE)])
def test_a_death_leads_back_to_the_entry_checkpoint_or_the_place_of_a_win(victory, back_at):
    spawn = area(key="spawn", east=40, checkpoint=at(45, 64, 5))
    game = AreaGame(area(victory=victory, checkpoint=at(2, 64, 2)), spawn)
    steve = game.join("Steve", OUTSIDE)
    pass_through(steve)
    for _ in range(2):
        steve.die_and_respawn((41, 64, 1))
        [teleport] = steve.take("teleport")
        assert at(*back_at).items() <= teleport["position"].items()


def test_a_game_server_that_restarts_in_mid_run_gets_its_blocks_put_back():
    game = AreaGame(area(plate(), door(follows("plate")), victory=ANY_TIME))
    steve = game.join("Steve", (5, 64, 15))
    dispatch.vacate(game.memory_game.server_states[0])
    game.wait(0)
    assert (game.endings(steve), game.block(DOOR)) == (["abandoned"], "OBSIDIAN")


def test_a_move_looks_only_at_the_areas_of_its_chunk():
    game = AreaGame(*(area(key=f"room{n}", east=32 * n) for n in range(500)))
    near = game.memory_game.server_states[0].rulebook.areas.in_chunk(("world", 200, 0))
    assert [layout.id for layout in near] == ["room100"]
