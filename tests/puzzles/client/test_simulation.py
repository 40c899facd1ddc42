from collections import Counter

from puzzles.client.simulation import PuzzleMap, SimulatedServer
from puzzles.client.simulation.player import Habits
from puzzles.examples import building, plan, temple
from puzzles.rules.engine.in_memory_game import InMemoryGame
from puzzles.rules.rulebook import Rulebook
from tests.support.game import EVENT


def test_simulated_players_solve_the_whole_temple_with_some_mistakes():
    puzzle_map = PuzzleMap(temple.entries(), building.terrain(), plan.SPAWN)
    server = SimulatedServer(puzzle_map, groups=[temple.PARTY], seed=1)
    memory_game, sent, first_solves = InMemoryGame(Rulebook(temple.entries())), Counter(), set()
    for tick in range(20 * 240):
        for event in server.tick():
            sent[event["type"]] += 1
            memory_game.apply(EVENT.validate_python(event))
        memory_game.wait(50)
        for effect in memory_game.take_effects():
            server.see(effect)
        if tick == 20 * 10:
            first_solves = {
                r.entry for r in memory_game.store.runs.values() if r.ending == "solved"
            }
    runs = memory_game.store.runs.values()
    solved = {run.entry for run in runs if run.ending == "solved"}
    assert solved == {temple.CHAIN, *(data["id"] for data in temple.pages()[0].entries)}
    assert len(first_solves) >= 5
    assert len({run.entry for run in runs if run.mistakes}) >= 3
    assert sent["move"] > sent["click"]
    assert sent["quit"]
    assert all(name.startswith("Simulated ") for name in memory_game.store.names.values())


def test_nobody_walks_away_from_the_puzzle_at_which_they_begin():
    puzzle_map = PuzzleMap(temple.entries(), building.terrain(), plan.SPAWN)
    server = SimulatedServer(puzzle_map, groups=[temple.PARTY], habits=Habits(quits=1), seed=1)
    memory_game = InMemoryGame(Rulebook(temple.entries()))
    for _ in range(20 * 10):
        for event in server.tick():
            memory_game.apply(EVENT.validate_python(event))
        memory_game.wait(50)
        for effect in memory_game.take_effects():
            server.see(effect)
    runs = memory_game.store.runs.values()
    assert "temple_altar" in {run.entry for run in runs if run.ending == "solved"}
