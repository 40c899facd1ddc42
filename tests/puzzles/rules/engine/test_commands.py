import re
from pathlib import Path

import pytest

from puzzles.rules.engine.commands import USAGE
from puzzles.rules.texts import snippets
from puzzles.rules.texts.minimessage import to_components, to_plain
from tests.support.entries import (
    DIGITS,
    FAR,
    LEVERS,
    NEAR_LEVERS,
    PARTY,
    RED,
    entry,
    fact,
    levers,
    lock,
    say,
    when,
)
from tests.support.game import Game

ADMIN = "puzzle.admin"


def plain(replies):
    return [to_plain(reply) for reply in replies]


@pytest.fixture
def steve():
    return Game(lock(), levers(fact="opened"), fact()).join("Steve", NEAR_LEVERS)


@pytest.mark.parametrize("prefix", ["", "/typewriter ", "tw "])
def test_list_sorts_by_id(steve, prefix):
    assert steve.run(f"{prefix}puzzle list") == [
        "<gold>=== Available Puzzles ===",
        "<green>door <gray>- Lever Order",
        "<green>lock <gray>- Combination Lock",
    ]


def test_with_nothing_published():
    steve = Game().join("Steve", FAR)
    assert steve.run("puzzle") == ["<red>No puzzle menu configured."]
    assert steve.run("puzzle list") == ["<red>No puzzles configured."]


def test_the_first_menu_lists_its_known_puzzles_as_links_then_goes_on():
    menu = entry("menu", "puzzle_menu", puzzleEntryIds=["gone", "door"], triggers=["next"])
    game = Game(levers(), lock(), menu, entry("second", "puzzle_menu"), say("next"))
    replies = game.join("Steve", FAR).run("puzzle")
    assert plain(replies) == [
        "Puzzles -",
        "door - click to start",
        "Use /typewriter puzzle stop to stop all active puzzles.",
        "next",
    ]
    [link] = to_components(replies[1])["extra"]
    assert link["clickEvent"] == {"action": "run_command", "value": "/typewriter puzzle start door"}


@pytest.mark.parametrize(
    "fields",
    [{"criteria": when("opened")}, {"titleText": "", "puzzleLineText": " ", "footerText": ""}],
)
def test_a_menu_sends_nothing_if_blank_or_if_its_criteria_fail(fields):
    menu = entry("menu", "puzzle_menu", puzzleEntryIds=["door"], **fields)
    assert Game(levers(), menu).join("Steve", FAR).run("puzzle") == []


@pytest.mark.parametrize("verb", ["start", "join", "stop", "leaderboard", "admin reset Steve"])
def test_what_a_player_types_stays_text_and_a_name_is_no_id(verb):
    steve = Game(levers() | {"name": "<b>%player_name%"}).join("Steve", FAR)
    assert steve.run(f"puzzle {verb} <b>%player_name%", ADMIN) == [
        "<red>Puzzle not found: <white>\\<b>%player_name%"
    ]


def test_start_and_join_refuse_a_solved_puzzle(steve):
    assert plain(steve.run("puzzle start door")) == ["Starting puzzle: Lever Order"]
    assert plain(steve.run("puzzle join door")) == ["Joined puzzle: Lever Order"]
    steve.click(*LEVERS)
    assert plain(steve.run("puzzle start door") + steve.run("puzzle join door")) == [
        "Puzzle already completed. Use /typewriter puzzle admin reset Steve door to replay it.",
        "Puzzle already completed for you: door",
    ]


def test_status_tells_all_four_states(steve):
    steve.click(LEVERS[0])
    assert steve.run("puzzle status") == [
        "<gold>=== Puzzle Status ===",
        "<gray>door: <green>ACTIVE <dark_gray>progress=1",
        "<gray>lock: <gray>INACTIVE <dark_gray>progress=0",
    ]
    steve.walk_to(DIGITS[0])
    steve.click(DIGITS[2], DIGITS[0], DIGITS[3])
    assert plain(steve.run("puzzle status"))[1:] == [
        "door: STOPPED progress=0",
        "lock: COMPLETED progress=3",
    ]


def test_stop_resets_a_puzzle_and_keeps_it_shut_until_start(steve):
    steve.click(LEVERS[0])
    assert plain(steve.run("puzzle stop lock")) == ["Puzzle is not active: lock"]
    assert plain(steve.run("puzzle stop door")) == ["Stopped puzzle: door"]
    steve.walk_to(FAR)
    steve.walk_to(NEAR_LEVERS)
    assert (steve.drawn, plain(steve.run("puzzle stop"))) == ({}, ["No active puzzle."])
    steve.run("puzzle start door")
    assert "door: ACTIVE progress=0" in plain(steve.run("puzzle status"))
    steve.walk_to((12, 65, -25))
    assert plain(steve.run("puzzle stop")) == ["Stopped 2 puzzle(s)."]


