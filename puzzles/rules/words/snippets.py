"""The word game's texts, with their defaults."""

_STRUCTURE = "<white>{structure} <gray>in {world} at {x}, {z}: <gold>{code}"

WORD_SNIPPETS = {
    "words.word.hit": "<green>Hit: {score} <gray>({word})",
    "words.word.same_color": "<gold>Triple score! All blocks are one colour.",
    "words.word.miss": "<red>Miss: <white>{word} <red>is not in the dictionary.",
    "words.word.too_short": "<red>Miss: <white>{word} <red>needs at least {length} letters.",
    "words.word.outside": "<red>Words do not score here.",
    "words.code.discovered": "<gold>New Structure Discovered: {structure}",
    "words.code.no_structure": "<yellow>You are not in a Nether fortress or bastion.",
    "words.code.too_high": "<red>Too high! <gray>({guess})",
    "words.code.too_low": "<yellow>Too low! <gray>({guess})",
    "words.code.correct": "<green>CORRECT! <gray>({guess})",
    "words.code.reward": "<green>+{amount} {item}",
    "words.code.claimed": "<yellow>This structure's code has been cracked already.",
    "words.glassing.activated": "<gold>✦ Glassing Beds ACTIVATED! ✦",
    "words.glassing.not_in_nether": "<red>Operators work only in the Nether.",
    "words.glassing.not_four": "<red>Place exactly four operators in a row.",
    "words.glassing.repeated": "<red>Use each of + − × ÷ once.",
    "words.glassing.mixed_colors": "<red>All four operators must be one colour.",
    "words.glassing.off": "<yellow>Glassing Beds are disabled.",
    "words.glassing.already_active": "<yellow>Glassing Beds are active for you already.",
    "words.logo.opened": "<light_purple>The logo block has become a shulker box!",
    "words.command.no_game": "<red>No word game is published for this server.",
    "words.command.usage": "<red>Usage: <white>/{usage}",
    "words.command.given": "<green>Gave <white>{count} <green>item(s) to <white>{player}",
    "words.command.no_items": "<red>The game has no block or item for that.",
    "words.command.no_structures": "<gray>No structures found.",
    "words.command.structure": _STRUCTURE,
    "words.command.structure_claimed": f"{_STRUCTURE} <gray>(cracked)",
    "words.command.more": "<gray>…and {count} more, which the panel lists.",
    "words.command.ambiguous": "<red>Several structures have that code. Remove one in the panel.",
    "words.command.stats": "<gray>{fortresses} fortress(es), {bastions} bastion(s), {claimed} won.",
    "words.command.purged": "<green>Forgot <white>{count} <green>structure(s).",
    "words.command.glassing_on": (
        "<green>Glassing Beds are enabled: radius {radius}, up to Y {height}."
    ),
}
