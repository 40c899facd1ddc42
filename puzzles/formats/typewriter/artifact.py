"""The Puzzle Artifact: ``assets/artifacts/<artifactId>.json``."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any, NamedTuple

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.disk import json_name
from puzzles.formats.typewriter.text import Document, to_json
from puzzles.rules.catalog import EntryData, blueprint_of
from puzzles.rules.entries.puzzle import Artifact

ARTIFACTS = "assets/artifacts"
#: The extension's file when no entry names one.
LEGACY_ID = "puzzle-states"
#: Our own key: for each puzzle, the groups that have solved it.
GROUP_SOLVES = "puzzlehubGroupSolves"
_FIGURES = {
    "attempts": range(-(2**63), 2**31),
    "solves": range(-(2**63), 2**31),
    "bestTimeMs": range(-(2**63), 2**41),
}
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_BARE_UUID = re.compile(r"([0-9a-f]{8})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{12})")
_PLAYERS_PER_CHUNK = 2000


class Stat(NamedTuple):
    """One player's totals on one puzzle. A time of 0 is none."""

    entry: str
    player: str
    attempts: int
    solves: int
    best_time_ms: int


@dataclass(frozen=True)
class ArtifactFile:
    stats: list[Stat]
    #: The file less those figures: its ``states``, rows of zeros, and unknown keys at every level.
    rest: dict[str, Any]
    #: Keys of ``stats`` that are no player's UUID. They are in ``rest``.
    strangers: list[str]


def artifact_path(artifact_id: str) -> str:
    return f"{ARTIFACTS}/{json_name(artifact_id)}"


def artifact_ids(entries: Iterable[EntryData]) -> list[str]:
    """The files that the Puzzle Artifact entries among these name; the legacy one comes last."""
    named = (each.get("artifactId") for each in entries if blueprint_of(each) == Artifact.blueprint)
    ids = dict.fromkeys(each for each in named if each and isinstance(each, str))
    return sorted(ids, key=lambda each: each == LEGACY_ID)


def read_artifact(file: str, data: bytes) -> ArtifactFile:
    document = Document.of(file, data, limits.ARTIFACT_BYTES)
    rest = {} if document.is_blank else document.parse()
    if "schemaVersion" in rest:
        version = 1 if rest["schemaVersion"] is None else rest["schemaVersion"]
        rest["schemaVersion"] = document.whole_number(version, range(1, 3), "schemaVersion")
    for key in ("states", "stats"):
        rest[key] = rest.get(key) or {}
        if not isinstance(rest[key], dict):
            raise document.fault(f'"{key}" should be an object of players.', key)
    players, rest["stats"] = rest["stats"], {}
    stats: dict[tuple[str, str], Stat] = {}
    strangers = []
    entries: set[str] = set()
    for key, puzzles in players.items():
        player = _player(key)
        if player is None:
            strangers.append(key)
            rest["stats"][key] = puzzles
            continue
        if not isinstance(puzzles, dict):
            raise document.fault(f"stats / {key} should be an object of puzzles.", "stats", key)
        unknown = {}
        for entry, row in puzzles.items():
            if not isinstance(row, dict) or (row and row.keys().isdisjoint(_FIGURES)):
                unknown[entry] = row
                continue
            if entry not in entries:
                entries.add(document.label(entry, "A puzzle's id", limits.ID_LENGTH, "stats", key))
            figures = _take_figures(document, row, key, entry)
            stats[player, entry] = Stat(entry, player, *figures)
            if not any(figures):
                unknown[entry] = dict.fromkeys(_FIGURES, 0) | row
            elif row:
                unknown[entry] = row
        if unknown or not puzzles:
            rest["stats"][player] = unknown
    document.check_nesting(rest)
    return ArtifactFile(list(stats.values()), rest, strangers)


def last_solves(rest: Mapping[str, Any]) -> dict[tuple[str, str], int]:
    """When each player last solved each puzzle, where the file's ``states`` say so."""
    return {
        (player, entry): date
        for player, states in rest["states"].items()
        if isinstance(states, dict)
        for entry, state in states.items()
        if isinstance(state, dict) and type(date := state.get("lastSolveTime")) is int
    }


def write_artifact(stats: Iterable[Stat], rest: Mapping[str, Any]) -> Iterator[bytes]:
    """The file, piece by piece. Give one player's figures together."""
    head = {"schemaVersion": 2, "states": {}, **rest}
    players = _players(stats, dict(head.pop("stats", {})))
    yield to_json(head)[:-1] + b',"stats":{'
    separator = b""
    while chunk := dict(islice(players, _PLAYERS_PER_CHUNK)):
        yield separator + to_json(chunk)[1:-1]
        separator = b","
    yield b"}}"


def overlaid(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of both, at every level. Where both have a value, ``over`` wins."""
    both = dict(under)
    for key, value in over.items():
        nested = isinstance(value, dict) and isinstance(both.get(key), dict)
        both[key] = overlaid(both[key], value) if nested else value
    return both


def _player(key: str) -> str | None:
    if _UUID.fullmatch(key):
        return key
    found = _BARE_UUID.fullmatch(key.strip().lower().replace("-", ""))
    return "-".join(found.groups()) if found else None


def _take_figures(document: Document, row: dict[str, Any], player: str, entry: str) -> list[int]:
    figures = []
    for name, bounds in _FIGURES.items():
        value = row.pop(name, 0)
        if type(value) is not int or not 0 <= value < bounds.stop:
            value = max(0, document.whole_number(value, bounds, "stats", player, entry, name))
        figures.append(value)
    return figures


def _players(stats: Iterable[Stat], unknown: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for player, own in groupby(stats, lambda stat: stat.player):
        puzzles = {stat.entry: dict(zip(_FIGURES, stat[2:], strict=True)) for stat in own}
        yield player, overlaid(unknown.pop(player), puzzles) if player in unknown else puzzles
    yield from unknown.items()
