"""Reopening a puzzle for a player and, if it is shared, for their group."""

from puzzles.rules.engine import chains, facts, sessions, sharing
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.notices import Reset
from puzzles.rules.state import Player


def reset(server_state: ServerState, notice: Reset) -> None:
    server_state.store.reopen(notice.puzzle, notice.player, notice.group)
    server_state.announce(notice)


def on_reset(server_state: ServerState, notice: Reset) -> None:
    """Follow up, among this server's players, a reset that the store already holds."""
    key = notice.puzzle
    if key not in server_state.rulebook.boards:
        return
    for player in server_state.players.values():
        group = sharing.group_of(server_state, player, server_state.board(player, key).puzzle)
        if player.uuid == notice.player:
            if group and group != notice.group and not notice.relayed:
                reset(server_state, Reset(key, player.uuid, group, relayed=True))
            _restart(server_state, player, key)
            chains.admit(server_state, player, key)
        elif group and group == notice.group:
            # One in this group that is there now was earned since the reset, and stands.
            store = server_state.store
            if (
                key in store.reopened(player.uuid)
                or store.completions(player.uuid).get(key, group) != group
            ):
                store.reopen(key, player.uuid, None)
            _restart(server_state, player, key)


def review_solves(server_state: ServerState, player: Player) -> None:
    """Bring a player's lasting solves into line with their groups, and with the rulebook.

    A group's reset concerns one who was away only if they are still in that group.
    """
    boards, store = server_state.rulebook.boards, server_state.store
    for key in sorted(player.solved.intersection(boards)):
        if sharing.lasts(server_state, server_state.board(player, key).puzzle):
            # A publish has made it last.
            store.complete(player.uuid, key, None)
            player.solved.remove(key)
            player.completed.add(key)
    for key in sorted(player.completed.intersection(boards)):
        group = sharing.group_of(server_state, player, server_state.board(player, key).puzzle)
        if not group or key not in store.completions(player.uuid):
            continue
        if store.completions(player.uuid)[key] != group:
            store.keep_completion(player.uuid, key, group)
        elif key in store.reopened(player.uuid):
            store.reopen(key, player.uuid, None)
            _restart(server_state, player, key)


def _restart(server_state: ServerState, player: Player, key: str) -> None:
    if session := player.sessions.get(key):
        sessions.end(Play(server_state, player, session))
    for marks in (player.solved, player.spent, player.stopped):
        marks.discard(key)
    player.completed = set(server_state.store.completions(player.uuid))
    facts.status_changed(server_state, player, key)
    server_state.touch(player)
    server_state.reconsider(player)
