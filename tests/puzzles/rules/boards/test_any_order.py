"""All nine boards under seeded disorder: stray moves, late confirmations, deaths and rejoins."""

from random import Random

import pytest

from puzzles.examples import building, temple
from puzzles.rules.fake_client import follow_step
from tests.support.entries import FAR, entry, fact, give
from tests.support.solutions import answer_to, game_in

TERRAIN = building.terrain()
PUZZLES = temple.pages()[0].entries
RULES = {"solveOnce": True, "onComplete": "reward", "fact": "opened", "timeLimit": 20}


class Wanderer:
    """Follows a solution over and over, but is often interrupted."""

    def __init__(self, game, name, number, solution):
        self.game, self.client = game, game.join(name, FAR)
        self.players = solution.players
        own = number % solution.players
        self.steps = [step for step in solution.steps if step.get("player", own) == own]
        self.done, self.rewards, self.taken, self.returned = 0, 0, 0, 0

    def act(self, random):
        chance = random.random()
        if chance < 0.02:
            self.client.die_and_respawn(FAR)
            self.done = 0
        elif chance < 0.04:
            self.client.quit()
            self.confirm()
            self.game.join(self.client.name, FAR)
            self.done = 0
        elif chance < 0.08:
            self.follow(random.choice([each for each in self.steps if each["type"] != "place"]))
        elif chance < 0.4:
            self.confirm()
        else:
            self.follow(self.steps[self.done % len(self.steps)])
            self.done += 1

    def follow(self, step):
        self.game.wait(step.get("milliseconds", 50) / 1000)
        self.look()
        for event in follow_step(step, [self.client] * self.players):
            if event.get("held", True):
                self.game.send(event)

    def look(self):
        effects, self.client.effects = self.client.effects, []
        for effect in effects:
            if effect["type"] == "give_item":
                self.rewards += effect["item"]["material"] == "EMERALD"
                self.returned += effect["item"]["material"] != "EMERALD"

    def confirm(self):
        self.look()
        while self.client.unsent:
            self.taken += 1
            self.game.send(self.client.unsent.pop())
        self.look()


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("data", PUZZLES, ids=lambda data: data["type"])
def test_no_reward_is_paid_twice_no_item_is_lost_and_no_block_is_left(data, shared):
    data = data | RULES | {"isShared": shared, "onStart": None}
    solution, rewards = answer_to(data, TERRAIN), 0
    for seed in range(4):
        game = game_in(TERRAIN, data, give(), fact(group="all"), entry("all", "global_group"))
        random = Random(seed)
        players = [Wanderer(game, name, n, solution) for n, name in enumerate(("Steve", "Alex"))]
        for _ in range(12 * len(solution.steps) + 40):
            # In bursts, so that two players do not spoil each other's every try.
            for player in [random.choice(players)] * 3:
                player.act(random)
        for player in players:
            player.client.walk_to(FAR)
            player.confirm()
            assert player.rewards <= 1
            assert (player.client.drawn, player.client.guarded) == ({}, set())
            assert not any(player.client.lines.values())
            rewards += player.rewards
        assert sum(each.taken - each.returned for each in players) == items_used(game, data)
    assert rewards


def items_used(game, data):
    runs = game.store.runs.values()
    solves = sum(run.ending == "solved" for run in runs)
    return {
        "puzzle_pedestal": solves,
        "puzzle_pattern": sum(run.attempts - run.mistakes for run in runs) - solves,
        "puzzle_item_frame": sum("item" in effect for effect in game.world),
    }.get(data["type"], 0)
