"""The solvers' answers as problems, among the blocks that each game server is known to have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from django.utils import timezone

from puzzles.content.queries.releases import live_release_id, rulebook_of
from puzzles.content.validation.rooms import Room, Visit, is_fixed, rooms_of
from puzzles.content.validation.solver_pool import Question, Walls, answers
from puzzles.content.validation.worlds import missing_worlds
from puzzles.rules import catalog
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.needs import MISSING_BLOCK
from puzzles.rules.problems import Problem, counted, error, note, warning
from puzzles.rules.solvers.answers import Answer, NoSolution, Solution, Undecided
from puzzles.rules.space import Box
from puzzles.rules.terrain import Terrain
from puzzles.servers.blocks.reading import KnownWorld
from puzzles.servers.models import GameServer

ROOM_CHANGED = "room_changed"
#: Blocks that were read from files longer ago than this cannot block a publish.
FRESH = timedelta(minutes=15)
_NOWHERE = Walls(Terrain())
_GAPS = "Part of its room is not known, and was taken to be empty."


class _Stay(NamedTuple):
    visit: Visit
    room: Room


class Proofs:
    def __init__(self) -> None:
        self._worlds = {server.name: KnownWorld(server) for server in GameServer.objects.all()}
        self._serverless = KnownWorld(None)
        release = live_release_id()
        self._live = cache(lambda name: rulebook_of(release, name))

    def of(
        self, entries: Sequence[tuple[catalog.Parsed, list[str] | None]]
    ) -> Iterator[tuple[int, Problem]]:
        """Each entry comes with the servers that run it, and each problem with its index."""
        puzzles: dict[int, Question] = {}
        visits: list[tuple[int, Visit]] = []
        for index, (parsed, servers) in enumerate(entries):
            running = [w for name, w in self._worlds.items() if servers is None or name in servers]
            yield from ((index, problem) for problem in missing_worlds(parsed, running))
            if isinstance(puzzle := parsed.entry, Puzzle) and is_fixed(parsed, puzzle):
                puzzles[index] = Question(parsed, puzzle, _NOWHERE)
                visits += ((index, Visit(parsed, puzzle, world)) for world in running)
        stays = _stays(visits)
        unvisited = ((index, each) for index, each in puzzles.items() if index not in stays)
        stays |= _stays([(i, Visit(q.parsed, q.puzzle, self._serverless)) for i, q in unvisited])
        for index, own in stays.items():
            yield from ((index, problem) for problem in self._gathered(own))
        blind = [i for i in puzzles if not any(each.room.answer for each in stays.get(i, ()))]
        for index, answer in zip(blind, answers([puzzles[i] for i in blind]), strict=True):
            assumed = catalog.board_type(puzzles[index].puzzle).assumption
            yield from ((index, problem) for problem in _problems(answer, assumed))

    def _gathered(self, stays: list[_Stay]) -> Iterator[Problem]:
        """A problem that several servers have is said once."""
        found: dict[Problem, list[tuple[Problem, _Stay]]] = defaultdict(list)
        for stay in stays:
            for problem in self._in_room(*stay):
                found[problem].append((problem, stay))
        for problem, where in found.items():
            # A fix for one server would break the puzzle on another.
            fixes = [each.correction for each, _ in where]
            fix = problem.correction if fixes == [problem.correction] * len(stays) else None
            message = f"{problem.message} {_basis([stay for _, stay in where])}"
            yield replace(problem, message=message, correction=fix)

    def _in_room(self, visit: Visit, room: Room) -> Iterator[Problem]:
        yield from room.problems
        if "schematic" in room.sources and room.sources & {"files", "survey"}:
            message = "A schematic hides the server's own blocks here. Remove it to check those."
            yield warning("hidden_world", (), message)
        missing = {each.path for each in room.problems if each.code == MISSING_BLOCK}
        answer = room.answer
        if answer is None or (isinstance(answer, Undecided) and answer.path in missing):
            return
        if isinstance(answer, NoSolution) and (doubt := self._doubt(visit, room, answer)):
            yield doubt
        else:
            is_assumed = room.has_gaps and not isinstance(answer, NoSolution)
            yield from _problems(answer, _GAPS if is_assumed else "")

    def _doubt(self, visit: Visit, room: Room, answer: NoSolution) -> Problem | None:
        """A warning in place of the error, where the publisher could not clear that."""
        parsed, puzzle, world = visit
        if world.server is None or not room.sources & {"files", "survey"}:
            return None
        if isinstance(answers([Question(parsed, puzzle, _NOWHERE)])[0], NoSolution):
            return None
        live = self._live(world.server.name)
        # A hosted server reports only around live puzzles, and does so at once.
        is_watched = all(puzzle.id in live.watchers.get(at.chunk, ()) for at in puzzle.anchors)
        if "survey" in room.sources and is_watched:
            return None
        if "files" not in room.sources:
            message = f"{answer.reason} The walls may have changed while it was not live."
            return warning("old_walls", answer.path, message)
        if isinstance(played := live.entries.get(puzzle.id), Puzzle) and (
            played.layout == puzzle.layout
        ):
            message = f"It is live, and its room now makes it unsolvable. {answer.reason}"
            return warning(ROOM_CHANGED, answer.path, message)
        times = [each.read_at for each in world.readings(Box(at, at) for at in puzzle.anchors)]
        if any(time and time < timezone.now() - FRESH for time in times):
            message = f"{answer.reason} The walls may have changed since the hub last read them."
            return warning("old_walls", answer.path, message)
        return None


def _stays(visits: list[tuple[int, Visit]]) -> dict[int, list[_Stay]]:
    """By index, the rooms of which something is known."""
    visits = [(i, each) for i, each in visits if each.world.version]
    found = defaultdict(list)
    for (index, visit), room in zip(visits, rooms_of([each for _, each in visits]), strict=True):
        if room.sources:
            found[index].append(_Stay(visit, room))
    return found


def _basis(stays: list[_Stay]) -> str:
    parts = []
    for source, words in (("survey", "last reported by"), ("files", "last saved by")):
        if names := [str(visit.world.server) for visit, room in stays if source in room.sources]:
            parts.append(f"the blocks {words} {', '.join(names)}")
    for source, words in (("schematic", "a schematic"), ("paint", "painted blocks")):
        if any(source in room.sources for _, room in stays):
            parts.append(words)
    return f"This goes by {' and '.join(parts)}."


def _problems(answer: Answer, assumed: str) -> Iterator[Problem]:
    match answer:
        case Solution(starts_in_pocket=True):
            message = (
                f"It can be solved only by a player who starts at {answer.start}, which walls and "
                "blocks shut off. Open a way there, or drop or teleport players in."
            )
            yield warning("sealed_start", (), message)
        case Solution():
            if answer.starts_solved:
                yield warning("starts_solved", (), "The board starts solved.")
            moves = counted(answer.moves, "move") + ("" if answer.shortest else " or fewer")
            players = f", by {answer.players} players" if answer.players > 1 else ""
            group = ", by a group that shares its progress" if answer.needs_group else ""
            start = f", if the player starts inside its walls, at {answer.start}"
            terms = f"{players}{group}{start if answer.start else ''}"
            verdict = note("solvable", (), f"Solvable in {moves}{terms}. {assumed}".strip())
            yield replace(verdict, is_assumed=bool(assumed))
        case Undecided():
            message = f"Could not decide whether it can be solved. {answer.reason} {assumed}"
            yield warning("undecided", answer.path, message.strip(), answer.correction)
        case NoSolution():
            message = f"{answer.reason} {assumed}".strip()
            yield error("unsolvable", answer.path, message, answer.correction)
