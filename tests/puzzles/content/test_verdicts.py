"""A puzzle is called solvable only if it can be solved in play."""

import pytest

from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation.findings import validate
from puzzles.rules.solvers.answers import NoSolution
from puzzles.rules.space import Block
from puzzles.rules.typewriter.values import with_value
from puzzles.servers.actions import register_server
from tests.puzzles.content.test_validation import report
from tests.support import areas, boards
from tests.support.draft import ACTOR, draft
from tests.support.entries import (
    LEVERS,
    at,
    chain,
    delay,
    entry,
    fact,
    gate,
    item,
    levers,
    lock,
    say,
    setter,
    variable,
    when,
)
from tests.support.game import Game
from tests.support.paper_rows import linked, take_in_names
from tests.support.solutions import answer_to

pytestmark = pytest.mark.django_db
BESIDE_THE_POINT = {"no_artifact", "farmable", "variable", "page_type", "switched_off"}


def problems(key="door"):
    found = (each for each in validate(Snapshot.of_draft()) if each.entry and each.entry.key == key)
    return [each.problem for each in found if each.problem.code not in BESIDE_THE_POINT]


def verdict(*entries, key="door"):
    draft(*entries)
    [problem] = problems(key)
    return f"{problem.severity}: {problem.message}"


def needing(key="opened", operator=">=", value=1, **fields):
    return levers(criteria=when(key, operator, value), **fields)


CLOSED = {
    "error: It can never open. It needs the fact opened to be at least 1, which only playing": [
        [needing(fact="opened")],
        [needing(onComplete="wait"), delay("wait", 5, "set"), setter("set", "opened")],
        [needing(onStart="set"), setter("set", "opened")],
        [needing(), chain("door", onChainComplete="set"), setter("set", "opened")],
        [
            needing(onComplete="run"),
            entry("run", "console_run_command", command="tw facts set opened 1 %player_name%"),
        ],
        [needing(onComplete="talk"), entry("talk", "spoken", modifiers=when("opened", "="))],
    ],
    "error: It can never open. It needs the fact done to be 1, which only playing": [
        [needing("done", "=="), entry("done", kind, puzzleId="door")]
        for kind in ("puzzle_solved_fact", "puzzle_active_fact")
    ],
    "error: It can never open. It needs the fact opened to be at least 1, so it waits for lock, "
    "which waits for this puzzle.": [
        [needing(fact="b"), lock(fact="opened", criteria=when("b", ">", 0)), fact("b")]
    ],
    "error: It can never open. It needs the fact opened to be 1, and nothing that a player can "
    "do gives it such a value. It rises by 3.": [[needing(operator="=="), lock(fact="opened")]],
    "error: It can never open. Its criteria on opened cannot all hold": [
        [levers(criteria=when("opened") + when("opened", "<"))]
    ],
    "warning: It may never open. It needs the fact opened to be at least 1, and no entry": [
        [needing()]
    ],
    "warning: It may never open. It needs the fact opened to be at least 6, and the other": [
        [needing(value=6, fact="opened", solveOnce=True), lock(fact="opened", solveOnce=True)]
    ],
    "warning: It is offered to nobody": [
        [levers(fact="opened"), gate("door", criteria=when("opened", ">", 0))],
        [levers(fact="opened"), gate("door", criteria=when("opened", "==", 0), inverted=True)],
    ],
    "warning: It closes as soon as it opens": [
        [needing("opened", "==", 0, onStart="set"), setter("set", "opened")],
        [needing("busy", "==", 0), entry("busy", "puzzle_active_fact", puzzleId="door")],
    ],
}


@pytest.mark.parametrize(
    ("said", "entries"), [(said, each) for said, cases in CLOSED.items() for each in cases]
)
def test_a_puzzle_that_its_criteria_keep_closed_says_why(said, entries):
    assert verdict(*entries, fact()).startswith(said)
    player = Game(*entries, fact()).join("Steve", (12.5, 64, -7.5))
    player.click(*LEVERS)
    assert not player.score("door").solves


@pytest.mark.parametrize(
    "entries",
    [
        [needing(fact="opened"), lock(fact="opened")],
        [needing(value=9), lock(fact="opened")],
        [needing(fact="opened"), setter("for_staff", "opened")],
        [needing(), entry("npc", "option", options=[{"modifiers": when("opened", "=")}])],
        [needing(operator="=="), lock(fact="opened", amount=variable("prize"), code=[1])],
        [needing("rank"), entry("rank", "permission_fact")],
        [needing(value=variable("least"))],
        [needing("done"), entry("done", "puzzle_solved_fact", puzzleId="lock"), lock()],
        [levers(), gate("door", criteria=when("opened")), lock(), chain("lock", "door")],
    ],
)
def test_one_that_something_else_opens_is_solvable(entries):
    assert verdict(*entries, fact()) == "note: Solvable in 3 moves."


