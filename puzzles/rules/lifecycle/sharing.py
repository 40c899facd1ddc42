"""Shared puzzles: one record for a group, copied to each member's session."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from puzzles.rules.entries.facts import Fact
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.ledger import GroupRecord
from puzzles.rules.lifecycle import facts
from puzzles.rules.lifecycle.play import Play
from puzzles.rules.notices import GroupMoved
from puzzles.rules.realm import Realm
from puzzles.rules.state import Player


@cache
def codec(state_type: Any) -> TypeAdapter[Any]:
    """Turns a board's state into JSON and back."""
    return TypeAdapter(state_type)


def group_kind(realm: Realm, puzzle: Puzzle) -> str | None:
    """The group entry by which a puzzle is shared, if it is."""
    fact = realm.rulebook.get(puzzle.fact, Fact) if puzzle.shares_progress else None
    return fact.group if fact and fact.group in realm.rulebook.entries else None


def group_of(realm: Realm, player: Player, puzzle: Puzzle) -> str | None:
    kind = group_kind(realm, puzzle)
    return kind and facts.group_id(realm, player, kind)


def members(realm: Realm, puzzle: Puzzle, group: str) -> list[Player]:
    kind = group_kind(realm, puzzle)
    return facts.members(realm, kind, group) if kind else []


def pull(play: Play, *, arriving: bool = False) -> None:
    """Copy the group's newest moves. One who arrives gets its board, but a clean slate."""
    session, realm = play.session, play.realm
    record = session.group and realm.ledger.group_record(play.puzzle.id, session.group)
    if not record or record.version == session.group_version:
        return
    was_locked = play.locked
    if not arriving:
        session.mistakes += max(0, record.mistakes - session.group_mistakes)
        if record.cooldown_date > realm.date:
            session.cooldown_until = realm.now + record.cooldown_date - realm.date
    session.group_version, session.group_mistakes = record.version, record.mistakes
    if record.fingerprint == realm.rulebook.fingerprint(play.puzzle.id):
        shared = codec(play.board.state_type).validate_python(record.state)
        session.state = play.board.adopt(session.state, shared, play)
    if play.locked and not was_locked:
        play.reply("play.max_attempts")
    realm.touch(play.player)
    if not arriving:
        play.draw()


def push(play: Play, mistakes: int = 0) -> None:
    """Make this session's board, and its new mistakes, the group's."""
    session, realm, key = play.session, play.realm, play.puzzle.id
    if session.group is None:
        return
    session.group_version += 1
    session.group_mistakes += mistakes
    record = GroupRecord(
        session.group_version,
        realm.rulebook.fingerprint(key) or "",
        codec(play.board.state_type).dump_python(session.state, mode="json"),
        session.group_mistakes,
        realm.date + play.cooldown_left,
    )
    realm.ledger.set_group_record(key, session.group, record)
    realm.announce(GroupMoved(key, session.group))


def on_moved(realm: Realm, notice: GroupMoved) -> None:
    for play in Play.at_puzzle(realm, notice.puzzle):
        if play.session.group == notice.group:
            pull(play)
