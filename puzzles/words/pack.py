"""The resource pack for servers that have no item plugin."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from puzzles.rules.words.catalogue import INSTRUMENTS, ITEMS, LOGO, NAMESPACE, NOTES, TILES, Tile
from puzzles.words.textures import pyrite_png, tile_png

#: From Minecraft 1.21.4, the first in which an item's ``item_model`` names a file under items/.
_FORMATS = 46, 999
_OTHER_INSTRUMENTS = (
    "harp", "basedrum", "snare", "hat", "bass", "flute", "bell", "guitar", "chime", "xylophone",
    "iron_xylophone", "cow_bell", "didgeridoo", "bit", "banjo", "pling", "piglin", "custom_head",
    "trumpet", "trumpet_exposed", "trumpet_oxidized", "trumpet_weathered",
)  # fmt: skip


class Pack(NamedTuple):
    content: bytes
    #: What a game server sends with the pack's address, so that clients can keep their copy.
    sha1: str


@cache
def resource_pack() -> Pack:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, content in _files():
            data = content if isinstance(content, bytes) else json.dumps(content)
            # With no date, so that the hash stays the same.
            archive.writestr(ZipInfo(path), data, ZIP_DEFLATED)
    return Pack(buffer.getvalue(), hashlib.sha1(buffer.getvalue()).hexdigest())  # noqa: S324


def _files() -> Iterator[tuple[str, Any]]:
    first, last = _FORMATS
    formats = {"supported_formats": [first, last], "min_format": first, "max_format": last}
    yield "pack.mcmeta", {"pack": {"description": "Letter blocks", "pack_format": first, **formats}}
    yield "pack.png", tile_png(Tile("magenta", LOGO))
    yield "assets/minecraft/blockstates/note_block.json", {"variants": _note_blocks()}
    for key, item in ITEMS.items():
        name, own = key.partition(":")[2], f"assets/{NAMESPACE}"
        if key in TILES:
            path, png, parent, slot = f"block/{name}", tile_png(TILES[key]), "block/cube_all", "all"
        else:
            path, png, slot = f"item/{name}", pyrite_png(name.removeprefix("pyrite_")), "layer0"
            parent = "item/handheld" if item["kind"] == "tool" else "item/generated"
        address = f"{NAMESPACE}:{path}"
        yield f"{own}/textures/{path}.png", png
        yield f"{own}/models/{path}.json", {"parent": parent, "textures": {slot: address}}
        yield f"{own}/items/{name}.json", {"model": {"type": "minecraft:model", "model": address}}


def _note_blocks() -> dict[str, dict[str, str]]:
    states = [f"instrument={name}" for name in _OTHER_INSTRUMENTS]
    states += (f"instrument={name},note={note}" for name in INSTRUMENTS for note in range(NOTES))
    models = dict.fromkeys(states, "minecraft:block/note_block")
    for key in TILES:
        state = ",".join(map("=".join, ITEMS[key]["state"].items()))
        models[state] = key.replace(":", ":block/")
    return {state: {"model": model} for state, model in models.items()}
