import json
import subprocess
import sys
from itertools import product

import pytest

from puzzles.examples import building, plan, temple
from puzzles.rules import catalog
from puzzles.rules.space import COMPASS, Block
from tests.support.hub import ROOT
from tests.support.solutions import answer_to, assert_solves, game_in, perform

PUZZLES = {data["id"]: data for data in temple.pages()[0].entries}
TERRAIN = building.terrain()


def test_it_has_every_type_of_the_puzzle_extension():
    types = {catalog.ENTRY_TYPES[data["type"]] for data in PUZZLES.values()}
    assert types == {kind for kind in catalog.BOARD_TYPES if not kind.hub_only}


@pytest.mark.parametrize("key", PUZZLES)
def test_each_puzzle_is_solved_from_places_that_a_player_can_walk_to(key):
    reached, waiting = set(), [plan.SPAWN]
    while waiting:
        feet = waiting.pop()
        column = [TERRAIN.is_solid(feet.shifted(0, rise, 0)) for rise in (-1, 0, 1)]
        if feet not in reached and column == [True, False, False]:
            reached.add(feet)
            waiting += map(feet.beside, COMPASS)
    solution = answer_to(PUZZLES[key], TERRAIN)
    stands = [step["position"] for step in solution.steps if step["type"] == "walk"]
    assert {Block.containing(**position) for position in stands} <= reached
    assert not solution.starts_solved
    assert_solves(PUZZLES[key], TERRAIN, solution)


@pytest.mark.parametrize(
    ("key", "hall"), [("temple_stones", plan.PUSH_HALL), ("temple_light", plan.LASER_HALL)]
)
def test_a_board_that_one_walks_around_lasts_in_every_corner_of_its_chapel(key, hall):
    steve = game_in(TERRAIN, PUZZLES[key]).join("Steve", plan.SPAWN[1:])
    for depth, south in product(range(1 - plan.HALF, plan.HALF), repeat=2):
        steve.walk_to(hall.at(depth, south).centre)
        assert steve.playing == {key}
    steve.walk_to(hall.at(-12, 0).centre)
    assert steve.playing == set()


def test_the_levers_begin_a_chain_that_ends_with_a_title():
    game = game_in(TERRAIN, *temple.entries())
    steve = game.join("Steve", plan.SPAWN[1:])
    assert steve.playing == set()
    for key in ("temple_levers", "temple_stones", "temple_light"):
        perform(game, [steve], answer_to(PUZZLES[key], TERRAIN).steps)
    assert (steve.score(temple.CHAIN).solves, len(steve.take("title"))) == (1, 1)
    assert len(steve.run("puzzle")) == len(PUZZLES) + 2


def test_a_party_lays_the_mosaic_together():
    game = game_in(TERRAIN, *temple.entries())
    steve, alex = (
        game.join(name, plan.SPAWN[1:], groups={temple.PARTY: "red"}) for name in ("Steve", "Alex")
    )
    steps = answer_to(PUZZLES["temple_mosaic"], TERRAIN).steps
    second = [index for index, step in enumerate(steps) if step["type"] == "give"][1]
    perform(game, [steve], steps[:second])
    perform(game, [alex], steps[second:])
    assert game.fact("temple_mosaics_laid", "red") == 5


def test_the_building_is_printed_as_json_with_the_items_that_the_puzzles_need():
    command = [sys.executable, "-m", "puzzles.examples"]
    world = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    steps = [step for data in PUZZLES.values() for step in answer_to(data, TERRAIN).steps]
    needed = {step["item"]["material"] for step in steps if step["type"] == "give"}
    assert {item["material"] for item in world["items"]} == needed
    assert world == building.world()
