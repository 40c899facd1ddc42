"""Solving puzzles inside a hub: answers are remembered, and long searches run in a child process.

A search holds the GIL, which live play needs. The child imports this module without setting
Django up, so it must import no models.
"""

import logging
from collections.abc import Sequence
from functools import cached_property
from threading import Lock
from typing import NamedTuple

from django.core.cache import caches

from puzzles.rules import catalog
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import board_for
from puzzles.rules.solvers.answers import Answer, NoSolution, Solution, Undecided
from puzzles.rules.solvers.solving import solve
from puzzles.rules.space import Chunk
from puzzles.rules.terrain import Terrain
from stats.core import processes

logger = logging.getLogger(__name__)

#: The share of a search's bound that takes a few milliseconds, and is not worth a process.
_GLANCE = 0.003
_REMEMBERED = 20_000
FAILED = Undecided("The search failed; the hub's log says why.")

_chunks: dict[str, tuple[Chunk, ...]] = {}
_searching = Lock()


class Walls:
    """A terrain that no longer changes, so that each chunk is hashed only once."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain.all_loaded()

    @cached_property
    def hashes(self) -> dict[Chunk, int]:
        return {
            chunk: hash(
                frozenset((at, real.material, real.solid) for at, real in column.blocks.items())
            )
            for chunk, column in self.terrain.columns.items()
        }


class Question(NamedTuple):
    parsed: catalog.Parsed
    puzzle: Puzzle
    walls: Walls

    @property
    def chunks(self) -> tuple[Chunk, ...]:
        """The chunks whose real blocks can bear on the answer."""
        if (chunks := _chunks.get(self.parsed.fingerprint)) is None:
            watched = (c for box in board_for(self.puzzle).watched() for c in box.chunks())
            chunks = tuple({*watched, *(block.chunk for block in self.puzzle.anchors)})
            if len(_chunks) > _REMEMBERED:
                _chunks.clear()
            _chunks[self.parsed.fingerprint] = chunks
        return chunks

    @property
    def terrain(self) -> Terrain:
        columns = self.walls.terrain.columns
        return Terrain({chunk: columns[chunk] for chunk in self.chunks if chunk in columns})

    @property
    def key(self) -> str:
        if not self.walls.hashes:
            return self.parsed.fingerprint
        frames = map(self.walls.terrain.frame, self.puzzle.anchors)
        walls = hash((*map(self.walls.hashes.get, self.chunks), *frames))
        return f"{self.parsed.fingerprint}.{walls}"


def answer(parsed: catalog.Parsed, terrain: Terrain | None = None) -> Answer:
    """What ``solve`` answers, at no cost to live play."""
    if not isinstance(parsed.entry, Puzzle):
        return NoSolution("This is not a puzzle that can run.")
    return answers([Question(parsed, parsed.entry, Walls(terrain or Terrain()))])[0]


def answers(questions: Sequence[Question]) -> list[Answer]:
    keys = [question.key for question in questions]
    remembered = caches["solutions"]
    found = remembered.get_many(keys)
    unknown = {key: each for key, each in zip(keys, questions, strict=True) if key not in found}
    easy = {key: settled for key, each in unknown.items() if (settled := _at_a_glance(each))}
    remembered.set_many({key: each for key, each in easy.items() if each is not FAILED})
    found |= easy
    if hard := [key for key in unknown if key not in easy]:
        # One child at a time; whoever waited may find that it has answered for them too.
        with _searching:
            found |= remembered.get_many(hard)
            left = [key for key in hard if key not in found]
            found |= zip(left, _in_child([unknown[key] for key in left]), strict=True)
            remembered.set_many({key: found[key] for key in left if found[key] is not FAILED})
    return [found[key] for key in keys]


def _at_a_glance(question: Question) -> Answer | None:
    try:
        found = solve(question.puzzle, question.terrain, effort=_GLANCE)
    except Exception:
        # One puzzle's solver must not stop the checks of the whole draft.
        logger.exception("The solver failed on %s.", question.puzzle.id)
        return FAILED
    unsure = isinstance(found, Undecided) or (isinstance(found, Solution) and not found.shortest)
    return None if unsure and catalog.board_type(question.puzzle).searches else found


def _in_child(questions: list[Question]) -> list[Answer]:
    if not questions:
        return []
    work = [(question.parsed.data, question.terrain) for question in questions]
    try:
        return processes.call(_search, work)
    except OSError as cause:
        logger.warning("A search failed: %s", cause)
        return [FAILED] * len(questions)


def _search(work: list[tuple[catalog.EntryData, Terrain]]) -> list[Answer]:
    entries = ((catalog.parse(data).entry, terrain) for data, terrain in work)
    return [solve(entry, terrain) for entry, terrain in entries if isinstance(entry, Puzzle)]
