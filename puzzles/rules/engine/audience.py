"""Who is offered which puzzle: nearness, filters and criteria."""

from puzzles.rules import catalog
from puzzles.rules.engine import facts, sessions, sharing
from puzzles.rules.engine.nearness import Nearness
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import OwnBoards, ServerState
from puzzles.rules.entries.facts import CriteriaAudience
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import board_for
from puzzles.rules.state import Player


def locate(server_state: ServerState, player: Player) -> None:
    """Note which puzzles a player is now near, and have their sessions follow."""
    nearby = server_state.rulebook.nearness.at(player.position)
    if own := server_state.own_boards.get(player.uuid):
        nearby = nearby.difference(own.boards) | own.nearness.at(player.position)
    if nearby != player.nearby:
        set_nearby(server_state, player, nearby)
        server_state.reconsider(player)
    # Even if it is equal, since ``move`` looks for the very object.
    player.nearby = nearby


def set_nearby(server_state: ServerState, player: Player, nearby: frozenset[str]) -> None:
    for key in player.nearby - nearby:
        server_state.near.get(key, {}).pop(player.uuid, None)
    for key in nearby:
        server_state.near.setdefault(key, {})[player.uuid] = player
    player.nearby = nearby
    player.spent &= nearby
    server_state.touch(player)


def own_boards(server_state: ServerState, player: Player) -> OwnBoards | None:
    """The boards that a player's variables change."""
    boards = {}
    for parsed in server_state.rulebook.variable_puzzles if player.variables else ():
        puzzle = catalog.with_values(parsed, player.variables)
        if isinstance(puzzle, Puzzle) and puzzle is not parsed.entry:
            boards[puzzle.id] = board_for(puzzle)
    return OwnBoards(boards, Nearness(b.puzzle for b in boards.values())) if boards else None


def reconsider(server_state: ServerState, player: Player) -> None:
    for play in Play.of_player(server_state, player):
        regrouped = play.session.group != sharing.group_of(server_state, player, play.puzzle)
        if (regrouped or not _offered(server_state, player, play.puzzle.id)) and (
            not sessions.expire_if_due(play)
        ):
            sessions.end(play)
    for key in sorted(player.nearby.difference(player.sessions)):
        if _offered(server_state, player, key) and server_state.cascade.allow_start(
            player.uuid, key
        ):
            sessions.start(server_state, player, key)
    _plan_recheck(server_state, player)


def claim_group_solves(server_state: ServerState, player: Player) -> None:
    """Give a player the completions that their groups earned without them."""
    kinds = server_state.rulebook.sharing_groups
    groups = {group for kind in kinds if (group := facts.group_id(server_state, player, kind))}
    for key, group in sorted(server_state.store.group_solves(groups)) if groups else ():
        if key in server_state.rulebook.boards and not facts.is_solved(server_state, player, key):
            puzzle = server_state.board(player, key).puzzle
            if sharing.group_of(server_state, player, puzzle) == group:
                sessions.share_in_solve(server_state, player, puzzle, group)


def _offered(server_state: ServerState, player: Player, key: str) -> bool:
    if player.dead or key not in player.nearby or key in player.stopped or key in player.spent:
        return False
    return (
        not facts.is_solved(server_state, player, key)
        and (key in player.admitted or _passes_filters(server_state, player, key))
        and facts.hold_for(server_state, player, server_state.board(player, key).puzzle.criteria)
    )


def _passes_filters(server_state: ServerState, player: Player, key: str) -> bool:
    """Whether some path of open filters leads down to the puzzle from an entry under none."""
    seen, waiting = {key}, [key]
    while waiting:
        filters = server_state.rulebook.filters.get(waiting.pop())
        if not filters:
            return True
        for each in filters:
            audience = server_state.entry(player, each.id)
            if each.id not in seen and isinstance(audience, CriteriaAudience):
                seen.add(each.id)
                if facts.hold_for(server_state, player, audience.criteria) != audience.inverted:
                    waiting.append(each.id)
    return False


def _plan_recheck(server_state: ServerState, player: Player) -> None:
    gating = {fact for key in player.nearby for fact in server_state.rulebook.fading.get(key, ())}
    dates = [date for fact in gating if (date := facts.next_change(server_state, player, fact))]
    if dates or player.recheck_at is not None:
        due_at = server_state.now + min(dates) - server_state.date if dates else None
        player.recheck_at = due_at and server_state.remind(player, due_at)
        server_state.touch(player)
