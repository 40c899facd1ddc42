"""Live facts, totals and sessions, in the terms of Typewriter's files."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.utils import timezone

from puzzles.content.queries.releases import live_release_id, rulebook_of
from puzzles.content.queries.snapshot import PageSnapshot
from puzzles.formats.kept import kept_for, unpack
from puzzles.formats.models import ImportedFact, KeptFile
from puzzles.formats.typewriter.artifact import (
    GROUP_SOLVES,
    LEGACY_ID,
    Stat,
    artifact_ids,
    overlaid,
)
from puzzles.formats.typewriter.facts import FactValue, wall_seconds
from puzzles.play.models import Completion, Fact, GroupSolve
from puzzles.play.storage import journal
from puzzles.rules import catalog
from puzzles.rules.engine.sharing import codec
from puzzles.rules.entries.facts import SessionFact, StoredFact, Written
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.state import Session
from puzzles.servers.models import Stream
from puzzles.servers.names import finish_renames
from stats.core.database import to_milliseconds
from stats.ingest.projector import drain
from stats.rankings import reading

_BLANK_STATE = {
    "progress": 0,
    "solved": False,
    "wrongAttempts": 0,
    "lastInteractionTime": 0,
    "startedAtTime": 0,
    "lastSolveTime": 0,
    "lastResetTime": 0,
    "cooldownUntil": 0,
}


def fact_values(pages: Sequence[PageSnapshot], server: str | None) -> Iterator[FactValue]:
    """What Typewriter would save: no zero, nothing expired and no session fact."""
    zone, now = timezone.get_default_timezone(), to_milliseconds(timezone.now())
    parsed = (catalog.parse(entry.data).entry for page in pages for entry in page.enabled)
    kinds = {entry.id: entry for entry in parsed if isinstance(entry, StoredFact)}
    for fact in _live_facts(None) if server is None else _own_facts(server):
        kind = kinds.get(fact.entry)
        if not fact.value or isinstance(kind, SessionFact):
            continue
        written = Written(fact.value, to_milliseconds(fact.written_at(zone)))
        if kind is None or kind.reading(written, now, zone):
            yield fact


def artifact_id(pages: Sequence[PageSnapshot], server: str | None) -> str:
    """The name that the pages give the artifact, or else the one under which it was imported."""
    named = artifact_ids(entry.data for page in pages for entry in page.enabled)
    imported = kept_for(KeptFile.Kind.ARTIFACT, server).values_list("name", flat=True)
    return next(iter(named), None) or imported.last() or LEGACY_ID


def stats(server: str | None) -> Iterator[Stat]:
    drain()
    if server is not None:
        finish_renames()
    return (Stat(total.entry, str(total.player), *total[2:]) for total in reading.totals(server))


def artifact_rest(server: str | None) -> dict[str, Any]:
    """All of the artifact but its totals: what was imported, under what is being played."""
    rest: dict[str, Any] = {}
    for file in kept_for(KeptFile.Kind.ARTIFACT, server):
        rest = overlaid(rest, json.loads(unpack(file)))
    rest.pop(GROUP_SOLVES, None)
    states = _session_states(server)
    lasting = (
        Completion.objects.filter(reopened=False).order_by("pk").values_list("player", "puzzle")
    )
    for player, puzzle in lasting:
        states[str(player)][puzzle] = _BLANK_STATE | {"solved": True}
    if states:
        rest = overlaid(rest, {"states": states})
    for puzzle, group in GroupSolve.objects.order_by("pk").values_list("puzzle", "group"):
        rest.setdefault(GROUP_SOLVES, {}).setdefault(puzzle, []).append(group)
    return rest


def _session_states(server: str | None) -> defaultdict[str, dict[str, Any]]:
    """The ``states`` of the players who are online."""
    states: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    edition = live_release_id()
    streams = Stream.objects.filter(lapsed=False)
    if server:
        streams = streams.filter(server__name=server)
    columns = streams.order_by("pk").values_list("pk", "server__name", "clock_offset")
    for key, name, offset in columns:
        for player in journal.players_on(key):
            rulebook = rulebook_of(edition, name)
            for puzzle, session in player.sessions.items():
                states[player.uuid][puzzle] = _BLANK_STATE | {
                    "progress": _progress(rulebook, puzzle, session),
                    "wrongAttempts": session.mistakes,
                    "startedAtTime": session.run.start_date,
                    "cooldownUntil": session.cooldown_until and session.cooldown_until - offset,
                }
            for puzzle in sorted(player.solved):
                states[player.uuid][puzzle] = _BLANK_STATE | {"solved": True}
    return states


def _progress(rulebook: Rulebook, puzzle: str, session: Session) -> int:
    try:
        board = rulebook.boards[puzzle]
        return board.progress(codec(board.state_type).validate_python(session.state))
    except (LookupError, ValueError):
        # Its server has not yet heard of a release that changed the board.
        return session.run.progress


def _live_facts(origin: str | None) -> Iterator[FactValue]:
    zone = timezone.get_default_timezone()
    rows = Fact.objects.all() if origin is None else Fact.objects.filter(origin=origin)
    columns = rows.order_by("entry", "group").values_list("entry", "group", "value", "updated_at")
    for entry, group, value, updated_at in columns.iterator():
        yield FactValue(entry, group, value, wall_seconds(updated_at, zone))


def _own_facts(server: str) -> list[FactValue]:
    finish_renames()
    imported = ImportedFact.objects.filter(server=server)
    rows = imported.values_list("entry", "group", "value", "last_update")
    own = {row[:2]: FactValue(*row) for row in rows.iterator()}
    # A live value of this origin is the imported one, or was played since.
    own.update((fact[:2], fact) for fact in _live_facts(server))
    return sorted(own.values())
