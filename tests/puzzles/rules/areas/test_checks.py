"""What a publish refuses in an area."""

from typing import get_args

import pytest

from puzzles.rules.areas.components import Kind
from puzzles.rules.areas.conditions import Mod
from puzzles.rules.validation import Placed, check
from tests.support.areas import DOOR, area, box, count, door, follows, part, plate
from tests.support.entries import at, chain

SPECIAL = {"ALWAYS", "REDSTONE", "NO_VICTORY", "VICTORY_AREA"}


def errors(*entries):
    found = (problem for _, problem in check([Placed(each, "manifest") for each in entries]))
    return {problem.field: problem.message for problem in found if problem.severity == "error"}


def accepted(build):
    return {mod for mod in get_args(Mod) if not errors(build({"mod": mod, "target": "plate"}))}


def test_a_victory_takes_all_mods_but_three():
    legal = accepted(lambda rule: area(plate(), victory=rule))
    assert set(get_args(Mod)) - legal == {"PLAYERS", "ALWAYS", "REDSTONE"}


@pytest.mark.parametrize("kind", get_args(Kind))
def test_each_kind_takes_only_its_own_mods(kind):
    legal = accepted(lambda rule: area(plate(), part("it", kind, DOOR, rule)))
    if kind in ("LASER_SENDER", "LASER_SOLIDIFIER"):
        assert set(get_args(Mod)) - legal == {"NO_VICTORY", "VICTORY_AREA"}
    elif kind in ("ELEVATOR", "CUBE_DISTRIBUTOR") or ("BLOCK" in kind and "BURN" not in kind):
        assert set(get_args(Mod)) - legal == SPECIAL
    else:
        assert not legal


@pytest.mark.parametrize(
    ("rule", "field"),
    [
        (count("TIME", 0, 1000), "max"),
        (count("BONUS", 100), "min"),
        (count("SERVER_BONUS", 0, 100), "max"),
        (count("PLAYERS", -1), "min"),
        (count("LOCKS", 3, 2), "max"),
        (follows("plate", minHold=-1), "minHold"),
        (follows("elsewhere"), "target"),
        (follows("mirror"), "target"),
        (follows("door"), "target"),
    ],
)
def test_a_bad_condition_is_refused_at_its_field(rule, field):
    here = area(door(rule), plate(), part("mirror", "MIRROR", (1, 64, 1)))
    other = area(plate("elsewhere"), key="other")
    assert list(errors(here, other)) == [f"components[0].condition.{field}"]


def test_the_ends_of_each_range_are_accepted():
    for rule in (count("TIME", 999, 999), count("BONUS", 99), count("SERVER_BONUS", 0, 99)):
        assert not errors(area(door(rule)))


def test_a_cycle_is_named():
    ring = (door(follows(b), a, (n, 64, 1)) for n, (a, b) in enumerate(("ab", "bc", "ca")))
    assert list(errors(area(*ring)).values()) == [
        "These follow each other, in a cycle: a → b → c → a."
    ]


@pytest.mark.parametrize(
    ("broken", "field"),
    [
        (area(plate(block=(21, 64, 0))), "components[0].position"),
        (area(plate(), plate("twin")), "components[1].position"),
        (area(plate(), plate(block=DOOR)), "components[1].id"),
        (area(part("lift", "ELEVATOR", DOOR, rise=7)), "components[0].rise"),
        (area(part("key", "KEY_CHEST", DOOR, lock="none")), "components[0].lock"),
        (area(part("key", "KEY_CHEST", DOOR, lockArea="none")), "components[0].lockArea"),
        (area(victoryZones=[box((30, 64, 0), (31, 64, 0))]), "victoryZones[0]"),
        (area(to=at(5, 70, 5, "nether")), "to"),
    ],
)
def test_a_misplaced_or_unlinked_part_is_refused(broken, field):
    assert list(errors(broken)) == [field]


def test_a_hub_cannot_be_a_step_of_a_chain():
    assert list(errors(area(), chain("room"))) == ["victory"]
    assert not errors(area(victory=count("TIME", 0)), chain("room"))
