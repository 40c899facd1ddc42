"""Playing a solver's answer through the real rules."""

from puzzles.rules import catalog
from puzzles.rules.solvers import Performer, solve
from tests.support.entries import FAR
from tests.support.game import Game

NAMES = ("Steve", "Alex", "Ari", "Kai")


def answer_to(data, terrain=None, **options):
    return solve(catalog.parse(data).entry, terrain, **options)


def game_in(terrain, *entries):
    game = Game(*entries)
    if terrain:
        game.memory_game.server_states[0].terrain = terrain.copy()
    return game


def perform(game, clients, steps):
    performer = Performer(*(client.uuid for client in clients))
    seen = len(clients[0].effects)
    for step in steps:
        if step["type"] == "wait":
            game.wait(step["milliseconds"] / 1000)
        waiting = performer.events(step)
        while waiting or seen < len(clients[0].effects):
            if waiting:
                game.send(waiting.pop(0))
            new, seen = clients[0].effects[seen:], len(clients[0].effects)
            waiting += (reply for effect in new for reply in performer.see(effect))


def assert_solves(data, terrain, solution):
    """Play a solution, which must solve the puzzle in one session and without a mistake."""
    game = game_in(terrain, data)
    clients = [game.join(name, (*FAR, "elsewhere")) for name in NAMES]
    perform(game, clients[: solution.players], solution.steps)
    runs = [(run.ending, run.mistakes) for run in game.store.runs.values()]
    assert runs == [("solved", 0)] * solution.players
