"""No win is paid, and no record set, without the area being played."""

import pytest

from puzzles.rules.engine import outages
from tests.support import entries
from tests.support.areas import ANY_TIME, INSIDE, OUTSIDE, AreaGame, area, box, count, part
from tests.support.entries import FAR, at

GEM = (1, 64, 1)
#: The maze is entered in the south, and has its exit in the north.
EXIT, PAST_EXIT, MIDDLE = (1, 64, 0), (1, 64, -1), (10, 64, 10)


def vault(**fields):
    gem = part("gem", "BONUS", GEM)
    room = area(gem, victory=count("BONUS", 1), onComplete="reward", fact="opened", **fields)
    return AreaGame(room, entries.give(), entries.fact(), servers=2)


def maze_entries(**fields):
    usual = {"victory": {"mod": "VICTORY_AREA"}, "victoryZones": [box((0, 64, 0), (2, 66, 0))]}
    return area(onComplete="reward", **usual | fields), entries.give()


def maze(**fields):
    return AreaGame(*maze_entries(**fields), servers=2)


def walk(player, *places):
    for place in places:
        player.walk_to(place)


def solve(player):
    player.walk_to(INSIDE)
    player.click(GEM)
    player.walk_to(OUTSIDE)


def log_in_again(player, place, server=0):
    player.quit()
    player.game.join(player.name, place, server)


def paid(player):
    return len(player.take("give_item"))


def records(player):
    return sum(run.ending == "solved" and not run.tainted for run in player.game.runs(player))


@pytest.mark.parametrize("mode", ["SURVIVAL", "CREATIVE"])
def test_an_area_that_a_friend_holds_open_pays_once_until_it_resets(mode):
    game = vault()
    alex, steve = game.join("Alex", INSIDE, mode=mode), game.join("Steve", OUTSIDE)
    solve(steve)
    clean = records(steve)
    for between in (game.restart_hub, lambda: log_in_again(steve, INSIDE), lambda: None):
        between()
        walk(steve, INSIDE, OUTSIDE)
    assert (paid(steve), game.fact("opened", steve), records(steve)) == (1, 1, clean)
    assert "no reward" in steve.chat()[-1]
    alex.walk_to(OUTSIDE)
    solve(steve)
    assert (paid(steve), paid(alex)) == (1, mode == "SURVIVAL")


def test_switching_between_two_areas_that_are_held_open_pays_once_for_each():
    game = vault()
    for server, name in enumerate(("Alex", "Kai")):
        game.join(name, INSIDE, server).click(GEM)
    steve = game.join("Steve", OUTSIDE)
    for server in (0, 1, 0, 1):
        log_in_again(steve, INSIDE, server)
        steve.walk_to(OUTSIDE)
    assert paid(steve) == 2


@pytest.mark.parametrize("builder_first", [True, False])
def test_a_builders_help_taints_a_run(builder_first):
    game = vault()
    builder, steve = game.join("Alex", INSIDE, mode="CREATIVE"), game.join("Steve", OUTSIDE)
    acts = [lambda: builder.click(GEM), lambda: steve.walk_to(INSIDE)]
    for act in acts if builder_first else reversed(acts):
        act()
    steve.walk_to(OUTSIDE)
    assert (game.endings(steve), records(steve)) == (["solved"], 0)


@pytest.mark.parametrize(("once", "times"), [(True, 1), (False, 3)])
def test_a_chain_of_an_area_that_pays_once_pays_once(once, times):
    chain = entries.chain("room", onChainComplete="reward")
    game = AreaGame(area(victory=ANY_TIME, rewardOnce=once), chain, entries.give())
    steve = game.join("Steve", OUTSIDE)
    for _ in range(3):
        steve.run("puzzle chain tour")
        walk(steve, INSIDE, OUTSIDE)
        log_in_again(steve, OUTSIDE)
    assert paid(steve) == times


def test_an_unearned_win_moves_no_chain_on():
    chain = entries.chain("room", onChainComplete="reward")
    game = AreaGame(area(victory=ANY_TIME), chain, entries.give())
    game.join("Alex", INSIDE)
    steve = game.join("Steve", OUTSIDE)
    for _ in range(3):
        steve.run("puzzle chain tour")
        walk(steve, INSIDE, OUTSIDE)
        log_in_again(steve, OUTSIDE)
    assert paid(steve) == 1


def restore_a_backup(player):
    outages.unseat(player.game.memory_game.server_states[0])


def fly_to_the_exit(player):
    player.do("mode", mode="SPECTATOR")
    walk(player, OUTSIDE, INSIDE, EXIT)
    player.do("mode", mode="SURVIVAL")