def test_a_fact_from_another_server_opens_a_puzzle_in_hosted_play_only():
    register_server("lobby", actor=ACTOR)
    draft(lock(fact="opened"), servers=["lobby"])
    draft(fact())
    draft(needing(fact="opened"), servers=["survival"])
    assert [each.code for each in problems()] == ["solvable"]
    linked("survival")
    [problem] = problems()
    assert (problem.severity, problem.code) == ("warning", "never_opens")
    assert problem.message.startswith("On survival (linked): ")


def test_a_start_that_changes_the_criteria_is_harmless_where_only_linked_servers_run_it():
    linked()
    entries = needing("opened", "==", 0, onStart="set"), setter("set", "opened"), fact()
    assert verdict(*entries) == "note: Solvable in 3 moves."


APART = [(1, 64, 1), (61, 64, 1)]


@pytest.mark.parametrize(
    "data",
    [
        levers(blocks=APART),
        lock("door", blocks=APART, code=[0, 1]),
        boards.memory("door", buttons=[{"position": at(*each)} for each in APART]),
        boards.frames(key="door", frameTargets=[{"position": at(*each)} for each in APART]),
        boards.pattern(["STONE"] * 30, key="door", columns=30),
    ],
)
def test_pieces_beyond_the_radius_block_a_publish_until_it_is_widened(data):
    draft(data)
    [problem] = problems()
    assert (problem.severity, problem.field) == ("error", "activationRadius")
    assert "loses their progress" in problem.message
    assert answer_to(with_value(data, *problem.correction[1:])).moves


@pytest.mark.parametrize("radius", [16, 29, 31, 40, 0])
def test_levers_are_solvable_just_if_a_player_who_walks_between_them_solves_them(radius):
    data = levers(blocks=APART, activationRadius=radius)
    player = Game(data).join("Steve", (1.5, 64, 2.5))
    player.click(APART[0])
    for x in range(2, 62):
        player.walk_to((x + 0.5, 64, 2.5))
    player.click(APART[1])
    assert (
        ("Solvable" in verdict(data))
        == bool(player.score("door").solves)
        == (radius not in (16, 29))
    )


def test_pieces_far_apart_are_fine_if_unused_or_shared_or_for_several_players():
    draft(
        lock(blocks=[(1, 80, 1), (91, 80, 1)], code=[0, 0]),
        levers(blocks=APART, isShared=True, fact="opened"),
        boards.plates(plates=[at(1, 70, 1), at(91, 70, 1)]),
        fact(group="all"),
        entry("all", "global_group"),
    )
    assert [each.message for key in ("lock", "door", "plates") for each in problems(key)] == [
        "Solvable in 2 moves.",
        "Solvable in 2 moves, by a group that shares its progress.",
        "Solvable in 2 moves, by 2 players.",
    ]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (levers(blocks=[(1, 6400, 1)]), "error: Height 6400 is outside the world"),
        (levers(blocks=[(1, 320, 1)]), "warning: Height 320 is outside the world"),
        (levers(blocks=[(1, -5, 1, "world_nether")]), "warning: Height -5 is outside"),
        (levers(blocks=[(1, 319, 1)]), "note: Solvable"),
        (levers(blocks=[(-29_999_984, -64, 29_999_983)]), "note: Solvable"),
        (levers(blocks=[(1, 64, 29_999_984)]), "error: Block 1 64 29999984 is beyond the world"),
        (boards.pattern(key="door", gridOrigin=at(29_999_983, 64, 1)), "error: Block 29999984"),
        (areas.area(key="door", **areas.box((0, 6400, 0), (9, 6409, 9))), "error: Height 6400"),
        (entry("door", "set_block", location=at(1, 6400, 1)), "warning: Height 6400"),
    ],
)
def test_a_place_outside_the_world(data, said):
    assert verdict(data).startswith(said)


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        ("##### #_$.# #####", "warning: It can be solved only by a player who starts at 2 64 2,"),
        (
            "####### ###___# #_$.__# ###___# #######",
            "warning: It can be solved only by a player who starts at 2 64 3,",
        ),
        (
            "##### #___# #_$.# #####",
            "note: Solvable in 1 move, if the player starts inside its walls, at 2 64 3.",
        ),
        ("#_### #_$.# #####", "note: Solvable in 1 move. "),
    ],
)
def test_a_block_push_that_is_walled_in_says_where_the_player_must_start(plan, said):
    data, terrain = boards.room(plan, key="door")
    walls = terrain.columns[Block("world", 0, 0, 0).chunk].blocks
    report("lobby", *((wall.x, wall.z) for wall in walls))
    assert verdict(data).startswith(said)


