import pytest

from puzzles.rules.materials import real_of
from puzzles.rules.terrain import Real

SOLID = """stone glass barrier oak_slab[type=bottom] oak_door[open=true] grass_block mushroom_stem
snow[layers=2] snow_block potted_oak_sapling oak_wall_hanging_sign fire_coral_block ladder
oak_fence_gate pitcher_crop[half=lower] dried_kelp_block a_block_of_next_year"""
PASSABLE = """lever oak_button stone_pressure_plate redstone_wall_torch oak_wall_sign powered_rail
snow snow[layers=1] oak_hanging_sign oak_fence_gate[open=true] short_grass water fire_coral light"""


@pytest.mark.parametrize("state", [*SOLID.split(), *PASSABLE.split()])
def test_solid_is_whatever_has_a_shape_to_bump_into(state):
    assert real_of(f"minecraft:{state}").solid == (state in SOLID.split())


def test_air_is_no_block_and_a_lever_keeps_its_power():
    assert real_of("minecraft:void_air") is None
    assert real_of("minecraft:lever[face=wall,powered=true]") == Real("LEVER", False, True)
