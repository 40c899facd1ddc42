import pytest

from tests.support.boards import ALTAR, BESIDE, Y, hand_over, pedestal
from tests.support.entries import at
from tests.support.game import Game

DIAMONDS = {"material": "DIAMOND", "amount": 5}
ON_TOP = at(4.5, Y + 1, 4.5)


def visitor(**fields):
    return Game(pedestal(**fields)).join("Steve", BESIDE)


def test_a_right_click_with_the_item_solves_it_and_nothing_else_costs_anything():
    steve = visitor()
    steve.click(ALTAR)
    steve.click(ALTAR, held={"material": "DIRT"})
    steve.click(ALTAR, held=DIAMONDS, button="left")
    steve.do("drop", entity="1", item={"material": "DIRT"}, position=ON_TOP)
    assert steve.score("pedestal").attempts == 0
    steve.click(ALTAR, held=DIAMONDS)
    assert (steve.chat(), hand_over(steve)) == (["<green>Puzzle completed!"], [])


def test_consume_item_takes_one_before_the_solve_and_never_two():
    steve = visitor(consumeItem=True)
    steve.click(ALTAR, ALTAR, held=DIAMONDS)
    assert steve.score("pedestal").solves == 0
    one = {"material": "DIAMOND", "amount": 1}
    assert hand_over(steve) == [one, one]
    assert [each["item"] for each in steve.take("give_item")] == [one]
    assert steve.score("pedestal").solves == 1


def test_an_empty_required_item_accepts_even_an_empty_hand():
    steve = visitor(requiredItem=None, consumeItem=True)
    steve.click(ALTAR)
    assert (steve.score("pedestal").solves, hand_over(steve)) == (1, [])


def test_a_dropped_stack_is_taken_whole_and_counts_for_the_player_who_dropped_it():
    steve = visitor()
    alex = steve.game.join("Alex", BESIDE)
    steve.do("drop", entity="17", item=DIAMONDS, position=ON_TOP)
    assert (steve.effects[-1]["entity"], steve.score("pedestal").solves) == ("17", 0)
    assert hand_over(steve) == [DIAMONDS]
    assert (steve.score("pedestal").solves, alex.score("pedestal").solves) == (1, 0)


@pytest.mark.parametrize(
    ("kind", "radius", "position", "counts"),
    [
        ("drop", 1.5, at(6, Y + 2, 6), True),
        ("drop", 1.5, at(6.1, Y + 0.5, 4.5), False),
        ("drop", 0, at(4.7, Y + 0.5, 4.5), True),
        ("drop", 1.5, ON_TOP | {"world": "nether"}, False),
        ("pickup", 1.5, at(6, Y + 0.5, 4.5), True),
        ("pickup", 1.5, at(6, Y + 2, 6), False),
    ],
)
def test_drops_count_in_a_cube_and_pickups_in_a_sphere(kind, radius, position, counts):
    steve = visitor(pickupRadius=radius, consumeDroppedItem=False)
    steve.do(kind, entity="1", item=DIAMONDS, position=position)
    assert steve.score("pedestal").solves == counts
    assert steve.take("take_item") + steve.take("remove_item") == []


def test_a_pickup_counts_once_it_is_confirmed_gone_and_is_swallowed_only_until_then():
    steve = visitor()
    steve.do("pickup", item=DIAMONDS, position=ON_TOP)
    assert (steve.effects[-1]["inventory"], steve.score("pedestal").solves) == (True, 0)
    assert hand_over(steve) == [DIAMONDS]
    steve.do("pickup", item=DIAMONDS, position=ON_TOP)
    assert steve.take("take_item") + steve.take("remove_item") + steve.take("give_item") == []
    assert steve.score("pedestal").solves == 1


def test_a_bridge_that_takes_one_from_the_hand_is_asked_for_the_rest_of_a_pickup():
    steve = visitor()
    steve.do("pickup", item=DIAMONDS, position=ON_TOP)
    steve.do("taken", ticket=steve.effects[-1]["ticket"], item=DIAMONDS | {"amount": 1})
    assert [each["item"] for each in steve.take("remove_item")] == [DIAMONDS | {"amount": 4}]
    assert steve.score("pedestal").solves == 1


@pytest.mark.parametrize(("kept", "solves", "left"), [(7, 1, 2), (4, 0, 4)])
def test_a_client_gives_up_a_whole_pickup_from_any_slot_or_none_of_it(kept, solves, left):
    steve = visitor()
    steve.endless_items = False
    steve.add_item(DIAMONDS | {"amount": kept})
    steve.do("pickup", item=DIAMONDS, position=ON_TOP)
    for answer in steve.unsent:
        steve.game.send(answer)
    assert (steve.score("pedestal").solves, steve.inventory[0]["amount"]) == (solves, left)
