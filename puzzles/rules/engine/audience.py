"""Who is offered which puzzle: nearness, filters and criteria."""

from puzzles.rules import catalog
from puzzles.rules.engine import facts, sessions, sharing
from puzzles.rules.engine.nearness import Nearness
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import OwnBoards, Realm
from puzzles.rules.entries.facts import CriteriaAudience
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import board_for
from puzzles.rules.state import Player


def locate(realm: Realm, player: Player) -> None:
    """Note which puzzles a player is now near, and have their sessions follow."""
    nearby = realm.rulebook.nearness.at(player.position)
    if own := realm.own_boards.get(player.uuid):
        nearby = nearby.difference(own.boards) | own.nearness.at(player.position)
    if nearby != player.nearby:
        set_nearby(realm, player, nearby)
        realm.reconsider(player)
    # Even if it is equal, since ``move`` looks for the very object.
    player.nearby = nearby


def set_nearby(realm: Realm, player: Player, nearby: frozenset[str]) -> None:
    for key in player.nearby - nearby:
        realm.near.get(key, {}).pop(player.uuid, None)
    for key in nearby:
        realm.near.setdefault(key, {})[player.uuid] = player
    player.nearby = nearby
    player.spent &= nearby
    realm.touch(player)


def own_boards(realm: Realm, player: Player) -> OwnBoards | None:
    """The boards that a player's variables change."""
    boards = {}
    for parsed in realm.rulebook.variable_puzzles if player.variables else ():
        puzzle = catalog.with_values(parsed, player.variables)
        if isinstance(puzzle, Puzzle) and puzzle is not parsed.entry:
            boards[puzzle.id] = board_for(puzzle)
    return OwnBoards(boards, Nearness(b.puzzle for b in boards.values())) if boards else None


def reconsider(realm: Realm, player: Player) -> None:
    for play in Play.of_player(realm, player):
        regrouped = play.session.group != sharing.group_of(realm, player, play.puzzle)
        if (regrouped or not _offered(realm, player, play.puzzle.id)) and (
            not sessions.expire_if_due(play)
        ):
            sessions.end(play)
    for key in sorted(player.nearby.difference(player.sessions)):
        if _offered(realm, player, key) and realm.cascade.allow_start(player.uuid, key):
            sessions.start(realm, player, key)
    _plan_recheck(realm, player)


def claim_group_solves(realm: Realm, player: Player) -> None:
    """Give a player the completions that their groups earned without them."""
    kinds = realm.rulebook.sharing_groups
    groups = {group for kind in kinds if (group := facts.group_id(realm, player, kind))}
    for key, group in sorted(realm.ledger.group_solves(groups)) if groups else ():
        if key in realm.rulebook.boards and not facts.is_solved(realm, player, key):
            puzzle = realm.board(player, key).puzzle
            if sharing.group_of(realm, player, puzzle) == group:
                sessions.share_in_solve(realm, player, puzzle, group)


def _offered(realm: Realm, player: Player, key: str) -> bool:
    if player.dead or key not in player.nearby or key in player.stopped or key in player.spent:
        return False
    return (
        not facts.is_solved(realm, player, key)
        and (key in player.admitted or _passes_filters(realm, player, key))
        and facts.hold_for(realm, player, realm.board(player, key).puzzle.criteria)
    )


def _passes_filters(realm: Realm, player: Player, key: str) -> bool:
    """Whether some path of open filters leads down to the puzzle from an entry under none."""
    seen, waiting = {key}, [key]
    while waiting:
        filters = realm.rulebook.filters.get(waiting.pop())
        if not filters:
            return True
        for each in filters:
            audience = realm.entry(player, each.id)
            if each.id not in seen and isinstance(audience, CriteriaAudience):
                seen.add(each.id)
                if facts.hold_for(realm, player, audience.criteria) != audience.inverted:
                    waiting.append(each.id)
    return False


def _plan_recheck(realm: Realm, player: Player) -> None:
    gating = {fact for key in player.nearby for fact in realm.rulebook.fading.get(key, ())}
    dates = [date for fact in gating if (date := facts.next_change(realm, player, fact))]
    if dates or player.recheck_at is not None:
        due_at = realm.now + min(dates) - realm.date if dates else None
        player.recheck_at = due_at and realm.remind(player, due_at)
        realm.touch(player)