def test_close(steve):
    assert steve.run("puzzle close") == []
    assert len(steve.take("close_inventory")) == 1


def test_the_leaderboard_shows_own_figures_and_the_top_ten(steve):
    game = steve.game
    assert plain(steve.run("puzzle leaderboard door")) == [
        "=== Puzzle Stats: door ===",
        "Attempts: 0",
        "Solves: 0",
    ]
    for index in range(10):
        game.join(f"<b>{index}", NEAR_LEVERS).click(*LEVERS)
    game.wait(12.5)
    steve.click(*LEVERS)
    replies = plain(steve.run("puzzle leaderboard door"))
    assert replies[1:7] == [
        "Attempts: 3", "Solves: 1", "Best time: 12.5s", "--- Leaderboard ---",
        "#1 Steve - 1 solves 12.5s", "#2 <b>0 - 1 solves",
    ]  # fmt: skip
    assert replies[-1] == "#10 <b>8 - 1 solves"


@pytest.mark.parametrize("line", ["puzzle admin reset Steve door", "puzzle admin reload"])
def test_admin_commands_need_their_permission_and_touch_no_fact_or_statistic(steve, line):
    steve.click(*LEVERS)
    assert steve.run(line, "puzzle.other") == ["<red>You do not have permission to do that."]
    assert not steve.playing
    [reply] = plain(steve.run(line, ADMIN))
    assert reply in ("Reset puzzle door for Steve", "Puzzle runtime states cleared.")
    assert steve.playing == {"door"}
    assert (steve.game.fact("opened", steve), steve.score("door").solves) == (3, 1)


def test_reset_finds_a_player_who_is_away_in_any_case():
    game = Game(levers(solveOnce=True))
    steve, alex = game.join("Steve", FAR), game.join("Alex Two", NEAR_LEVERS)
    alex.click(*LEVERS)
    alex.quit()
    assert plain(steve.run("puzzle admin reset Kai door", ADMIN)) == ["Player not found: Kai"]
    replies = steve.run("puzzle admin reset alex two door", ADMIN)
    assert plain(replies) == ["Reset puzzle door for Alex Two"]
    assert game.join("Alex Two", NEAR_LEVERS).playing


@pytest.mark.parametrize("name", ["Alex Two", 'A "B" \\'])
def test_the_hub_reads_a_name_as_its_own_command_actions_quote_it(name):
    again = entry("again", "player_run_command", command="tw puzzle admin reset %player_name% door")
    alex = Game(levers(onComplete="again"), again).join(name, NEAR_LEVERS)
    alex.click(*LEVERS)
    alex.run(alex.take("command")[0]["line"], ADMIN)
    assert alex.playing == {"door"}


def test_a_groups_reset_counts_its_members():
    game = Game(levers(isShared=True, fact="opened"), *PARTY)
    steve, _ = (game.join(name, FAR, groups=RED) for name in ("Steve", "Alex"))
    assert plain(steve.run("puzzle admin reset Alex door", ADMIN)) == [
        "Reset puzzle door for Alex and its group (2 online)"
    ]


@pytest.mark.parametrize("line", ["", "puzzle start", "puzzle dance", "puzzle admin reset Steve"])
def test_an_unknown_command(steve, line):
    assert plain(steve.run(line, ADMIN)) == [f"Unknown puzzle command: {line}"]


@pytest.mark.parametrize("usage", USAGE)
def test_each_documented_command_exists_and_only_admin_ones_need_a_permission(steve, usage):
    assert "Unknown" not in str(steve.run(usage, ADMIN))
    assert ("permission" in str(steve.run(usage))) == (" admin " in usage)


def test_a_snippet_can_be_reworded_or_blanked_and_one_that_is_no_text_keeps_its_default():
    texts = {
        "content.puzzle.command.list.header": "",
        "content.puzzle.command.list.line": "%player_name% %rank_name%: {puzzle} {nope}",
        "content.puzzle.command.no_menu": 7,
    }
    steve = Game(levers(), snippets=texts).join("Steve", FAR)
    steve.do("values", placeholders={"rank_name": "<b>VIP"})
    assert steve.run("puzzle list") == ["Steve \\<b>VIP: door {nope}"]
    assert steve.run("puzzle") == ["<red>No puzzle menu configured."]


def test_every_key_that_the_rules_name_is_a_snippet():
    source = "".join(path.read_text() for path in Path(snippets.__file__).parents[1].rglob("*.py"))
    assert set(re.findall(r'"((?:area|command|play|words)\.[a-z_.]+)"', source)) == set(
        snippets.DEFAULTS
    )
