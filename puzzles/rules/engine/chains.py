"""Chains: which puzzle a player is led to next."""

from collections.abc import Iterator

from puzzles.rules.engine.facts import is_solved
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.engine.shared_store import ChainStep
from puzzles.rules.entries.chains import Chain
from puzzles.rules.notices import PlayerChanged
from puzzles.rules.state import Player, Run


def can_start(server_state: ServerState, chain: Chain) -> bool:
    puzzles = chain.puzzle_entry_ids
    return bool(puzzles) and all(map(server_state.rulebook.can_be_won, puzzles))


def start(server_state: ServerState, player: Player, chain: Chain) -> bool:
    """Lead the player to the chain's first unsolved puzzle, or on from where they are in it.

    With none left there is nothing to earn, so the chain's reward cannot be had by restarting it.
    """
    step = server_state.store.chains(player.uuid).get(chain.id)
    if (
        not step
        or step.puzzle not in chain.puzzle_entry_ids
        or is_solved(server_state, player, step.puzzle)
    ):
        first = _next_unsolved(server_state, player, chain, 0)
        step = ChainStep(first, server_state.date) if first else None
    if step and can_start(server_state, chain):
        _lead(server_state, player, chain, step)
        return True
    return False


def resume(server_state: ServerState, player: Player) -> None:
    """Let an arriving player into the puzzles that their chains have reached."""
    for step in server_state.store.chains(player.uuid).values():
        player.admitted.add(step.puzzle)


def advance(server_state: ServerState, player: Player, solved: str) -> None:
    for chain, step in _waiting_on(server_state, player, solved):
        position = chain.puzzle_entry_ids.index(solved)
        if following := _next_unsolved(server_state, player, chain, position + 1):
            _lead(server_state, player, chain, step._replace(puzzle=following))
            continue
        server_state.store.set_chain(player.uuid, chain.id, None)
        time_ms = max(0, server_state.date - step.start_date)
        run = Run(
            server_state.new_id(), chain.id, player.uuid, step.start_date, "solved", time_ms, 1
        )
        server_state.store.record(run)
        server_state.fire(player, chain.on_chain_complete)


def fail(server_state: ServerState, player: Player, puzzle: str) -> None:
    for chain, _ in _waiting_on(server_state, player, puzzle):
        server_state.fire(player, chain.on_chain_fail)
        if chain.reset_on_fail:
            server_state.store.set_chain(player.uuid, chain.id, None)


def drop_all(server_state: ServerState, player: Player) -> None:
    for chain in list(server_state.store.chains(player.uuid)):
        server_state.store.set_chain(player.uuid, chain, None)


def admit(server_state: ServerState, player: Player, puzzle: str) -> None:
    player.admitted.add(puzzle)
    player.stopped.discard(puzzle)
    server_state.touch(player)
    server_state.reconsider(player)


def _lead(server_state: ServerState, player: Player, chain: Chain, step: ChainStep) -> None:
    server_state.store.set_chain(player.uuid, chain.id, step)
    if server_state.is_here(player):
        admit(server_state, player, step.puzzle)
    else:
        server_state.announce(PlayerChanged(player.uuid))


def _next_unsolved(
    server_state: ServerState, player: Player, chain: Chain, position: int
) -> str | None:
    left = chain.puzzle_entry_ids[position:]
    return next((str(key) for key in left if not is_solved(server_state, player, key)), None)


def _waiting_on(
    server_state: ServerState, player: Player, puzzle: str
) -> Iterator[tuple[Chain, ChainStep]]:
    if puzzle not in server_state.rulebook.chained:
        return
    for key, step in list(server_state.store.chains(player.uuid).items()):
        chain = server_state.entry(player, key)
        if isinstance(chain, Chain) and step.puzzle == puzzle and puzzle in chain.puzzle_entry_ids:
            yield chain, step
