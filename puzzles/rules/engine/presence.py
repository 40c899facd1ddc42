"""Players coming, going and dying."""

from math import floor

from puzzles.rules import events
from puzzles.rules.areas import visits
from puzzles.rules.engine import audience, chains, facts, sessions, sharing
from puzzles.rules.engine.messenger import Voice
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import Realm
from puzzles.rules.notices import GroupSolved
from puzzles.rules.state import Player

MOST_PLAYERS = 20_000


def join(realm: Realm, event: events.Join) -> None:
    player = realm.players.get(event.player)
    if player is None:
        if len(realm.players) >= MOST_PLAYERS:
            raise events.BadEventError(f"A server may have {MOST_PLAYERS} players at most.")
        player = realm.players[event.player] = Player(event.player, event.name, event.position)
    facts.recount(realm, player)
    player.name, player.groups, player.position = event.name, event.groups, event.position
    catch_up(realm, player)
    if event.mode and event.mode != player.mode:
        visits.set_mode(realm, player, event.mode, arriving=True)
    move(realm, player, event.position)


def catch_up(realm: Realm, player: Player) -> None:
    """Bring a player up to date with what happened elsewhere."""
    player.completed = set(realm.ledger.completions(player.uuid))
    for reward in realm.ledger.collect(player.uuid):
        Voice(realm, player).emit(reward)
    chains.resume(realm, player)
    visits.recount_bonuses(realm, player)
    regroup(realm, player)


def regroup(realm: Realm, player: Player) -> None:
    facts.recount(realm, player)
    audience.claim_group_solves(realm, player)
    realm.touch(player)
    realm.reconsider(player)


def move(realm: Realm, player: Player, position: events.Point) -> bool:
    """False if that changed nothing but their position, as with most moves."""
    world = position.world
    changed_world = world != player.position.world
    ground = realm.rulebook.ground(world, floor(position.x), floor(position.y), floor(position.z))
    if ground.plain is player.nearby and not (changed_world or player.visits or player.variables):
        player.position = position
        return False
    if changed_world:
        facts.recount(realm, player)
    player.position = position
    audience.locate(realm, player)
    if changed_world:
        regroup(realm, player)
    if not realm.rulebook.cooperative.isdisjoint(player.sessions):
        sessions.on_moved(realm, player)
    if ground.in_area or player.visits:
        visits.follow(realm, player)
    return True


def set_values(realm: Realm, player: Player, event: events.Values) -> None:
    asked = realm.rulebook.asked
    facts.recount(realm, player)
    player.placeholders |= {k: v for k, v in event.placeholders.items() if k in asked}
    player.variables |= {k: v for k, v in event.variables.items() if k in asked}
    own = audience.own_boards(realm, player)
    for play in Play.of_player(realm, player):
        board = (own and own.boards.get(play.puzzle.id)) or realm.rulebook.boards[play.puzzle.id]
        if board.puzzle.layout != play.puzzle.layout:
            sessions.end(play)
    realm.set_own_boards(player, own)
    audience.locate(realm, player)
    regroup(realm, player)


def die(realm: Realm, player: Player) -> None:
    visits.abandon(realm, player)
    forget(realm, player)
    player.dead = True
    if player.stay:
        player.stay.glassing = False


def respawn(realm: Realm, player: Player, position: events.Point) -> None:
    move(realm, player, position)
    player.dead = False
    visits.respawn(realm, player)
    regroup(realm, player)


def forget(realm: Realm, player: Player) -> None:
    """Wipe all that lasts only until a death."""
    sessions.end_all(realm, player)
    facts.recount(realm, player)
    player.solved, player.admitted, player.stopped = set(), set(), set()
    player.spent, player.visited = set(), set()
    chains.drop_all(realm, player)
    realm.touch(player)


def leave(realm: Realm, player: Player) -> None:
    # Gone first, so that their boards are not erased for a client that is no longer there.
    del realm.players[player.uuid]
    facts.recount(realm, player)
    sessions.end_all(realm, player)
    visits.abandon(realm, player)
    audience.set_nearby(realm, player, frozenset())
    realm.set_own_boards(player, None)


def on_group_solved(realm: Realm, notice: GroupSolved) -> None:
    if board := realm.rulebook.boards.get(notice.puzzle):
        for member in sharing.members(realm, board.puzzle, notice.group):
            audience.claim_group_solves(realm, member)
            realm.reconsider(member)
