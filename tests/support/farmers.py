"""Players who repeat all that they can, by the hub's rules or by the Puzzle extension's.

They know combination locks whose code is one digit of two, the test area, chains and the menu.
"""

from collections import Counter
from itertools import combinations

from puzzles.rules import catalog
from puzzles.rules.entries.chains import Chain, Menu
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import Rulebook
from tests.support import areas
from tests.support.entries import FAR, lock
from tests.support.game import Game

#: More than any count that the tests' criteria allow.
EARLY_ROUNDS, LATE_ROUNDS = 4, 3


def small_lock(key="door", place=1, **fields):
    return lock(key, [(100 * place, 65, 1), (100 * place + 1, 65, 1)], [0], **fields)


def is_farmed(entries, *, linked=False):
    """Whether a player is still paid after many rounds, whichever locks they leave unsolved."""
    locks = [each["id"] for each in entries if each["type"] == "puzzle_combination_lock"]
    for size in range(len(locks), -1, -1):
        for solving in combinations(locks, size):
            farmer = (LinkedFarmer if linked else HostedFarmer)(entries)
            for _ in range(EARLY_ROUNDS):
                farmer.play_round(solving)
            farmer.paid = 0
            for _ in range(LATE_ROUNDS):
                farmer.play_round(solving)
            if farmer.paid:
                return True
    return False


class HostedFarmer:
    def __init__(self, entries):
        self.game, self.paid = Game(*entries), 0
        self.rulebook = self.game.memory_game.server_states[0].rulebook
        self.player = self.game.join("Steve", FAR)

    def play_round(self, solving):
        player = self.player
        self.run("tw puzzle")
        for puzzle in self.rulebook.all(Puzzle):
            right, wrong = (block[1:] for block in puzzle.anchors)
            self.run(f"tw puzzle start {puzzle.id}")
            self.start_chains()
            player.walk_to(right)
            player.click(wrong)
            if puzzle.time_limit or puzzle.lifespan:
                self.game.wait(60)
            player.walk_to(FAR)
        self.start_chains()
        for key in solving:
            right = self.rulebook.entries[key].anchors[0][1:]
            player.walk_to(right)
            player.click(right)
            player.walk_to(FAR)
        for position in (areas.OUTSIDE, areas.INSIDE, areas.OUTSIDE) * bool(self.rulebook.areas):
            player.walk_to(position)
        self.game.wait(60)
        self.obey()
        self.paid += len(player.take("give_item"))
        player.die_and_respawn(FAR)

    def start_chains(self):
        for chain in self.rulebook.all(Chain):
            self.run(f"tw puzzle chain {chain.id}")

    def run(self, line):
        self.player.do("command", line=line, permissions=["puzzle.admin"])

    def obey(self):
        """Run the commands of actions, as the game server would."""
        for command in self.player.take("command"):
            match command["line"].split():
                case ["tw", "trigger", key, _]:
                    self.player.do("trigger", entry=key)
                case ["tw", "facts", "set", key, value, _]:
                    self.game.memory_game.set_fact(self.player.uuid, key, int(value))
                case ["tw", *_]:
                    self.run(command["line"])
                case ["give", *_]:
                    self.paid += 1


class LinkedFarmer:
    """Plays by the extension's rules, as the compatibility page gives them, and not the hub's.

    It ignores ``solveOnce``, checks a puzzle's criteria only as the player joins it, and stalls a
    chain at a solved puzzle.
    """

    def __init__(self, entries):
        self.rulebook = Rulebook(each for each in entries if not catalog.is_hub_only(each))
        self.facts, self.paid, self.delayed = Counter(), 0, []
        self.joined, self.solved, self.chains = set(), set(), {}

    def play_round(self, solving):
        for menu in self.rulebook.all(Menu):
            self.trigger(menu.id)
        for puzzle in self.rulebook.all(Puzzle):
            self.start_chains()
            if self.join(puzzle):
                self.trigger(puzzle.on_start)
                self.trigger(puzzle.on_fail)
                self.trigger(puzzle.time_limit and puzzle.on_timeout)
                self.trigger(puzzle.lifespan and puzzle.on_lifespan_expire)
                for chain in self.waiting_on(puzzle):
                    self.trigger(chain.on_chain_fail)
        self.start_chains()
        for puzzle in map(self.rulebook.entries.get, solving):
            if self.join(puzzle):
                self.solve(puzzle)
        delayed, self.delayed = self.delayed, []
        for action in delayed:
            self.finish(action)
        # Only one who means to solve again has a reason to reconnect.
        self.joined -= self.solved
        self.solved = set()

    def start_chains(self):
        self.chains = {each.id: list(each.puzzle_entry_ids) for each in self.rulebook.all(Chain)}

    def waiting_on(self, puzzle):
        return [c for c in self.rulebook.all(Chain) if self.chains[c.id][:1] == [puzzle.id]]

    def join(self, puzzle):
        if self.hold(puzzle.criteria):
            self.joined.add(puzzle.id)
        return puzzle.id in self.joined - self.solved

    def solve(self, puzzle):
        self.solved.add(puzzle.id)
        self.facts[puzzle.fact] += puzzle.reward
        self.trigger(puzzle.on_complete)
        for chain in self.waiting_on(puzzle):
            del self.chains[chain.id][0]
            self.trigger(not self.chains[chain.id] and chain.on_chain_complete)

    def hold(self, criteria):
        return all(each.holds(self.facts[each.fact]) for each in criteria)

    def trigger(self, key):
        action = self.rulebook.entries.get(key)
        if action and not isinstance(action, Chain) and self.hold(action.criteria):
            (self.delayed.append if action.blueprint == "delayed_action" else self.finish)(action)

    def finish(self, action):
        match getattr(action, "command", action.blueprint).splitlines()[-1].split():
            case ["give_item"] | ["give", *_]:
                self.paid += 1
            case ["tw", "trigger", key, _]:
                self.trigger(key)
            case ["tw", "facts", "set", key, value, _]:
                self.facts[key] = int(value)
        for modifier in action.modifiers:
            self.facts[modifier.fact] = modifier.applied_to(self.facts[modifier.fact])
        for key in action.triggers:
            self.trigger(key)
