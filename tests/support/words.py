"""The word game as a game server sees it."""

from pathlib import Path
from runpy import run_path

from puzzles.rules.words.catalogue import Tile
from puzzles.words import vocabulary
from tests.support import events
from tests.support.entries import at

GOLD = {"material": "GOLDEN_PICKAXE"}


def word_game(**fields):
    return {"id": "words", "name": "words", "type": "word_game", **fields}


def built_in_words():
    run_path(str(Path(__file__).parents[2] / "scripts" / "dictionary.py"))["take_in"]()
    vocabulary.built_in.cache_clear()
    return vocabulary.built_in()


def row(text, colors=("cyan",), start=(0, 64, 0), step=(1, 0, 0)):
    return [
        {
            "block": at(*(origin + index * way for origin, way in zip(start, step, strict=True))),
            "id": Tile(colors[index % len(colors)], symbol).id,
        }
        for index, symbol in enumerate(text)
    ]


def strike(name, blocks, index=0, tool=GOLD):
    return events.event("strike", name, block=blocks[index]["block"], tool=tool, blocks=blocks)


def taken(request):
    return {key: request[key] for key in ("player", "ticket", "blocks")} | {"type": "blocks_taken"}


def arrive(name, dimension, kind=None, low=(-20, 40, 35)):
    structure = kind and {"kind": kind, "low": at(*low)}
    return events.event("whereabouts", name, dimension=dimension, structure=structure)


def dropped(effects):
    items = (effect["item"] for effect in events.of_type(effects, "drop_item"))
    return [(item.get("id", item["material"]).rpartition(":")[2], item["amount"]) for item in items]
