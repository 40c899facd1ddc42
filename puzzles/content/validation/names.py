"""Whether Minecraft has the materials, particles, effects and sounds that an entry names."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import product
from pathlib import Path as FilePath
from typing import NamedTuple, TypedDict

from puzzles.rules import catalog
from puzzles.rules.entries.fields import constant_name
from puzzles.rules.entries.word_game import WordGame
from puzzles.rules.extensions.described import ExtensionType
from puzzles.rules.flow.commands import words_of
from puzzles.rules.problems import Correction, Path, Problem, warning
from puzzles.rules.typewriter.values import Value, value_at, values_in

logger = logging.getLogger(__name__)
#: scripts/editor.py writes it.
BUILT_IN = FilePath(__file__).parents[1] / "built_in" / "names.json"

_NOUNS = {
    "blocks": "block",
    "items": "item",
    "particles": "particle",
    "effects": "potion effect",
    "sounds": "sound",
}
#: For each command, the word that holds a name and what it names.
_IN_COMMANDS = {
    "give": (2, "items"), "clear": (2, "items"), "effect": (3, "effects"), "fill": (7, "blocks"),
    "setblock": (4, "blocks"), "particle": (1, "particles"), "playsound": (1, "sounds"),
}  # fmt: skip
_ARGUMENT = re.compile(r"(?:minecraft:)?([A-Za-z][\w.]*)(?:[\[{]|$)", re.ASCII)
_MOST_SLIPS, _LONGEST_NAME = 2, 80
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
    #: As a command spells it.
    in_command: str = ""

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


def unknown_names(
    parsed: catalog.Parsed, described: ExtensionType | None = None
) -> Iterator[Problem]:
    """Only warnings, since a newer Minecraft, a plugin or a resource pack may have the name."""
    for name in _names_in(parsed, described) if known()["versions"] else ():
        if name.kinds == ("flags",):
            if not _ITEM_FLAG.fullmatch(name.text):
                message = f"{name.text:.60} is not an item flag, such as HIDE_ENCHANTS."
                yield warning("unknown_name", name.path, message)
        elif not name.span and (complaint := _complaint(name)):
            yield _suggesting(name, complaint, parsed.data)


def _complaint(name: Name) -> str | None:
    is_sound = name.kinds == ("sounds",)
    if is_sound and not name.in_command and not _SOUND_KEY.fullmatch(name.text):
        return "This plays nothing. A sound is named like block.note_block.chime."
    # A resource pack may add any sound, and plugins have names of their own in commands.
    if (is_sound or name.in_command) and not _nearest(name.kinds, name.text):
        return None
    noun = " or ".join(_NOUNS[kind] for kind in name.kinds)
    result = "A game server fails on it."
    if name.in_command or is_sound:
        result = f"It works only if a {'resource pack' if is_sound else 'plugin'} adds it."
    elif name.kinds == ("effects",):
        result = "A Paper server gives Speed instead."
    return (
        f"Minecraft has no {noun} named {name.in_command or name.text:.60}, up to version "
        f"{known()['versions'][-1]}. {result}"
    )


def _suggesting(name: Name, message: str, data: catalog.EntryData) -> Problem:
    if not (near := _nearest(name.kinds, name.text)):
        return warning("unknown_name", name.path, message)
    if name.in_command or name.kinds == ("effects",):
        near = near.lower()
    value = near
    if name.in_command:
        word = rf"(?<![\w.%]){re.escape(name.in_command)}(?![\w.%])"
        value = re.sub(word, near, value_at(data, name.path))
    correction = Correction(f"Write {near}", name.path, value)
    return warning("unknown_name", name.path, f"{message} Did you mean {near}?", correction)


@lru_cache(maxsize=20_000)
def _nearest(kinds: tuple[str, ...], text: str) -> str | None:
    """The known name that is a slip or two of the keyboard away."""
    if len(text) > _LONGEST_NAME:
        return None
    wanted = _plain(text)
    ends = ("first", wanted[:2]), ("last", wanted[-2:])
    lengths = range(len(wanted) - _MOST_SLIPS, len(wanted) + _MOST_SLIPS + 1)
    alike = {
        plain: name
        for kind, end, length in product(kinds, ends, lengths)
        for plain, name in _by_shape(kind).get((*end, length), ())
    }
    cutoff = max(0.75, 1 - _MOST_SLIPS / max(1, len(wanted)))
    return next((alike[each] for each in get_close_matches(wanted, alike, 1, cutoff)), None)


@cache
def _by_shape(kind: str) -> dict[tuple[str, str, int], list[tuple[str, str]]]:
    """By each end and their length, so that a misspelt name is compared with few."""
    shapes = defaultdict(list)
    for name in known()["names"][kind]:
        plain = _plain(name)
        for end in (("first", plain[:2]), ("last", plain[-2:])):
            shapes[*end, len(plain)].append((plain, name))
    return shapes


def _plain(name: str) -> str:
    return name.lower().replace(".", "_")


def names_missing_from(
    minecraft: str, parsed: catalog.Parsed, described: ExtensionType | None = None
) -> Iterator[Problem]:
    """Those that other versions have. Nothing is said of a version that is not known."""
    versions, index = known()["versions"], _index_of(minecraft)
    for name in _names_in(parsed, described) if index is not None else ():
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
def _names_in(parsed: catalog.Parsed, described: ExtensionType | None) -> tuple[Name, ...]:
    unreadable = {problem.path for problem in parsed.problems}
    texts = (each for each in values_in(parsed.data, described) if each.path not in unreadable)
    names: list[Name | None] = []
    for each in texts:
        names += _in_commands(each) if each.widget == "commands" else [_name(each, parsed.data)]
    return tuple(filter(None, dict.fromkeys(names)))


def _in_commands(value: Value) -> Iterator[Name]:
    for words in words_of(str(value.raw)):
        index, kind = _IN_COMMANDS.get(words[0], (len(words), ""))
        if index < len(words) and (found := _ARGUMENT.match(words[index])):
            text = found[1] if kind == "sounds" else found[1].upper()
            yield Name(value.path, (kind,), text, found[1])


def _name(value: Value, data: catalog.EntryData) -> Name | None:
    path, schema, raw = value
    if schema.get("model") == "SoundId" and isinstance(raw, dict) and raw.get("type") != "entry":
        key = str(raw.get("value") or "").removeprefix("minecraft:")
        return Name((*path, "value"), ("sounds",), key) if key else None
    if not isinstance(raw, str):
        return None
    text = constant_name(raw)
    match value.widget:
        case "material" if text and "x-names" in schema:
            # A new entry starts with air, whatever its field is for.
            kinds = tuple(schema["x-names"]) if text != "AIR" else ()
            return Name(path, kinds or ("blocks", "items"), text)
        case "material" if text:
            blueprint = catalog.blueprint_of(data)
            is_item = "components" in path[1:] or path[-1] == "requiredItem"
            is_item |= blueprint == WordGame.blueprint
            is_either = path[-2:] == ("value", "material")
            kinds = ("items",) if is_item else ("blocks", "items") if is_either else ("blocks",)
            return Name(path, kinds, text)
        case "particle":
            return Name(path, ("particles",), text)
        case "potion" if text not in _OLD_EFFECTS:
            return Name(path, ("effects",), text)
        case "item_flag":
            return Name(path, ("flags",), text)
    return None
