"""Reopening a puzzle for a player and, if it is shared, for their group."""

from puzzles.rules.engine import chains, facts, sessions, sharing
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import Realm
from puzzles.rules.notices import Reset
from puzzles.rules.state import Player


def reset(realm: Realm, notice: Reset) -> None:
    realm.ledger.reopen(notice.puzzle, notice.player, notice.group)
    realm.announce(notice)


def on_reset(realm: Realm, notice: Reset) -> None:
    """Follow up, among this server's players, a reset that the ledger already holds."""
    key = notice.puzzle
    if key not in realm.rulebook.boards:
        return
    for player in realm.players.values():
        group = sharing.group_of(realm, player, realm.board(player, key).puzzle)
        if player.uuid == notice.player:
            if group and group != notice.group and not notice.relayed:
                reset(realm, Reset(key, player.uuid, group, relayed=True))
            _restart(realm, player, key)
            chains.admit(realm, player, key)
        elif group and group == notice.group:
            # One in this group that is there now was earned since the reset, and stands.
            if realm.ledger.completions(player.uuid).get(key, group) != group:
                realm.ledger.reopen(key, player.uuid, None)
            _restart(realm, player, key)
        elif notice.group and key in player.completed:
            # The reset does not concern one who has left the group, so they keep their completion.
            realm.ledger.complete(player.uuid, key, group)


def _restart(realm: Realm, player: Player, key: str) -> None:
    if session := player.sessions.get(key):
        sessions.end(Play(realm, player, session))
    for marks in (player.solved, player.spent, player.stopped):
        marks.discard(key)
    player.completed = set(realm.ledger.completions(player.uuid))
    facts.status_changed(realm, player, key)
    realm.touch(player)
    realm.reconsider(player)
