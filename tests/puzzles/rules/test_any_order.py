"""Whatever happens, no reward is paid twice, no item is lost and no drawn block is left behind."""

from collections import Counter
from random import Random

import pytest

from puzzles.rules.engine.play import Play
from tests.support import boards
from tests.support.entries import FAR, PARTY, at, chain, delay, fact, give, levers, lock
from tests.support.game import Game

LEVERS, DIGITS = [(1, 65, 9), (2, 65, 9)], [(4, 65, 9), (5, 65, 9)]
PUZZLES = [
    levers(blocks=LEVERS), lock(blocks=DIGITS, code=(1, 0)), boards.push(), boards.laser(),
    boards.memory(sequenceLength=2), boards.pattern(ghostBlocks=True), boards.frames(),
    boards.plates(holdDuration=1), boards.pedestal(consumeItem=True),
]  # fmt: skip
KEYS = [puzzle["id"] for puzzle in PUZZLES]
BLOCKS = [*LEVERS, *DIGITS, *boards.BUTTONS, *boards.FRAMES, boards.ALTAR, boards.cell(2, 2)]
NAMES = ("Steve", "Alex", "Kai")
LIMITS = {"timeLimit": 8, "lifespan": 20, "cooldownOnFail": 1, "maxAttempts": 3}