def test_a_pocket_beside_a_block_that_is_open_to_the_world_is_no_solution():
    answer = answer_to(*boards.room("##### #_$._ #####"))
    assert isinstance(answer, NoSolution)
    assert "would have to start at 2 64 2" in answer.reason


def test_air_in_a_pattern_is_not_called_solvable_where_a_linked_server_runs_it():
    linked()
    assert "AIR makes this unsolvable" in verdict(boards.pattern(key="door"))


def test_two_puzzles_on_one_block_clash_only_where_both_run_and_are_open_at_once():
    draft(
        lock(blocks=LEVERS, code=[0], criteria=when("opened", "==", 0), fact="opened"),
        servers=["a"],
    )
    draft(levers(), servers=["b"])
    draft(levers("later", criteria=when("opened", ">", 0)), servers=["a"])
    draft(fact())
    assert [each.code for each in problems() + problems("later")] == ["solvable"] * 2
    draft(boards.pattern(gridOrigin=at(11, 65, -11)), servers=["b"])
    assert problems("pattern")[0].message.startswith("door uses the block at 12 65 -10 too")


@pytest.mark.parametrize(
    ("sent", "wanted", "is_lit"),
    [
        (["RED"], {"color": "BLUE"}, False),
        (["RED", "CYAN"], {"color": "PURPLE"}, False),
        ([], {"anyColor": True}, False),
        (["RED", "GREEN", "BLUE"], {"color": "PURPLE"}, True),
        (["RED"], {"color": "BLUE", "anyColor": True}, True),
    ],
)
def test_a_receiver_needs_senders_whose_colours_add_up_to_its_own(sent, wanted, is_lit):
    senders = [areas.part(c, "LASER_SENDER", (i, 64, 1), color=c) for i, c in enumerate(sent)]
    draft(areas.area(*senders, areas.part("eye", "LASER_RECEIVER", (9, 64, 9), **wanted)))
    assert [each.code for each in problems("room")] == ([] if is_lit else ["never_lit"])


def command(line):
    return entry("door", "console_run_command", command=line)


def sound(key):
    return entry("door", "play_sound", sound={"soundId": {"value": key}})


@pytest.mark.parametrize(
    ("data", "near"),
    [
        (entry("door", "word_game", wordRewards=[{"material": "DIMOND"}]), "DIAMOND"),
        (entry("door", "word_game", logoLoot=[{"material": "GHAST_TEARS"}]), "GHAST_TEAR"),
        (areas.area(areas.part("a", "BONUS", (1, 64, 1), material="STOEN"), key="door"), "STONE"),
        (boards.pedestal("door", requiredItem=item("EMRALD")), "EMERALD"),
        (boards.pattern(["RED_WOL", "STONE"], key="door"), "RED_WOOL"),
        (entry("door", "add_potion_effect", potionEffect="slownes"), "slowness"),
        (entry("door", "spawn_particles", particle="FLAM"), "FLAME"),
        (sound("minecraft:block.note_block.chim"), "block.note_block.chime"),
        (sound("BLOCK_NOTE_BLOCK_CHIME"), "block.note_block.chime"),
        (command("say hi\n/give %player_name% minecraft:dimond 5"), "diamond"),
        (command("execute at @p run effect give @p regenaration"), "regeneration"),
    ],
)
def test_a_misspelt_name_warns_and_the_near_one_mends_it(data, near):
    take_in_names()
    [row] = draft(data)
    [problem] = problems()
    assert (problem.severity, problem.code) == ("warning", "unknown_name")
    assert problem.message.endswith(f"Did you mean {near}?")
    row.data = with_value(row.data, *problem.correction[1:])
    row.save()
    assert {each.code for each in problems()} <= {"solvable"}


def test_the_names_of_resource_packs_and_plugins_pass():
    take_in_names()
    draft(command("give %player_name% oraxen:dimond\ngive %player_name% xpbottle\ngive"))
    draft(sound("temple.gong") | {"id": "gong"}, say("hello"))
    assert problems() == problems("gong") == []
