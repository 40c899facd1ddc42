"""Finding a server's worlds in its folder, as Paper lays them out before 26.1 and from it."""

import asyncio
import posixpath
import re
import struct
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from puzzles.formats.minecraft import nbt
from puzzles.formats.minecraft.files import Files
from puzzles.rules.space import WORLD_EDGE, Step
from puzzles.rules.texts.files import BadFileError, decode

#: The most folders that are looked into, and so about the most worlds.
MAX_WORLDS = 200
MAX_NAME = 200
_SMALL_FILE = 256 * 1024
_NOT_WORLDS = {"cache", "config", "crash-reports", "libraries", "logs", "plugins", "versions"}
#: What Bukkit adds to the main world's name, by the folder of each layout.
_OLD_SUFFIXES = {"DIM-1": "_nether", "DIM1": "_the_end"}
_OVERWORLD = "minecraft/overworld"
_NEW_SUFFIXES = {_OVERWORLD: "", "minecraft/the_nether": "_nether", "minecraft/the_end": "_the_end"}
_LEVEL_NAME = re.compile(r"^[ \t]*level-name[ \t]*[=:][ \t]*([^\r\n]+)", re.MULTILINE)


class World(NamedTuple):
    name: str
    #: The folder that holds its ``region/`` and ``entities/``.
    folder: str
    uuid: str = ""
    #: It is the one that server.properties names.
    is_main: bool = False
    spawn: Step | None = None


async def find_worlds(files: Files) -> list[World]:
    """Those in a server's root folder, the main one first."""
    container, level, folders = await asyncio.gather(
        _container(files), _level_name(files), files.folders(".")
    )
    if container != ".":
        folders = await _folders(files, container)
    others = sorted(name for name in {*folders} - _NOT_WORLDS - {level} if name[0] != ".")
    main, *rest = await asyncio.gather(*(
        worlds_in(files, posixpath.normpath(posixpath.join(container, name)), name)
        for name in (level, *others[: MAX_WORLDS - 1])
    ))  # fmt: skip
    # Before 26.1, Paper moved the Nether out of the main folder. From then on, it moves it back.
    is_new = bool(main) and main[0].folder.endswith(_OVERWORLD)
    main[:1] = [world._replace(is_main=True) for world in main[:1]]
    own = [worlds[0] for worlds in rest if worlds]
    by_key: dict[str, World] = {}
    for world in [*main, *own] if is_new else [*main[:1], *own, *main[1:]]:
        if len(world.name) <= MAX_NAME and world.name.isprintable():
            by_key.setdefault(_key(world.name) if is_new else world.name, world)
    return list(by_key.values())[:MAX_WORLDS]


async def worlds_in(files: Files, folder: str, name: str) -> list[World]:
    """Those in one world's folder. The first is the one that bears the folder's name."""
    inside = await _folders(files, folder)
    dimensions = await _dimensions(files, folder) if "dimensions" in inside else []
    found = [World(_name(name, each), f"{folder}/dimensions/{each}") for each in dimensions]
    if _OVERWORLD not in dimensions:
        old = [
            World(name + suffix, f"{folder}/{each}")
            for each, suffix in _OLD_SUFFIXES.items()
            if each in inside
        ]
        plain = [World(name, folder)] if {"region", "entities"} & {*inside} else []
        named = [each for each in old if name.endswith(each.name.removeprefix(name))]
        found = named or [*plain, *old, *found]
    if not found:
        return []
    uuids = await asyncio.gather(_old_uuid(files, folder), *(_uuid(files, e.folder) for e in found))
    first = World(name, found[0].folder, uuids[1] or uuids[0], spawn=await _spawn(files, folder))
    return [first, *(w._replace(uuid=u) for w, u in zip(found[1:], uuids[2:], strict=True))]


def _key(name: str) -> str:
    return name.lower().replace(" ", "_")


def _name(level: str, dimension: str) -> str:
    if dimension in _NEW_SUFFIXES:
        return level + _NEW_SUFFIXES[dimension]
    namespace, _, path = dimension.partition("/")
    return path if namespace == "minecraft" else f"{level}_{namespace}_{path}"


async def _dimensions(files: Files, folder: str) -> list[str]:
    spaces = sorted(await _folders(files, f"{folder}/dimensions"))[:MAX_WORLDS]
    listed = await asyncio.gather(*(_folders(files, f"{folder}/dimensions/{s}") for s in spaces))
    found = [f"{s}/{name}" for s, names in zip(spaces, listed, strict=True) for name in names]
    return sorted(found, key=lambda each: (each != _OVERWORLD, each))[:MAX_WORLDS]


async def _level_name(files: Files) -> str:
    text = await _text(files, "server.properties")
    if not (found := _LEVEL_NAME.findall(text)):
        return "world"
    return re.sub(
        r"\\u([0-9a-fA-F]{4})|\\(.)", lambda escape: escape[2] or chr(int(escape[1], 16)), found[-1]
    )


async def _container(files: Files) -> str:
    """The folder that holds the worlds, which bukkit.yml can move."""
    text = await _text(files, "bukkit.yml")
    if "world-container" in text:
        with suppress(YAMLError, LookupError, TypeError, ValueError, RecursionError):
            folder: str = YAML(typ="safe").load(text)["settings"]["world-container"]
            return posixpath.normpath(folder)
    return "."


async def _old_uuid(files: Files, folder: str) -> str:
    data = await _read(files, f"{folder}/uid.dat")
    return str(UUID(bytes=data)) if len(data) == 16 else ""


async def _uuid(files: Files, folder: str) -> str:
    if "/dimensions/" in folder:
        data = await _read(files, f"{folder}/data/paper/metadata.dat")
        with suppress(nbt.NbtError, LookupError, TypeError, struct.error):
            numbers = nbt.parse(nbt.inflate(data))["data"]["uuid"]
            return str(UUID(bytes=struct.pack(">4i", *numbers)))
    return ""


async def _spawn(files: Files, folder: str) -> Step | None:
    """Minecraft 1.21.9 moved it from three numbers into ``spawn``."""
    data = await _read(files, f"{folder}/level.dat")
    with suppress(nbt.NbtError, LookupError, TypeError, ValueError):
        level = nbt.parse(nbt.inflate(data))["Data"]
        x, y, z = level["spawn"]["pos"] if "spawn" in level else (level[f"Spawn{a}"] for a in "XYZ")
        if all(type(each) is int and abs(each) <= WORLD_EDGE for each in (x, y, z)):
            return x, y, z
    return None


async def _folders(files: Files, path: str) -> Collection[str]:
    """One folder that is closed to us must not hide the other worlds."""
    with suppress(OSError, ValueError):
        return await files.folders(path)
    return ()


async def _text(files: Files, path: str) -> str:
    with suppress(BadFileError):
        return decode(path, data) if (data := await _read(files, path)) else ""
    return ""


async def _read(files: Files, path: str) -> bytes:
    with suppress(OSError):
        return await files.read(path, 0, _SMALL_FILE) or b""
    return b""
