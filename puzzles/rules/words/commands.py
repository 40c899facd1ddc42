"""The word game's commands, all for staff."""

from collections import Counter
from collections.abc import Sequence

from puzzles.rules.engine.messenger import PlayerMessenger, hold
from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.word_game import STACK
from puzzles.rules.events import Command
from puzzles.rules.words import codes, glassing
from puzzles.rules.words.catalogue import COLORS, ITEMS, SYMBOLS, Tile, full_id, stack_of
from puzzles.rules.words.turn import Turn
from puzzles.rules.words.word_store import Search, Secret

BLOCKS, ADMIN = "charmedchars.blocks", "charmedchars.admin"
PERMISSIONS = {
    "charblock": BLOCKS,
    "structurecode": BLOCKS,
    "structuredb": BLOCKS,
    "glassingbeds": ADMIN,
    "charmedcharsitem": ADMIN,
}
USAGE = {
    "charblock <player> <color> <text>": "Gives a block for each letter, digit, + - * / or @.",
    "structurecode": "Shows the code of the structure that you are in.",
    "structuredb list [world]": "Lists this server's structures and their codes.",
    "structuredb player <name>": "Lists those that a player discovered.",
    "structuredb lookup <code>": "Lists those that have a code.",
    "structuredb stats": "Counts them.",
    "structuredb remove <code>": "Forgets the one structure that has a code.",
    "structuredb purge <all|world|fortress|bastion> [world]": "Forgets many structures.",
    "glassingbeds <enable|disable|status>": "Switches glassing beds on this server.",
    "charmedcharsitem <id> [player]": "Gives one item of the catalogue.",
}
_MOST_LINES = 50


def run(messenger: PlayerMessenger, words: list[str], command: Command) -> None:
    game = messenger.server_state.rulebook.word_game
    if {ADMIN, PERMISSIONS[words[0]]}.isdisjoint(command.permissions):
        messenger.reply("command.no_permission")
    elif game is None:
        messenger.reply("words.command.no_game")
    else:
        _run(Turn(messenger.server_state, messenger.player, game), words)


def blocks_for(color: str, text: str) -> list[Stack]:
    """The blocks that spell a text. Characters that have none are skipped."""
    counts = Counter(symbol for symbol in text.lower() if symbol in SYMBOLS)
    return [
        stack_of(Tile(color, symbol).id, min(left, STACK))
        for symbol, count in counts.items()
        for left in range(count, 0, -STACK)
    ]


def _run(turn: Turn, words: list[str]) -> None:
    match words:
        case ["charblock", name, color, *text] if text and color.lower() in COLORS:
            _give(turn, name, blocks_for(color.lower(), "".join(text)))
        case ["charmedcharsitem", item, *name]:
            found = [stack_of(full_id(item))] if full_id(item) in ITEMS else []
            _give(turn, " ".join(name) or turn.player.name, found)
        case ["structurecode"] if turn.stay.site:
            _list(turn, [codes.discover(turn, turn.stay.site)])
        case ["structurecode"]:
            turn.reply("words.code.no_structure")
        case ["structuredb", *rest]:
            _structures(turn, rest)
        case ["glassingbeds", "enable" | "disable" | "status" as verb]:
            _glassing(turn, verb)
        case _:
            _usage(turn, words[0])


def _structures(turn: Turn, words: list[str]) -> None:
    match words:
        case ["list", *world]:
            _list(turn, turn.store.secrets(Search(world=" ".join(world) or None)))
        case ["player", *name] if name:
            if found := _find(turn, " ".join(name)):
                _list(turn, turn.store.secrets(Search(discoverer=found[0])))
        case ["lookup" | "remove" as verb, code] if code.isdecimal() and len(code) <= codes.DIGITS:
            search = Search(code=int(code))
            secrets = turn.store.secrets(search)
            if verb == "remove" and len(secrets) == 1:
                _purge(turn, search)
                return
            _list(turn, secrets)
            if verb == "remove" and secrets:
                turn.reply("words.command.ambiguous")
        case ["stats"]:
            secrets = turn.store.secrets(Search())
            kinds = Counter(secret.site.kind for secret in secrets)
            turn.reply(
                "words.command.stats",
                fortresses=kinds["fortress"],
                bastions=kinds["bastion"],
                claimed=sum(secret.claimed for secret in secrets),
            )
        case ["purge", "all"]:
            _purge(turn, Search())
        case ["purge", "world", *world]:
            _purge(turn, Search(world=" ".join(world) or turn.player.position.world))
        case ["purge", "fortress" | "bastion" as kind, *world]:
            _purge(turn, Search(" ".join(world) or None, kind))
        case _:
            _usage(turn, "structuredb")


def _usage(turn: Turn, name: str) -> None:
    for usage in USAGE:
        if usage.split()[0] == name:
            turn.reply("words.command.usage", usage=usage.replace("color", "|".join(COLORS)))


def _find(turn: Turn, name: str) -> tuple[str, str] | None:
    players = turn.server_state.players.values()
    here = ((each.uuid, each.name) for each in players if each.name.casefold() == name.casefold())
    found = next(here, None) or turn.server_state.store.find_player(name)
    if found is None:
        turn.reply("command.admin.reset.player_not_found", player=name)
    return found


def _give(turn: Turn, name: str, items: list[Stack]) -> None:
    if not items:
        turn.reply("words.command.no_items")
    elif found := _find(turn, name):
        uuid, name = found
        for item in items:
            if player := turn.server_state.players.get(uuid):
                PlayerMessenger(turn.server_state, player).emit(
                    {"type": "give_item", "player": uuid, "item": item}
                )
            else:
                hold(turn.server_state, {"type": "give_item", "player": uuid, "item": item})
        turn.reply("words.command.given", count=sum(item["amount"] for item in items), player=name)


def _list(turn: Turn, secrets: Sequence[Secret]) -> None:
    if not secrets:
        turn.reply("words.command.no_structures")
    for secret in secrets[:_MOST_LINES]:
        world, kind, x, z = secret.site
        turn.reply(
            "words.command.structure_claimed" if secret.claimed else "words.command.structure",
            structure=kind.upper(), world=world, x=x * 16, z=z * 16, code=secret.code,
        )  # fmt: skip
    if len(secrets) > _MOST_LINES:
        turn.reply("words.command.more", count=len(secrets) - _MOST_LINES)


def _purge(turn: Turn, search: Search) -> None:
    turn.reply("words.command.purged", count=turn.store.purge(search, turn.player.name))


def _glassing(turn: Turn, verb: str) -> None:
    if verb != "status":
        wanted = verb == "enable"
        override = None if wanted == turn.game.glassing.enabled else wanted
        turn.store.switch_glassing(override, turn.player.name)
    settings = turn.game.glassing
    if glassing.is_on(turn):
        turn.reply("words.command.glassing_on", radius=settings.radius, height=settings.max_y)
    else:
        turn.reply("words.glassing.off")
