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
            if server_state.store.completions(player.uuid).get(key, group) != group:
                server_state.store.reopen(key, player.uuid, None)
            _restart(server_state, player, key)
        elif notice.group and key in player.completed:
            # The reset does not concern one who has left the group, so they keep their completion.
            server_state.store.complete(player.uuid, key, group)


def _restart(server_state: ServerState, player: Player, key: str) -> None:
    if session := player.sessions.get(key):
        sessions.end(Play(server_state, player, session))
    for marks in (player.solved, player.spent, player.stopped):
        marks.discard(key)
    player.completed = set(server_state.store.completions(player.uuid))
    facts.status_changed(server_state, player, key)
    server_state.touch(player)
    server_state.reconsider(player)
