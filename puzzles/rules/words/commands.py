"""The word game's commands, all for staff."""

from collections import Counter
from collections.abc import Sequence

from puzzles.rules.engine.messenger import PlayerMessenger, hold
from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.word_game import STACK
from puzzles.rules.events import Command
from puzzles.rules.words import codes, glassing
from puzzles.rules.words.catalogue import COLORS, ITEMS, SYMBOLS, Tile, full_id, stack_of
from puzzles.rules.words.context import WordContext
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
        _run(WordContext(messenger.server_state, messenger.player, game), words)


def blocks_for(color: str, text: str) -> list[Stack]:
    """The blocks that spell a text. Characters that have none are skipped."""
    counts = Counter(symbol for symbol in text.lower() if symbol in SYMBOLS)
    return [
        stack_of(Tile(color, symbol).id, min(left, STACK))
        for symbol, count in counts.items()
        for left in range(count, 0, -STACK)
    ]


def _run(context: WordContext, words: list[str]) -> None:
    match words:
        case ["charblock", name, color, *text] if text and color.lower() in COLORS:
            _give(context, name, blocks_for(color.lower(), "".join(text)))
        case ["charmedcharsitem", item, *name]:
            found = [stack_of(full_id(item))] if full_id(item) in ITEMS else []
            _give(context, " ".join(name) or context.player.name, found)
        case ["structurecode"] if context.stay.site:
            _list(context, [codes.discover(context, context.stay.site)])
        case ["structurecode"]:
            context.reply("words.code.no_structure")
        case ["structuredb", *rest]:
            _structures(context, rest)
        case ["glassingbeds", "enable" | "disable" | "status" as verb]:
            _glassing(context, verb)
        case _:
            _usage(context, words[0])


def _structures(context: WordContext, words: list[str]) -> None:
    match words:
        case ["list", *world]:
            _list(context, context.store.secrets(Search(world=" ".join(world) or None)))
        case ["player", *name] if name:
            if found := _find(context, " ".join(name)):
                _list(context, context.store.secrets(Search(discoverer=found[0])))
        case ["lookup" | "remove" as verb, code] if code.isdecimal() and len(code) <= codes.DIGITS:
            search = Search(code=int(code))
            secrets = context.store.secrets(search)
            if verb == "remove" and len(secrets) == 1:
                _purge(context, search)
                return
            _list(context, secrets)
            if verb == "remove" and secrets:
                context.reply("words.command.ambiguous")
        case ["stats"]:
            secrets = context.store.secrets(Search())
            kinds = Counter(secret.site.kind for secret in secrets)
            context.reply(
                "words.command.stats",
                fortresses=kinds["fortress"],
                bastions=kinds["bastion"],
                claimed=sum(secret.claimed for secret in secrets),
            )
        case ["purge", "all"]:
            _purge(context, Search())
        case ["purge", "world", *world]:
            _purge(context, Search(world=" ".join(world) or context.player.position.world))
        case ["purge", "fortress" | "bastion" as kind, *world]:
            _purge(context, Search(" ".join(world) or None, kind))
        case _:
            _usage(context, "structuredb")


def _usage(context: WordContext, name: str) -> None:
    for usage in USAGE:
        if usage.split()[0] == name:
            context.reply("words.command.usage", usage=usage.replace("color", "|".join(COLORS)))


def _find(context: WordContext, name: str) -> tuple[str, str] | None:
    players = context.server_state.players.values()
    here = ((each.uuid, each.name) for each in players if each.name.casefold() == name.casefold())
    found = next(here, None) or context.server_state.store.find_player(name)
    if found is None:
        context.reply("command.admin.reset.player_not_found", player=name)
    return found


def _give(context: WordContext, name: str, items: list[Stack]) -> None:
    if not items:
        context.reply("words.command.no_items")
    elif found := _find(context, name):
        uuid, name = found
        for item in items:
            if player := context.server_state.players.get(uuid):
                PlayerMessenger(context.server_state, player).emit(
                    {"type": "give_item", "player": uuid, "item": item}
                )
            else:
                hold(context.server_state, {"type": "give_item", "player": uuid, "item": item})
        context.reply(
            "words.command.given", count=sum(item["amount"] for item in items), player=name
        )


def _list(context: WordContext, secrets: Sequence[Secret]) -> None:
    if not secrets:
        context.reply("words.command.no_structures")
    for secret in secrets[:_MOST_LINES]:
        world, kind, x, z = secret.site
        context.reply(
            "words.command.structure_claimed" if secret.claimed else "words.command.structure",
            structure=kind.upper(), world=world, x=x * 16, z=z * 16, code=secret.code,
        )  # fmt: skip
    if len(secrets) > _MOST_LINES:
        context.reply("words.command.more", count=len(secrets) - _MOST_LINES)


def _purge(context: WordContext, search: Search) -> None:
    context.reply("words.command.purged", count=context.store.purge(search, context.player.name))


def _glassing(context: WordContext, verb: str) -> None:
    if verb != "status":
        wanted = verb == "enable"
        override = None if wanted == context.game.glassing.enabled else wanted
        context.store.switch_glassing(override, context.player.name)
    settings = context.game.glassing
    if glassing.is_on(context):
        context.reply("words.command.glassing_on", radius=settings.radius, height=settings.max_y)
    else:
        context.reply("words.glassing.off")
