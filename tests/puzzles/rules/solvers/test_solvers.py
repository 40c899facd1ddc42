import pytest

from puzzles.rules.solvers.answers import NoSolution, Undecided
from puzzles.rules.space import Block
from puzzles.rules.terrain import Frame
from tests.support import boards
from tests.support.boards import emitter, laser, mirror, push, receiver, room, walled
from tests.support.entries import at, levers, lock
from tests.support.solutions import answer_to, assert_solves

STOREROOM = """
    ############
    #..____#___#
    #..____#_$_#
    #___##_____#
    #___#__$___#
    #_$_#____#_#
    #______###_#
    ###_#______#
    #___#__$___#
    #__________#
    #____#_____#
    ############
"""


def hung(*frames):
    terrain = walled([])
    for block, frame in zip(boards.FRAMES, frames, strict=False):
        terrain.set_frame(Block("world", *block), frame)
    return terrain


@pytest.mark.parametrize("radius", [16, 3, 0])
@pytest.mark.parametrize(
    ("data", "terrain", "moves"),
    [
        (levers(), None, 3),
        (lock(code=[1, 1, 0, 3]), None, 4),
        (boards.memory(sequenceLength=9, stepGap=0), None, 9),
        (boards.pattern(), None, 3),
        (boards.pattern(ghostBlocks=True), None, 3),
        (boards.plates(requiredPlayers=3), None, 3),
        (boards.frames(), hung(Frame(), Frame("MAP", 1)), 1 + 2 + 8),
        (boards.pedestal(consumeItem=True), None, 1),
        (boards.pedestal(requiredItem=None), None, 1),
        (laser(), None, 1),
        (laser(), walled([(5, 0)]), 2),
    ],
    ids=lambda value: value["id"] if isinstance(value, dict) else "",
)
def test_each_solution_plays_through_the_rules(data, terrain, moves, radius):
    data = data | {"activationRadius": radius}
    solution = answer_to(data, terrain)
    assert solution.moves == moves
    assert_solves(data, terrain, solution)


@pytest.mark.parametrize(
    ("data", "terrain", "words"),
    [
        (lock(code=[7]), None, "There is no digit 7"),
        (boards.memory(timeLimit=7), None, "the playback alone takes 7.05 s"),
        (boards.plates(lifespan=3), None, "the hold alone takes 3 s"),
        (laser(receivers=[receiver(5, 5, "BLUE")]), None, "no emitter has that colour"),
        (laser(receivers=[receiver(5, 5), receiver(9, 1)]), None, "ends at another receiver"),
        (laser(receivers=[receiver(6, 6)]), None, "No red beam can reach this receiver."),
        (laser(), walled([(3, 1)]), "No red beam can reach this receiver."),
        (laser(mirrors=[mirror(5, 1, rotatable=False)]), None, "No red beam can reach"),
        (laser(maxBeamLength=7), None, "One could with a higher maxBeamLength"),
        (laser(maxReflections=0), None, "One could with a higher maxBeamLength or maxReflections"),
        (
            laser(
                emitters=[emitter(1, 1, "EAST"), emitter(9, 1, "WEST", "BLUE")],
                receivers=[receiver(5, 5), receiver(5, -5, "BLUE")],
            ),
            None,
            "every receiver at once",
        ),
        (*room("##### #$_.# #####"), "This block cannot be pushed to any hole"),
        (*room("###### #_$$.# #____# #.___# ######"), "This block can never move"),
        (*room("####### #_$_.## #_$_### #####.# #######"), "cannot be pushed to any hole"),
        (*room("######## #_$_$..# ########"), "cannot reach the side to push from"),
        (*room("##### #_*_# #####"), "It starts solved"),
        (push(targetHoles=[{"position": at(4, 63, 2)}]), None, "Blocks move only sideways"),
    ],
)
def test_it_says_why_there_is_no_solution(data, terrain, words):
    answer = answer_to(data, terrain)
    assert isinstance(answer, NoSolution)
    assert words in answer.reason


def test_the_player_must_reach_the_side_to_push_from():
    assert isinstance(answer_to(*room("##### #_$._ #####")), NoSolution)
    assert answer_to(*room("#_### #_$._ #####")).moves == 1


@pytest.mark.parametrize(
    ("data", "terrain", "words"),
    [
        (boards.frames(), hung(), "No item frame was reported at 1 64 7"),
        (boards.frames(), hung(Frame("STICK")), "holds STICK"),
        (boards.memory(highlightMaterial="STONE_BUTTON"), None, "must guess"),
        (push(holes=[(12, 2)], activationRadius=2), None, "the session would end"),
        (levers(activationRadius=0.1), None, "can hardly stay"),
        (boards.pattern(["STONE"] * 18, columns=18), None, "is 17.5 blocks from where the radius"),
        (levers(blocks=[(1, 64, 1), (33, 64, 1)]), None, "loses their progress"),
        (
            laser(
                emitters=[emitter(1, 1, "EAST")],
                receivers=[receiver(30, 5)],
                mirrors=[mirror(5, 1), mirror(30, 1)],
                activationRadius=5,
            ),
            None,
            "loses their progress",
        ),
        (
            *room(
                "#_______# " + "#___#___# " * 6 + "#_$.#.$_# #########",
                activationRadius=3,
            ),
            "The walk to",
        ),
        (push(holes=[(20_000_000, 20_000_000)]), None, "blocks apart"),
        (laser(mirrors=[mirror(x, 9) for x in range(300)]), None, "more than 250"),
    ],
)
def test_it_does_not_guess(data, terrain, words):
    answer = answer_to(data, terrain)
    assert isinstance(answer, Undecided)
    assert words in answer.reason


@pytest.mark.parametrize("board", [room(STOREROOM), (laser(), None)])
def test_a_search_that_runs_out_could_not_decide(board):
    assert isinstance(answer_to(*board, effort=0), Undecided)


@pytest.mark.parametrize(
    ("data", "moves"),
    [(laser(mirrors=[mirror(5, 1, "SOUTH")]), 0), (push(holes=[(2, 2)]), 2)],
)
def test_a_board_that_starts_solved_says_so(data, moves):
    solution = answer_to(data)
    assert (solution.starts_solved, solution.moves) == (True, moves)
    assert_solves(data, None, solution)


def test_four_blocks_in_a_walled_room():
    data, terrain = room(STOREROOM)
    assert_solves(data, terrain, answer_to(data, terrain))


def test_blocks_on_two_levels_are_solved_one_level_at_a_time():
    data = push([(2, 2)], [(4, 2)])
    data["pushBlocks"].append({"position": at(2, 68, 2)})
    data["targetHoles"].append({"position": at(3, 68, 4)})
    solution = answer_to(data)
    assert solution.moves == 5
    assert_solves(data, None, solution)
