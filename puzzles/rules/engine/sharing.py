"""Shared puzzles: one record for a group, copied to each member's session."""

from functools import cache
from hashlib import sha256
from typing import Any

from pydantic import TypeAdapter

from puzzles.rules.engine import facts
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.engine.shared_store import GroupRecord
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.notices import GroupMoved
from puzzles.rules.state import Player


@cache
def codec(state_type: Any) -> TypeAdapter[Any]:
    """Turns a board's state into JSON and back."""
    return TypeAdapter(state_type)


def lasts(server_state: ServerState, puzzle: Puzzle) -> bool:
    """Whether a solve is for good. A shared puzzle's is, even for a player who has no group."""
    return puzzle.solve_once or puzzle.shared_by(server_state.rulebook.entries) is not None


def group_of(server_state: ServerState, player: Player, puzzle: Puzzle) -> str | None:
    kind = puzzle.shared_by(server_state.rulebook.entries)
    return kind and facts.group_id(server_state, player, kind)


def members(server_state: ServerState, puzzle: Puzzle, group: str) -> list[Player]:
    kind = puzzle.shared_by(server_state.rulebook.entries)
    return facts.members(server_state, kind, group) if kind else []


def arrive(play: Play) -> None:
    """Take up the group's board with a clean slate. The first to come sets it for the rest."""
    record = _record(play)
    if not (record and _adopt(play, record)):
        _write(play, 0, played_ms=0)


def pull(play: Play) -> None:
    """Copy the group's newest moves, mistakes and cooldown."""
    session, server_state = play.session, play.server_state
    if not (record := _record(play)) or record.version == session.group_version:
        return
    was_locked = play.locked
    session.mistakes += max(0, record.mistakes - session.group_mistakes)
    if record.cooldown_date > server_state.date:
        session.cooldown_until = server_state.now + record.cooldown_date - server_state.date
    _adopt(play, record)
    if play.locked and not was_locked:
        play.reply("play.max_attempts")
    server_state.touch(play.player)
    play.draw()


def push(play: Play, mistakes: int = 0) -> None:
    """Make this session's board, and its new mistakes, the group's."""
    if play.session.group is not None:
        played_ms = play.session.head_start + play.server_state.now - play.session.started_at
        _write(play, mistakes, played_ms)


def _write(play: Play, mistakes: int, played_ms: int) -> None:
    session, server_state, key = play.session, play.server_state, play.puzzle.id
    if session.group is None:
        return
    session.group_version += 1
    session.group_mistakes += mistakes
    record = GroupRecord(
        session.group_version,
        _fingerprint(play),
        codec(play.board.state_type).dump_python(session.state, mode="json"),
        session.group_mistakes,
        server_state.date + play.cooldown_left,
        played_ms,
    )
    server_state.store.set_group_record(key, session.group, record)
    server_state.announce(GroupMoved(key, session.group))


def on_moved(server_state: ServerState, notice: GroupMoved) -> None:
    board = server_state.rulebook.boards.get(notice.puzzle)
    for member in members(server_state, board.puzzle, notice.group) if board else ():
        session = member.sessions.get(notice.puzzle)
        if session and session.group == notice.group:
            pull(Play(server_state, member, session))


def _record(play: Play) -> GroupRecord | None:
    group = play.session.group
    return play.server_state.store.group_record(play.puzzle.id, group) if group else None


def _adopt(play: Play, record: GroupRecord) -> bool:
    session = play.session
    session.group_version, session.group_mistakes = record.version, record.mistakes
    if record.fingerprint != _fingerprint(play):
        return False
    session.moved |= record.played_ms > 0
    own_ms = play.server_state.now - session.started_at
    session.head_start = max(session.head_start, record.played_ms - own_ms)
    shared = codec(play.board.state_type).validate_python(record.state)
    session.state = play.board.adopt(session.state, shared, play)
    return True


def _fingerprint(play: Play) -> str:
    """Equal for boards that can take each other's state, which a variable may prevent."""
    rulebook, puzzle = play.server_state.rulebook, play.puzzle
    usual, fingerprint = rulebook.boards[puzzle.id].puzzle, rulebook.parsed[puzzle.id].fingerprint
    if puzzle is usual or puzzle.layout == usual.layout:
        return fingerprint
    return sha256(f"{fingerprint}{puzzle.layout}".encode()).hexdigest()[:16]
