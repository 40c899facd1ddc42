"""What a line of a command action does, as far as its words tell."""

from collections.abc import Iterator
from typing import NamedTuple

from puzzles.rules.flow.fact_values import Write

#: These show, move, build or punish. Any other command may be a reward.
_PAY_NOTHING = frozenset({
    "actionbar", "bc", "bossbar", "broadcast", "clear", "clone", "damage", "effect", "fill",
    "gamerule", "kick", "kill", "me", "msg", "particle", "playsound", "say", "setblock", "spawn",
    "spawnpoint", "stopsound", "tag", "team", "teleport", "tell", "tellraw", "time", "title", "tp",
    "w", "warp", "weather",
})  # fmt: skip
_TAKING = frozenset({"take", "remove", "withdraw"})


class Line(NamedTuple):
    """At most one is set. An entry is named by its id or its name."""

    #: The command's own name.
    pays: str = ""
    triggers: str = ""
    #: The puzzle that it reopens.
    resets: str = ""
    #: The puzzle that it lets the player into.
    admits: str = ""
    writes: Write | None = None


def words_of(commands: str) -> Iterator[list[str]]:
    """Each line's words, from the name of the command that it runs in the end."""
    for line in commands.splitlines():
        words = line.strip().removeprefix("/").split()
        while words:
            words[0] = words[0].lower().rpartition(":")[2]
            if words[0] != "execute" or "run" not in words:
                yield words
                break
            words = words[len(words) - words[::-1].index("run") :]


def read(commands: str) -> Iterator[Line]:
    for name, *rest in words_of(commands):
        if name in ("tw", "typewriter"):
            yield _typewriters(rest)
        elif name == "summon":
            yield Line(pays=name if rest and rest[0].endswith(("item", "experience_orb")) else "")
        elif name not in _PAY_NOTHING and _TAKING.isdisjoint(rest[:2]):
            yield Line(pays=name)


def _typewriters(words: list[str]) -> Line:
    match words:
        case ["trigger" | "fire", entry, *_]:
            return Line(triggers=entry)
        case ["puzzle", "admin", "reset", _, *_, puzzle]:
            return Line(resets=puzzle)
        case ["puzzle", "start" | "join", puzzle]:
            return Line(admits=puzzle)
        case ["facts", "set" | "add" as verb, fact, value, *_]:
            digits = value.removeprefix("-")
            if digits.isascii() and digits.isdecimal() and len(digits) <= 10:
                return Line(writes=Write(fact, "=" if verb == "set" else "+", int(value)))
            return Line(writes=Write(fact, "?"))
    return Line()
