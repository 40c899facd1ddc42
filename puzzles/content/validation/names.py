"""Whether Minecraft has the materials, particles, effects and sounds that an entry names."""

import json
import logging
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path as FilePath
from typing import NamedTuple, TypedDict

from puzzles.rules import catalog
from puzzles.rules.entries.fields import constant_name
from puzzles.rules.problems import Path, Problem, warning
from puzzles.rules.typewriter.values import Value, values_in

logger = logging.getLogger(__name__)
#: scripts/editor.py writes it.
BUILT_IN = FilePath(__file__).parents[1] / "built_in" / "names.json"

_NOUNS = {"blocks": "block", "items": "item", "particles": "particle", "effects": "potion effect"}
#: Bukkit's names from before 1.20.5, which it still reads.
_OLD_EFFECTS = frozenset({
    "SLOW", "FAST_DIGGING", "SLOW_DIGGING", "INCREASE_DAMAGE", "HEAL", "HARM", "JUMP", "CONFUSION",
    "DAMAGE_RESISTANCE",
})  # fmt: skip
#: Bukkit's, and those that Paper has added. Newer versions have more.
_ITEM_FLAG = re.compile(r"HIDE_[A-Z_]+")
_SOUND_KEY = re.compile(r"([a-z0-9_.-]*:)?[a-z0-9_./-]+")


class Known(TypedDict):
    #: Oldest first.
    versions: list[str]
    #: For each kind and name, the indices of the first and the last version that have it.
    names: dict[str, dict[str, list[int]]]


class Name(NamedTuple):
    path: Path
    #: It may be any of these.
    kinds: tuple[str, ...]
    text: str

    @property
    def span(self) -> list[int]:
        spans = (known()["names"][kind].get(self.text) for kind in self.kinds)
        return next(filter(None, spans), [])


@cache
def known() -> Known:
    if not BUILT_IN.exists():
        logger.warning("Minecraft's names are missing, so none is checked. Run scripts/setup.")
        return {"versions": [], "names": {}}
    names: Known = json.loads(BUILT_IN.read_bytes())
    return names


def unknown_names(parsed: catalog.Parsed) -> Iterator[Problem]:
    """Only warnings, since a newer Minecraft may have the name."""
    for name in _names_in(parsed) if known()["versions"] else ():
        if name.kinds == ("flags",):
            if not _ITEM_FLAG.fullmatch(name.text):
                message = f"{name.text:.60} is not an item flag, such as HIDE_ENCHANTS."
                yield warning("unknown_name", name.path, message)
        elif name.kinds == ("sounds",):
            # A resource pack may add any key.
            if not _SOUND_KEY.fullmatch(name.text):
                message = "This plays nothing. A sound is named like block.note_block.chime."
                yield warning("unknown_name", name.path, message)
        elif not name.span:
            noun = " or ".join(_NOUNS[kind] for kind in name.kinds)
            result = "gives Speed instead" if name.kinds == ("effects",) else "fails on it"
            message = (
                f"Minecraft has no {noun} named {name.text:.60}, up to version "
                f"{known()['versions'][-1]}. A Paper server {result}."
            )
            yield warning("unknown_name", name.path, message)


def names_missing_from(minecraft: str, parsed: catalog.Parsed) -> Iterator[Problem]:
    """Those that other versions have. Nothing is said of a version that is not known."""
    versions, index = known()["versions"], _index_of(minecraft)
    for name in _names_in(parsed) if index is not None else ():
        if index is None or name.kinds == ("flags",) or not name.span:
            continue
        first, last = name.span
        if index < first:
            when = f"is newer than its Minecraft {minecraft}. Version {versions[first]} has it"
        elif index > last:
            when = f"is not in its Minecraft {minecraft}. The last to have it was {versions[last]}"
        else:
            continue
        yield warning("name_version", name.path, f"{name.text} {when}.")


@cache
def _index_of(minecraft: str) -> int | None:
    """A version with no list of its own shares the next one's, so that no warning is false."""
    if not (known()["versions"] and (wanted := _numbers(minecraft))):
        return None
    versions = list(map(_numbers, known()["versions"]))
    return next((i for i, each in enumerate(versions) if each >= wanted), len(versions) - 1)


def _numbers(version: str) -> tuple[int, ...]:
    found = re.match(r"\d{1,4}(\.\d{1,4})+", version, re.ASCII)
    return tuple(map(int, found[0].split("."))) if found else ()


@lru_cache(maxsize=20_000)
def _names_in(parsed: catalog.Parsed) -> tuple[Name, ...]:
    unreadable = {problem.path for problem in parsed.problems}
    texts = (each for each in values_in(parsed.data) if each.path not in unreadable)
    return tuple(filter(None, (_name(each, parsed.data) for each in texts)))


def _name(value: Value, data: catalog.EntryData) -> Name | None:
    path, schema, raw = value
    if schema.get("model") == "SoundId" and isinstance(raw, dict) and raw.get("type") != "entry":
        key = str(raw.get("value") or "").removeprefix("minecraft:")
        return Name((*path, "value"), ("sounds",), key) if key else None
    if not isinstance(raw, str):
        return None
    text = constant_name(raw)
    match value.widget:
        case "material" if text:
            is_item = "components" in path or path[-1] == "requiredItem"
            is_either = catalog.is_hub_only(data) or path[-2:] == ("value", "material")
            kinds = ("items",) if is_item else ("blocks", "items") if is_either else ("blocks",)
            return Name(path, kinds, text)
        case "particle":
            return Name(path, ("particles",), text)
        case "potion" if text not in _OLD_EFFECTS:
            return Name(path, ("effects",), text)
        case "item_flag":
            return Name(path, ("flags",), text)
    return None