APPEARANCES = {
    "login": lambda player: log_in_again(player, EXIT),
    "server switch": lambda player: log_in_again(player, EXIT, server=1),
    "respawn": lambda player: player.die_and_respawn(EXIT),
    "end portal": lambda player: player.do("respawn", position=at(*EXIT)),
    "teleport": lambda player: walk(player, FAR, (1, 64, 2), EXIT),
    "spectator": fly_to_the_exit,
}


@pytest.mark.parametrize("appear", APPEARANCES.values(), ids=APPEARANCES)
def test_appearing_at_the_exit_is_a_victory_with_no_record_and_no_further_reward(appear):
    game = maze()
    steve = game.join("Steve", OUTSIDE)
    walk(steve, INSIDE, MIDDLE, EXIT, PAST_EXIT)
    appear(steve)
    steve.walk_to(PAST_EXIT)
    assert (game.endings(steve), records(steve), paid(steve)) == (["solved"] * 2, 1, 1)


INTERRUPTIONS = {
    "login": lambda player: log_in_again(player, EXIT),
    "publish": lambda player: player.game.publish(*maze_entries(amount=2)),
    "restore": lambda player: [restore_a_backup(player), player.walk_to((2, 64, 0))],
    "restore and join": lambda player: [
        restore_a_backup(player),
        player.game.join(player.name, EXIT),
    ],
    "creative": lambda player: [player.do("mode", mode=m) for m in ("CREATIVE", "SURVIVAL")],
}


@pytest.mark.parametrize("interrupt", INTERRUPTIONS.values(), ids=INTERRUPTIONS)
def test_a_run_that_was_interrupted_is_paid_but_sets_no_record(interrupt):
    steve = maze().join("Steve", OUTSIDE)
    walk(steve, INSIDE, EXIT, PAST_EXIT, OUTSIDE, INSIDE, EXIT)
    interrupt(steve)
    steve.walk_to(PAST_EXIT)
    assert (paid(steve), records(steve)) == (2, 1)


@pytest.mark.parametrize("interrupt", [lambda _: None, *INTERRUPTIONS.values()])
def test_walking_in_by_the_exit_and_out_again_is_no_win(interrupt):
    game = maze(rewardOnce=True)
    steve = game.join("Steve", PAST_EXIT)
    walk(steve, EXIT, (1, 64, 1), EXIT)
    interrupt(steve)
    steve.walk_to(PAST_EXIT)
    assert set(game.endings(steve)) == {"abandoned"}
    walk(steve, OUTSIDE, INSIDE, EXIT, PAST_EXIT)
    assert (paid(steve), records(steve)) == (1, 1)


def test_a_maze_with_a_zone_at_each_end_is_won_by_going_through():
    ends = [box((0, 64, 0), (2, 66, 0)), box((0, 64, 20), (2, 66, 20))]
    steve = maze(victoryZones=ends).join("Steve", PAST_EXIT)
    walk(steve, EXIT, MIDDLE, (1, 64, 20), (1, 64, 21))
    assert (paid(steve), records(steve)) == (1, 1)


def test_each_run_through_a_busy_maze_is_paid():
    game = maze()
    game.join("Alex", MIDDLE)
    steve = game.join("Steve", OUTSIDE)
    walk(steve, *[OUTSIDE, INSIDE, EXIT, PAST_EXIT] * 2)
    assert paid(steve) == 2


def test_a_teleport_to_the_start_and_a_hub_restart_leave_a_run_clean():
    game = maze()
    steve = game.join("Steve", FAR)
    steve.walk_to(INSIDE)
    game.restart_hub()
    game.join("Steve", INSIDE)
    walk(steve, EXIT, PAST_EXIT)
    assert (paid(steve), records(steve)) == (1, 1)


@pytest.mark.parametrize("bed", [FAR, INSIDE])
def test_a_run_from_the_checkpoint_after_a_death_is_paid_but_sets_no_record(bed):
    steve = maze(checkpoint=at(*MIDDLE)).join("Steve", OUTSIDE)
    walk(steve, INSIDE, EXIT, PAST_EXIT, OUTSIDE, INSIDE, (15, 64, 5))
    steve.die_and_respawn(bed)
    walk(steve, MIDDLE, EXIT, PAST_EXIT)
    assert (paid(steve), records(steve)) == (2, 1)


@pytest.mark.parametrize(("start", "time_ms"), [(EXIT, 0), (OUTSIDE, 2000)])
def test_a_chain_that_is_started_at_the_exit_has_no_time(start, time_ms):
    game = AreaGame(*maze_entries(), entries.chain("room"))
    steve = game.join("Steve", OUTSIDE)
    walk(steve, INSIDE, MIDDLE, (3, 64, 3), start)
    steve.run("puzzle chain tour")
    game.wait(2)
    walk(steve, INSIDE, EXIT, PAST_EXIT)
    assert steve.score("tour")[2:4] == (1, time_ms)
