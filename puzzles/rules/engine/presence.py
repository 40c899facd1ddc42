"""Players coming, going and dying."""

from collections.abc import Mapping
from math import floor

from puzzles.rules import events
from puzzles.rules.areas import guards, visits
from puzzles.rules.engine import audience, chains, facts, resets, sessions, sharing
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.named_commands import readdressed
from puzzles.rules.notices import GroupSolved
from puzzles.rules.state import Player
from puzzles.rules.texts.storable import flaw_in

MOST_PLAYERS = 20_000
LONGEST_VALUE = 100_000


def join(server_state: ServerState, event: events.Join) -> None:
    player = server_state.players.get(event.player)
    if player is None:
        if len(server_state.players) >= MOST_PLAYERS:
            raise events.BadEventError(f"A server may have {MOST_PLAYERS} players at most.")
        player = server_state.players[event.player] = Player(
            event.player, event.name, event.position
        )
    sessions.end_lapsed(server_state, player)
    facts.recount(server_state, player)
    player.name, player.groups, player.position = event.name, event.groups, event.position
    player.is_nameless = False
    catch_up(server_state, player)
    if event.mode and event.mode != player.mode:
        visits.set_mode(server_state, player, event.mode)
    move(server_state, player, event.position, appears=True)


def catch_up(server_state: ServerState, player: Player) -> None:
    """Bring a player up to date with what happened elsewhere."""
    player.completed = set(server_state.store.completions(player.uuid))
    for reward in server_state.store.collect(player.uuid):
        PlayerMessenger(server_state, player).emit(readdressed(reward, player.uuid, player.name))
    chains.resume(server_state, player)
    visits.recount_bonuses(server_state, player)
    regroup(server_state, player)


def regroup(server_state: ServerState, player: Player) -> None:
    facts.recount(server_state, player)
    resets.review_solves(server_state, player)
    audience.claim_group_solves(server_state, player)
    server_state.touch(player)
    server_state.reconsider(player)


def move(
    server_state: ServerState, player: Player, position: events.Point, *, appears: bool = False
) -> bool:
    """False if that changed nothing but their position, as with most moves."""
    world = position.world
    changed_world = world != player.position.world
    ground = server_state.rulebook.ground(
        world, floor(position.x), floor(position.y), floor(position.z)
    )
    if (
        ground.plain is player.nearby
        and ground.within_reach is player.within_reach
        and not (changed_world or player.visits or player.variables)
    ):
        player.position = position
        return False
    if changed_world:
        facts.recount(server_state, player)
    before, player.position = player.position, position
    audience.locate(server_state, player)
    if changed_world:
        regroup(server_state, player)
    if not server_state.rulebook.cooperative.isdisjoint(player.sessions):
        sessions.on_moved(server_state, player)
    if ground.within_reach is not player.within_reach:
        guards.follow(server_state, player, ground.within_reach)
    if ground.in_area or player.visits:
        visits.follow(server_state, player, None if appears else before.block)
    return True


def keep_positions(server_state: ServerState, known: Mapping[str, Player]) -> None:
    """A move that changes nothing else is not stored, so a stored position may be long past."""
    for player in server_state.players.values():
        at = known.get(player.uuid, player).position
        ground = server_state.rulebook.ground(at.world, floor(at.x), floor(at.y), floor(at.z))
        is_plain = ground.plain == player.nearby and not (player.visits or player.variables)
        if (
            is_plain
            and ground.within_reach == player.within_reach
            and at.world == player.position.world
        ):
            player.position = at


def set_values(server_state: ServerState, player: Player, event: events.Values) -> None:
    asked = server_state.rulebook.asked
    facts.recount(server_state, player)
    player.placeholders |= {k: v for k, v in event.placeholders.items() if k in asked}
    player.variables |= {
        key: _storable(server_state, key, value)
        for key, value in event.variables.items()
        if key in asked
    }
    own = audience.own_boards(server_state, player)
    for play in Play.of_player(server_state, player):
        board = (own and own.boards.get(play.puzzle.id)) or server_state.rulebook.boards[
            play.puzzle.id
        ]
        if board.puzzle.layout != play.puzzle.layout:
            sessions.end(play)
    server_state.set_own_boards(player, own)
    audience.locate(server_state, player)
    regroup(server_state, player)


def _storable(server_state: ServerState, key: str, value: object) -> object:
    """None, which selects the field's default, for a value that would spoil its player's state."""
    flaw = flaw_in(value)
    if not flaw and len(repr(value)) > LONGEST_VALUE:
        flaw = f"It is longer than {LONGEST_VALUE:,} characters."
    if flaw:
        server_state.warnings.add(f"A value of the variable {key} was left out. {flaw}")
    return None if flaw else value


def die(server_state: ServerState, player: Player) -> None:
    visits.abandon(server_state, player)
    forget(server_state, player)
    player.dead = True
    if player.stay:
        player.stay.glassing = False


def respawn(server_state: ServerState, player: Player, position: events.Point) -> None:
    move(server_state, player, position, appears=True)
    player.dead = False
    visits.respawn(server_state, player)
    regroup(server_state, player)


def forget(server_state: ServerState, player: Player) -> None:
    """Wipe all that lasts only until a death."""
    sessions.end_all(server_state, player)
    facts.recount(server_state, player)
    player.solved, player.admitted, player.stopped = set(), set(), set()
    player.spent, player.visited = set(), set()
    chains.drop_all(server_state, player)
    server_state.touch(player)


def leave(server_state: ServerState, player: Player) -> None:
    # Gone first, so that their boards are not erased for a client that is no longer there.
    del server_state.players[player.uuid]
    facts.recount(server_state, player)
    sessions.end_all(server_state, player)
    visits.abandon(server_state, player)
    guards.follow(server_state, player, frozenset())
    audience.set_nearby(server_state, player, frozenset())
    server_state.set_own_boards(player, None)


def on_group_solved(server_state: ServerState, notice: GroupSolved) -> None:
    if board := server_state.rulebook.boards.get(notice.puzzle):
        for member in sharing.members(server_state, board.puzzle, notice.group):
            audience.claim_group_solves(server_state, member)
            server_state.reconsider(member)
