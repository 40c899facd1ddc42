"""Chains: which puzzle a player is led to next."""

from collections.abc import Iterator

from puzzles.rules.areas import player_data
from puzzles.rules.areas.earning import LONGEST_STRIDE
from puzzles.rules.engine.facts import is_solved
from puzzles.rules.engine.messenger import PlayerMessenger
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

    With none left it completes only if it never has and could never be played through, so that
    its reward is neither lost nor to be had by restarting it.
    """
    step = server_state.store.chains(player.uuid).get(chain.id)
    if (
        not step
        or step.puzzle not in chain.puzzle_entry_ids
        or is_solved(server_state, player, step.puzzle)
    ):
        first = _next_unsolved(server_state, player, chain, 0)
        step = ChainStep(first, server_state.date) if first else None
        if step:
            played = any(_has_begun(server_state, player, key) for key in chain.puzzle_entry_ids)
            _set_untimed(server_state, player, chain, untimed=played)
    if not can_start(server_state, chain):
        return False
    if step:
        _lead(server_state, player, chain, step)
    elif _is_owed(server_state, player, chain):
        _complete(server_state, player, chain, server_state.date)
    else:
        return False
    return True


def resume(server_state: ServerState, player: Player) -> None:
    """Let an arriving player into the puzzles that their chains have reached."""
    for step in list(server_state.store.chains(player.uuid).values()):
        player.admitted.add(step.puzzle)
        if step.puzzle not in player.solved and is_solved(server_state, player, step.puzzle):
            # Under another UUID of theirs, which may have had the chain's reward too.
            pass_over(server_state, player, step.puzzle)


def pass_over(server_state: ServerState, player: Player, solved: str) -> None:
    """``advance``, for a puzzle that was not played just now. It completes no chain twice."""
    for chain, step in _waiting_on(server_state, player, solved):
        position = chain.puzzle_entry_ids.index(solved)
        if following := _next_unsolved(server_state, player, chain, position + 1):
            _set_untimed(server_state, player, chain, untimed=True)
            _lead(server_state, player, chain, step._replace(puzzle=following))
        elif player_data.has(server_state, player.uuid, "chain", chain.id):
            server_state.store.set_chain(player.uuid, chain.id, None)
        else:
            _complete(server_state, player, chain, server_state.date)


def advance(server_state: ServerState, player: Player, solved: str) -> None:
    for chain, step in _waiting_on(server_state, player, solved):
        position = chain.puzzle_entry_ids.index(solved)
        if following := _next_unsolved(server_state, player, chain, position + 1):
            _lead(server_state, player, chain, step._replace(puzzle=following))
        else:
            _complete(server_state, player, chain, step.start_date)


def fail(server_state: ServerState, player: Player, puzzle: str) -> None:
    for chain, _ in _waiting_on(server_state, player, puzzle):
        snippet = "play.chain_ended" if chain.reset_on_fail else "play.chain_failed"
        PlayerMessenger(server_state, player).reply(snippet, chain=chain.label)
        server_state.fire(player, chain.on_chain_fail)
        if chain.reset_on_fail:
            server_state.store.set_chain(player.uuid, chain.id, None)


def drop_all(server_state: ServerState, player: Player, *, quietly: bool = False) -> None:
    for key in list(server_state.store.chains(player.uuid)):
        server_state.store.set_chain(player.uuid, key, None)
        if not quietly and (chain := server_state.rulebook.get(key, Chain)):
            PlayerMessenger(server_state, player).reply("play.chain_ended", chain=chain.label)


def admit(server_state: ServerState, player: Player, puzzle: str) -> None:
    player.admitted.add(puzzle)
    player.stopped.discard(puzzle)
    server_state.touch(player)
    server_state.reconsider(player)


def _is_owed(server_state: ServerState, player: Player, chain: Chain) -> bool:
    kept = server_state.store.area_data(player.uuid)
    return player_data.name_of("chain", chain.id) not in kept and all(
        layout.area.reward_once
        if (layout := server_state.rulebook.areas.get(key))
        else key in player.completed and key not in player.solved
        for key in chain.puzzle_entry_ids
    )


def _complete(server_state: ServerState, player: Player, chain: Chain, start_date: int) -> None:
    server_state.store.set_chain(player.uuid, chain.id, None)
    player_data.earn(server_state, player.uuid, "chain", chain.id)
    untimed = _set_untimed(server_state, player, chain, untimed=False)
    # A time of 0 is none.
    time_ms = 0 if untimed else max(0, server_state.date - start_date)
    run = Run(server_state.new_id(), chain.id, player.uuid, start_date, "solved", time_ms, 1)
    server_state.store.record(run)
    server_state.fire(player, chain.on_chain_complete)


def _has_begun(server_state: ServerState, player: Player, key: str) -> bool:
    if session := player.sessions.get(key):
        return session.moved
    if visit := player.visits.get(key):
        run = visit.run
        return not run or run.tainted or run.actions > 0 or run.steps > LONGEST_STRIDE
    return is_solved(server_state, player, key)


def _set_untimed(server_state: ServerState, player: Player, chain: Chain, *, untimed: bool) -> bool:
    """Note whether this way through the chain had a head start. Returns what was noted before."""
    before = player_data.has(server_state, player.uuid, "untimed", chain.id)
    if before != untimed:
        name = player_data.name_of("untimed", chain.id)
        server_state.store.set_area_data(player.uuid, name, untimed or None)
    return before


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
