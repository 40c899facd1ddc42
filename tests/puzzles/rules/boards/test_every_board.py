"""What holds for all nine types, tried on each of the temple's puzzles."""

import json

import pytest
from pydantic import TypeAdapter

from puzzles.examples import building, plan, temple
from puzzles.rules import catalog
from tests.support.entries import FAR
from tests.support.solutions import NAMES, answer_to, game_in, perform

TERRAIN = building.terrain()
DRAWN = {"temple_levers", "temple_stones", "temple_echo", "temple_light", "temple_mosaic"}


class Visit:
    """Steve has just walked up to a board."""

    def __init__(self, data):
        self.key, self.solution = data["id"], answer_to(data, TERRAIN)
        self.game = game_in(TERRAIN, data)
        self.players = [self.game.join(name, FAR) for name in NAMES[: self.solution.players]]
        self.steve = self.players[0]
        walk = next(step for step in self.solution.steps if step["type"] == "walk")
        self.stand = tuple(walk["position"][axis] for axis in "xyz")
        self.steve.walk_to(self.stand)

    def follow(self, steps):
        perform(self.game, self.players, steps)

    def shown(self, client=None):
        client = client or self.steve
        return dict(client.drawn), client.lines.get(self.key, []), client.guarded


@pytest.fixture(params=temple.pages()[0].entries, ids=lambda data: data["type"])
def visit(request):
    return Visit(request.param)


def test_a_board_is_drawn_on_arrival_and_cleared_on_leaving(visit):
    assert bool(visit.steve.drawn) == (visit.key in DRAWN)
    visit.follow(visit.solution.steps[:-1])
    visit.steve.walk_to(FAR)
    assert visit.shown() == ({}, [], set())


def test_a_board_does_not_appear_in_another_world(visit):
    visit.steve.walk_to((*visit.stand, "nether"))
    assert (visit.steve.playing, visit.shown()) == (set(), ({}, [], set()))


def test_a_cancelled_click_redraws_its_block(visit):
    for block in set(visit.steve.drawn):
        visit.steve.take("show_block")
        visit.steve.click(block, button="left", face="UP", facing=None)
        assert visit.steve.drawn[block] in visit.steve.take("show_block")


def test_one_players_moves_do_not_show_on_anothers_board(visit):
    kai = visit.game.join("Kai", (visit.stand[0], visit.stand[1] + 2, visit.stand[2]))
    before = visit.shown(kai)
    visit.follow(visit.solution.steps[:-1])
    assert (kai.playing, visit.shown(kai)) == ({visit.key}, before)


def test_a_solved_board_is_inert(visit):
    visit.follow(visit.solution.steps)
    visit.steve.walk_to(FAR)
    visit.steve.effects.clear()
    visit.follow(visit.solution.steps)
    assert (visit.shown(), visit.steve.effects) == (({}, [], set()), [])
    assert visit.steve.score(visit.key).solves == 1


def test_its_state_survives_being_stored(visit):
    visit.follow(visit.solution.steps[:-1])
    server_state = visit.game.memory_game.server_states[0]
    state = server_state.players[visit.steve.uuid].sessions[visit.key].state
    stored = json.loads(TypeAdapter(object).dump_json(state))
    assert (
        TypeAdapter(server_state.rulebook.boards[visit.key].state_type).validate_python(stored)
        == state
    )


def zeroed(value):
    """A field as Typewriter's panel stores it in a new entry."""
    return type(value)() if isinstance(value, bool | int | float | str) else value


@pytest.mark.parametrize("data", temple.pages()[0].entries, ids=lambda data: data["type"])
@pytest.mark.parametrize("blank", ["pieces", "numbers"])
def test_a_half_made_entry_harms_nothing(data, blank):
    steps = answer_to(data, TERRAIN).steps
    names = {key: data[key] for key in ("id", "name", "type")}
    if blank == "pieces":
        data = catalog.new_entry(data["type"], data["id"], "new")
    else:
        data = {key: zeroed(value) for key, value in data.items()} | names
    game = game_in(TERRAIN, data)
    players = [game.join(name, plan.SPAWN[1:]) for name in NAMES[:2]]
    players[0].run(f"puzzle start {data['id']}")
    perform(game, players, steps)
    players[0].do("death")
    assert (players[0].drawn, players[0].guarded) == ({}, set())
