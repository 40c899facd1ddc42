"""Positions in a world that a server does not have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache

from puzzles.content.validation.rooms import moved
from puzzles.rules import catalog
from puzzles.rules.entries.fields import Position
from puzzles.rules.problems import Correction, Path, Problem, warning
from puzzles.rules.typewriter.values import value_at
from puzzles.servers.blocks.reading import KnownWorld

NO_SUCH_WORLD = "no_such_world"


def missing_worlds(parsed: catalog.Parsed, running: Sequence[KnownWorld]) -> Iterator[Problem]:
    """``running`` has the world of each server that runs the entry."""
    listed = [each for each in running if each.has_list]
    for name, positions in _by_world(parsed).items() if listed else ():
        if not (lacking := [each for each in listed if each.lacks(name)]):
            continue
        servers, path = ", ".join(str(each.server) for each in lacking), next(iter(positions))
        message = (
            f"There is no world named {name} on {servers}. Typewriter then uses the main world."
        )
        shared = [w.name for w in listed[0].worlds if not any(e.lacks(w.name) for e in listed)]
        # Where another server has that world, no one name is right.
        if shared and lacking == listed:
            [meant] = get_close_matches(name, shared, 1) or shared[:1]
            fix = Correction(f"Use the world {meant}", (*path, "world"), meant)
            yield warning(NO_SUCH_WORLD, path, message, fix)
        else:
            yield warning(NO_SUCH_WORLD, path, message)


def in_world(parsed: catalog.Parsed, path: Path, world: str) -> dict[Path, object]:
    """The position at a path, and all that share its world, as they would be in another."""
    [positions] = (each for each in _by_world(parsed).values() if path in each)
    return {at: moved(value_at(parsed.data, at), it, world=world) for at, it in positions.items()}


@lru_cache(maxsize=20_000)
def _by_world(parsed: catalog.Parsed) -> dict[str, dict[Path, Position]]:
    found: dict[str, dict[Path, Position]] = defaultdict(dict)
    for path, position in parsed.entry.values_of(Position) if parsed.entry else ():
        is_variable = any(path[: len(each.path)] == each.path for each in parsed.variables)
        if position.is_set and position.world and not is_variable:
            found[position.world][path] = position
    return found
