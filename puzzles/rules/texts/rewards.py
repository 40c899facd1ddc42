"""A reward, in words for staff."""

from collections.abc import Mapping
from typing import Any

from puzzles.rules.entries.fields import INT_MAX
from puzzles.rules.texts.minimessage import to_plain
from puzzles.rules.texts.storable import mended

_VERBS = {"give_item": "Give", "drop_item": "Drop", "remove_item": "Take away"}


def summary_of(effect: Mapping[str, Any]) -> str:
    effect = mended(dict(effect))
    match effect["type"]:
        case "command":
            who = "the server's console" if effect["as"] == "console" else "the player"
            return f"Run “/{effect['line']}” as {who}"
        case "potion":
            return f"Give the potion effect {_spaced(effect['potion'])}"
        case "run_entry":
            return f"Run the entry “{effect['entry'].get('name') or effect['entry'].get('id')}”"
    item = effect["item"]
    amount = item.get("amount", 1)
    count = "every" if amount == INT_MAX else f"{amount} \N{MULTIPLICATION SIGN}"
    named = f", named “{to_plain(item['name'])}”" if "name" in item else ""
    return f"{_VERBS[effect['type']]} {count} {_spaced(item.get('id') or item['material'])}{named}"


def _spaced(key: str) -> str:
    return key.rpartition(":")[2].replace("_", " ").title()
