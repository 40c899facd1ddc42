"""Chains: which puzzle a player is led to next."""

from collections.abc import Iterator

from puzzles.rules.engine.facts import is_solved
from puzzles.rules.engine.server_state import Realm
from puzzles.rules.engine.shared_store import ChainStep
from puzzles.rules.entries.chains import Chain
from puzzles.rules.notices import PlayerChanged
from puzzles.rules.state import Player, Run


def can_start(realm: Realm, chain: Chain) -> bool:
    puzzles = chain.puzzle_entry_ids
    return bool(puzzles) and all(map(realm.rulebook.can_be_won, puzzles))


def start(realm: Realm, player: Player, chain: Chain) -> bool:
    """Lead the player to the chain's first unsolved puzzle, or on from where they are in it.

    With none left there is nothing to earn, so the chain's reward cannot be had by restarting it.
    """
    step = realm.ledger.chains(player.uuid).get(chain.id)
    if (
        not step
        or step.puzzle not in chain.puzzle_entry_ids
        or is_solved(realm, player, step.puzzle)
    ):
        first = _next_unsolved(realm, player, chain, 0)
        step = ChainStep(first, realm.date) if first else None
    if step and can_start(realm, chain):
        _lead(realm, player, chain, step)
        return True
    return False


def resume(realm: Realm, player: Player) -> None:
    """Let an arriving player into the puzzles that their chains have reached."""
    for step in realm.ledger.chains(player.uuid).values():
        player.admitted.add(step.puzzle)


def advance(realm: Realm, player: Player, solved: str) -> None:
    for chain, step in _waiting_on(realm, player, solved):
        position = chain.puzzle_entry_ids.index(solved)
        if following := _next_unsolved(realm, player, chain, position + 1):
            _lead(realm, player, chain, step._replace(puzzle=following))
            continue
        realm.ledger.set_chain(player.uuid, chain.id, None)
        time_ms = max(0, realm.date - step.start_date)
        run = Run(realm.new_id(), chain.id, player.uuid, step.start_date, "solved", time_ms, 1)
        realm.ledger.record(run, 1)
        realm.fire(player, chain.on_chain_complete)


def fail(realm: Realm, player: Player, puzzle: str) -> None:
    for chain, _ in _waiting_on(realm, player, puzzle):
        realm.fire(player, chain.on_chain_fail)
        if chain.reset_on_fail:
            realm.ledger.set_chain(player.uuid, chain.id, None)


def drop_all(realm: Realm, player: Player) -> None:
    for chain in list(realm.ledger.chains(player.uuid)):
        realm.ledger.set_chain(player.uuid, chain, None)


def admit(realm: Realm, player: Player, puzzle: str) -> None:
    player.admitted.add(puzzle)
    player.stopped.discard(puzzle)
    realm.touch(player)
    realm.reconsider(player)


def _lead(realm: Realm, player: Player, chain: Chain, step: ChainStep) -> None:
    realm.ledger.set_chain(player.uuid, chain.id, step)
    if realm.is_here(player):
        admit(realm, player, step.puzzle)
    else:
        realm.announce(PlayerChanged(player.uuid))


def _next_unsolved(realm: Realm, player: Player, chain: Chain, position: int) -> str | None:
    left = chain.puzzle_entry_ids[position:]
    return next((str(key) for key in left if not is_solved(realm, player, key)), None)


def _waiting_on(realm: Realm, player: Player, puzzle: str) -> Iterator[tuple[Chain, ChainStep]]:
    if puzzle not in realm.rulebook.chained:
        return
    for key, step in list(realm.ledger.chains(player.uuid).items()):
        chain = realm.entry(player, key)
        if isinstance(chain, Chain) and step.puzzle == puzzle and puzzle in chain.puzzle_entry_ids:
            yield chain, step
