"""Areas as they are stored, and a game that keeps track of the real blocks which they set."""

from tests.support.entries import at, entry
from tests.support.game import Game

INSIDE, OUTSIDE = (10.5, 64, 18.5), (10.5, 64, 21.5)
DOOR = (19, 64, 19)


def box(low, high):
    return {"from": at(*low), "to": at(*high)}


def area(*components, key="room", east=0, **fields):
    """Twenty-one blocks square, with its floor at 64."""
    corners = box((east, 64, 0), (east + 20, 70, 20))
    return entry(key, "puzzle_area", components=list(components), **corners | fields)


def part(key, kind, block, condition=None, **fields):
    return {"id": key, "kind": kind, "position": at(*block), "condition": condition, **fields}


def count(mod, least, most=None, **fields):
    return {"mod": mod, "min": least, "max": most, **fields}


def follows(target, **fields):
    return {"mod": "COMPONENT_STATE", "target": target, **fields}


def door(condition, key="door", block=DOOR):
    return part(key, "DISAPPEARING_BLOCK", block, condition)


def plate(key="plate", block=(5, 64, 15), **fields):
    return part(key, "PRESSURE_PLATE", block, **{"activableByPlayers": True} | fields)


ANY_TIME = count("TIME", 0)


class AreaGame(Game):
    def block(self, cell):
        """What the hub last set there, or None."""
        found = (each for each in reversed(self.world) if each.get("block") == at(*cell))
        return next((each["material"] for each in found), None)

    @property
    def is_open(self):
        return {"AIR": True, "OBSIDIAN": False}[self.block(DOOR)]

    def power(self, cell, powered=True):
        self.survey(cell, material="REDSTONE_LAMP", powered=powered)

    def runs(self, player, key="room"):
        runs = self.store.runs.values()
        return [run for run in runs if (run.player, run.entry) == (player.uuid, key)]

    def endings(self, player, key="room"):
        return [run.ending for run in self.runs(player, key)]

    def without_features(self):
        self.memory_game.server_states[0].features = frozenset()
        return self