class Story:
    """Players who act at random, often well, and a tally of what they have been paid."""

    def __init__(self, seed, servers):
        self.random, self.servers = Random(seed), servers
        self.kinds = {key: self.random.choice(["solo", "solveOnce", "isShared"]) for key in KEYS}
        self.kinds["plates"] = "solo"
        self.puzzles = {puzzle["id"]: self.dress(puzzle) for puzzle in PUZZLES}
        self.game = Game(*self.entries(), servers=servers, seed=seed)
        self.online = {}
        #: By player and puzzle: payments that no death, disconnect or reset has made void.
        self.standing = Counter()
        self.paid, self.paid_later, self.resets = Counter(), Counter(), Counter()
        for server in range(servers):
            self.game.survey(boards.FRAMES[1], server, frame={"item": "MAP"})

    def dress(self, puzzle):
        key = puzzle["id"]
        limits = {name: value for name, value in LIMITS.items() if self.random.random() < 0.3}
        return (
            puzzle | limits | {self.kinds[key]: True, "fact": f"{key}.n", "onComplete": f"{key}!"}
        )

    def entries(self):
        yield from (*self.puzzles.values(), *PARTY, chain("door", "lock"))
        for key in KEYS:
            yield fact(f"{key}.n", group="party" if self.kinds[key] == "isShared" else None)
            yield give(f"{key}!", f"NOW_{key}", triggers=[f"{key}.wait"])
            yield delay(f"{key}.wait", 2, f"{key}.later")
            yield give(f"{key}.later", f"LATER_{key}")

    def step(self):
        name = self.random.choice(NAMES)
        weights = {
            self.play_well: 40, self.confirm_takes: 8, self.tick: 8, self.fumble: 4, self.walk: 5,
            self.die: 1, self.leave: 1, self.regroup: 1, self.command: 2, self.reset: 1,
            self.publish: 1, self.restart: 1, self.empty_frame: 2,
        }  # fmt: skip
        if name in self.online:
            self.random.choices([*weights], [*weights.values()])[0](self.online[name])
        else:
            self.join(name, self.random.randrange(self.servers))
        self.tally()
        for player in self.online.values():
            self.check_picture(player)

    def join(self, name, server):
        groups = {"party": self.random.choice(["red", "blue"])}
        self.online[name] = self.game.join(name, boards.BESIDE, server, groups=groups)

    def plays(self, player):
        server_state = self.game.memory_game.server_states[player.server]
        return list(Play.of_player(server_state, server_state.players[player.uuid]))

    def play_well(self, player):
        if not (plays := self.plays(player)):
            return
        play = self.random.choice(plays)
        board, state = play.board, play.session.state
        match play.puzzle.id:
            case "door":
                player.click(LEVERS[state.flipped])
            case "lock":
                player.click(DIGITS[1 - state])
            case "push":
                player.click(state.blocks[0][1:], facing="EAST")
            case "laser":
                player.click(boards.cell(5, 1), face="UP")
            case "memory":
                player.click(boards.BUTTONS[state.sequence[state.entered]])
            case "pattern":
                cell = self.random.choice([0, 1, 3])
                held = {"material": board.materials[cell]}
                player.do("place", block=board.grid[cell].json(), held=held)
            case "frames":
                player.click(boards.FRAMES[0 in state], held={"material": "ARROW"})
            case "plates":
                player.walk_to(boards.PLATES[NAMES.index(player.name)])
            case "pedestal":
                player.click(boards.ALTAR, held={"material": "DIAMOND"})

    def confirm_takes(self, player):
        """However late the server confirms an item, it buys one step or comes back."""
        for take in player.take("take_item"):
            before, frames = len(player.effects), len(self.game.world)
            player.do("taken", ticket=take["ticket"], item=take["item"])
            new = player.effects[before:]
            given = [each["item"]["material"] for each in new if each["type"] == "give_item"]
            stepped = (
                "NOW_PEDESTAL" in given
                or len(self.game.world) > frames
                or any("<green>Pattern" in each.get("text", "") for each in new)
            )
            assert stepped + given.count(take["item"]["material"]) == 1

    def tick(self, _):
        self.game.wait(self.random.choice([0.05, 0.5, 1, 5]))

    def fumble(self, player):
        player.click(self.random.choice(BLOCKS), held={"material": "STONE"})

    def walk(self, player):
        place = self.random.choice([boards.BESIDE, FAR, (20, 64, 5), (*boards.BESIDE, "nether")])
        player.do(self.random.choice(["move", "respawn"]), position=at(*place))
        if self.random.random() < 0.7:
            player.do("respawn", position=at(*boards.BESIDE))

    def die(self, player):
        player.do("death")
        self.forget_solo_solves(player)

    def leave(self, player):
        player.quit()
        # A server confirms what it took before it reports the quit, or takes nothing.
        player.take("take_item")
        del self.online[player.name]
        self.forget_solo_solves(player)

    def forget_solo_solves(self, player):
        for key in KEYS:
            if self.kinds[key] == "solo":
                self.standing[player.uuid, key] = 0

    def regroup(self, player):
        self.join(player.name, player.server)

    def command(self, player):
        key = self.random.choice(KEYS)
        player.run("puzzle " + self.random.choice([f"stop {key}", f"start {key}", "chain tour"]))

    def reset(self, player):
        key = self.random.choice(KEYS)
        server_state = self.game.memory_game.server_states[player.server]
        party = server_state.players[player.uuid].groups
        player.run(f"puzzle admin reset {player.name} {key}", "puzzle.admin")
        self.resets[key, party["party"]] += 1
        for other in self.game.clients.values():
            now = self.game.memory_game.server_states[other.server].players.get(other.uuid)
            in_party = self.kinds[key] == "isShared" and (now is None or now.groups == party)
            if other is player or in_party:
                self.standing[other.uuid, key] = 0

    def publish(self, _):
        puzzle = self.random.choice(PUZZLES)
        self.puzzles[puzzle["id"]] = self.dress(puzzle)
        self.game.publish(*self.entries())

    def restart(self, _):
        self.game.restart_hub()

    def empty_frame(self, player):
        self.game.survey(boards.FRAMES[0], player.server, frame={})

    def tally(self):
        for player in self.game.clients.values():
            for effect in player.take("give_item"):
                time, _, key = effect["item"]["material"].lower().partition("_")
                if time == "now":
                    self.paid[player.uuid, key] += 1
                    self.standing[player.uuid, key] += 1
                    assert self.standing[player.uuid, key] == 1, f"{player.name} on {key}"
                elif time == "later":
                    self.paid_later[player.uuid, key] += 1
            player.effects = player.take("take_item")

    def check_picture(self, player):
        plays = [(play.puzzle.id, play.board, play.session.state) for play in self.plays(player)]
        drawn = {
            (block[1:], look.material)
            for _, board, state in plays
            for block, look in board.draw(state).items()
        }
        assert {block for block, _ in drawn} == set(player.drawn)
        assert set(boards.materials(player).items()) <= drawn
        guarded = (b for _, board, s in plays for b in (*board.clickable(s), *board.placeable(s)))
        assert player.guarded == {block[1:] for block in guarded}
        lines = {key: board.lines(state) for key, board, state in plays if board.lines(state)}
        assert {key: each for key, each in player.lines.items() if each} == lines

    def finish(self):
        for name in NAMES:
            if name not in self.online:
                self.join(name, 0)
            self.online[name].walk_to(FAR)
        self.game.wait(5)
        self.tally()
        assert self.paid_later == self.paid
        for player in self.online.values():
            assert (player.drawn, player.guarded, player.playing) == ({}, set(), set())
        assert all(run.ending != "open" for run in self.game.store.runs.values())
        for (name, group), written in self.game.store.facts.items():
            key = name.removesuffix(".n")
            solves = written.value / self.puzzles[key].get("amount", 1)
            if self.kinds[key] == "isShared":
                assert solves <= 1 + self.resets[key, group]
            else:
                assert solves == self.paid[group, key]


@pytest.mark.parametrize("servers", [1, 2])
def test_any_order_of_events(servers):
    solved = set()
    for seed in range(10):
        story = Story(seed, servers)
        for _ in range(400):
            story.step()
        story.finish()
        solved |= {key for _, key in story.paid}
    assert solved == set(KEYS), "The stories should reach the end of every board."
