"""The ways into the word game."""

from collections.abc import Callable, Iterable
from typing import NamedTuple
from uuid import UUID

from pydantic import TypeAdapter

from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.events import BadEventError, Point
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.space import Block
from puzzles.rules.state import Player
from puzzles.rules.words import catalogue, codes, commands, events, glassing, letters, logo
from puzzles.rules.words.context import (
    Ticket,
    Tiles,
    WordContext,
    drop,
    is_gold_or_pyrite,
    level_of,
)
from puzzles.rules.words.effects import WordSetup
from puzzles.rules.words.word_store import Site

FEATURE = "words"
PACK_PATH = "words/pack.zip"
_TICKET = TypeAdapter(Ticket)


class _Part(NamedTuple):
    """What is done with one kind of block."""

    #: Given the struck block and all of its kind that count.
    strike: Callable[[WordContext, Block, Tiles], None]
    #: Given the blocks that the server has removed. False gives them back.
    settle: Callable[[WordContext, Ticket, Tiles], bool]


_PARTS = {
    "letter": _Part(letters.strike, letters.settle),
    "digit": _Part(codes.strike, codes.settle),
    "operator": _Part(glassing.strike, glassing.settle),
    "logo": _Part(logo.strike, logo.settle),
}


def set_up(server_state: ServerState, before: Rulebook | None = None) -> None:
    """Tell the server of the game, unless that is as it was under the rulebook ``before``."""
    setup = _setup(server_state.rulebook) if FEATURE in server_state.features else None
    if FEATURE not in server_state.features or setup == (before and _setup(before)):
        return
    server_state.effects.append(
        {"type": "word_game", "game": setup} if setup else {"type": "word_game"}
    )


def apply(server_state: ServerState, event: events.WordEvent) -> None:
    game = server_state.rulebook.word_game
    if isinstance(event, events.DragonDied):
        if game:
            logo.on_dragon(server_state, event.ground)
        return
    player = server_state.players.get(event.player)
    if player is None:
        if not isinstance(event, events.BlocksTaken):
            raise BadEventError(f"Player {event.player} has not joined.")
        # Their blocks are gone, so what they earned waits for them.
        player = Player(event.player, "", Point(*event.blocks[0].block))
    context = game and WordContext(server_state, player, game)
    match event:
        case events.Mine():
            found = letters.roll(context, event) if context else []
            drop(
                PlayerMessenger(server_state, player),
                found or [{"material": event.material, "amount": 1}],
            )
        case events.BlocksTaken():
            ticket, tiles = _read(event)
            if not (context and _PARTS[ticket.kind].settle(context, ticket, tiles)):
                drop(
                    PlayerMessenger(server_state, player),
                    (catalogue.stack_of(t.id) for t in tiles.values()),
                )
        case events.Strike() if context:
            _strike(context, event)
        case events.Whereabouts() if context:
            _arrive(context, event)
        case events.BedExploded() if context:
            glassing.on_bed(context, event)


def _setup(rulebook: Rulebook) -> WordSetup | None:
    if (game := rulebook.word_game) is None:
        return None
    plugins = {
        "WorldGuard": game.protection.world_guard,
        "GriefPrevention": game.protection.grief_prevention,
    }
    return {
        "items": list(catalogue.ITEMS.values()),
        "recipes": catalogue.RECIPES,
        "woods": list(catalogue.WOODS),
        "tools": [*catalogue.GOLD_TOOLS, *catalogue.PYRITE_TOOLS],
        "commands": list(commands.PERMISSIONS),
        "protection": [name for name, asked in plugins.items() if asked],
        "pack": PACK_PATH,
        "pack_required": game.pack_required,
    }


def _arrive(context: WordContext, event: events.Whereabouts) -> None:
    stay, site = context.stay, None
    if event.dimension == "nether" and stay.dimension != "nether":
        stay.glassing = False
    if event.structure and event.dimension == "nether":
        world, x, z = event.structure.low.chunk
        site = Site(world, event.structure.kind, x, z)
        if site != stay.site:
            codes.discover(context, site)
    stay.dimension, stay.site = event.dimension, site
    context.server_state.touch(context.player)


def _strike(context: WordContext, event: events.Strike) -> None:
    tiles = _known(each for each in event.blocks if not each.protected)
    struck = tiles.get(event.block)
    if struck is None or not is_gold_or_pyrite(event.tool):
        return
    # Silk Touch is how a logo block is picked up again.
    if struck.kind != "logo" or not level_of(event.tool, "silk_touch"):
        alike = {block: tile for block, tile in tiles.items() if tile.kind == struck.kind}
        _PARTS[struck.kind].strike(context, event.block, alike)


def _read(event: events.BlocksTaken) -> tuple[Ticket, Tiles]:
    try:
        ticket = _TICKET.validate_json(event.ticket)
        ticket = ticket._replace(id=str(UUID(ticket.id)))
    except ValueError:
        raise BadEventError("The ticket is not one that the hub gave.") from None
    tiles = _known(event.blocks)
    fits = len(tiles) == len(event.blocks) and (
        ticket.kind != "digit" or len(tiles) == codes.DIGITS
    )
    if not fits or any(tile.kind != ticket.kind for tile in tiles.values()):
        raise BadEventError("The blocks are not those that the ticket asked for.")
    return ticket, tiles


def _known(reported: Iterable[events.ReportedTile]) -> Tiles:
    found = ((each.block, catalogue.TILES.get(catalogue.full_id(each.id))) for each in reported)
    return {block: tile for block, tile in found if tile}
