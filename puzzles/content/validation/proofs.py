"""The solvers' answers as problems, among the walls that each game server last reported."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from puzzles.content.queries.releases import live_release_id, rulebook_of
from puzzles.content.validation.solver_pool import Question, Walls, answers
from puzzles.rules import catalog
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.problems import Problem, counted, error, note, warning
from puzzles.rules.solvers.answers import Answer, NoSolution, Solution, Undecided
from puzzles.rules.terrain import Terrain
from puzzles.servers.terrain import load_terrain

_NOWHERE = Walls(Terrain())


class Proofs:
    def __init__(self, servers: Mapping[str, int]) -> None:
        """``servers`` gives each game server's key, by name."""
        self._servers = servers
        self._walls = cache(lambda name: Walls(load_terrain(servers[name])))

    def of(
        self, entries: Sequence[tuple[catalog.Parsed, list[str] | None]]
    ) -> Iterator[tuple[int, Problem]]:
        """Each entry comes with the servers that run it, and each problem with its index."""
        asked = [
            (index, server, question)
            for index, (parsed, servers) in enumerate(entries)
            for server, question in self._questions(parsed, servers)
        ]
        found: dict[int, dict[Problem, list[str]]] = defaultdict(lambda: defaultdict(list))
        given = answers([question for *_, question in asked])
        for (index, server, question), answer in zip(asked, given, strict=True):
            for problem in _problems(answer, question, server):
                found[index][problem] += [server] if server else []
        for index, problems in found.items():
            for problem, names in problems.items():
                basis = f" This goes by the blocks last reported by {', '.join(names)}."
                yield index, replace(problem, message=problem.message + basis) if names else problem

    def _questions(
        self, parsed: catalog.Parsed, servers: list[str] | None
    ) -> Iterator[tuple[str | None, Question]]:
        puzzle = parsed.entry
        if not isinstance(puzzle, Puzzle) or _is_variable(parsed, puzzle):
            return
        informed = [
            name
            for name in (self._servers if catalog.board_type(puzzle).assumption else ())
            if (servers is None or name in servers)
            and all(block.chunk in self._walls(name).terrain.columns for block in puzzle.anchors)
        ]
        for name in informed:
            yield name, Question(parsed, puzzle, self._walls(name))
        if not informed:
            yield None, Question(parsed, puzzle, _NOWHERE)


def _is_variable(parsed: catalog.Parsed, puzzle: Puzzle) -> bool:
    """Whether a variable decides the board, of which its default then proves nothing."""
    deciding = "timeLimit", "lifespan", "activationRadius"
    return any(each.path[0] in (*deciding, *puzzle.layout) for each in parsed.variables)


def _problems(answer: Answer, question: Question, server: str | None) -> Iterator[Problem]:
    assumed = "" if server else catalog.board_type(question.puzzle).assumption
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
            yield note("solvable", (), f"Solvable in {moves}{terms}. {assumed}".strip())
        case Undecided():
            message = f"Could not decide whether it can be solved. {answer.reason} {assumed}"
            yield warning("undecided", answer.path, message.strip(), answer.correction)
        case NoSolution() if server and _rests_on_old_walls(question, server):
            message = f"{answer.reason} The walls may have changed while it was not live."
            yield warning("old_walls", answer.path, message)
        case NoSolution():
            message = f"{answer.reason} {assumed}".strip()
            yield error("unsolvable", answer.path, message, answer.correction)


def _rests_on_old_walls(question: Question, server: str) -> bool:
    """A server reports only around live puzzles, so an error there could never be cleared."""
    puzzle, watchers = question.puzzle, rulebook_of(live_release_id(), server).watchers
    if all(puzzle.id in watchers.get(block.chunk, ()) for block in puzzle.anchors):
        return False
    return not isinstance(answers([question._replace(walls=_NOWHERE)])[0], NoSolution)
