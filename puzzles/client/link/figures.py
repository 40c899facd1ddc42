"""The files that only the game server writes: its artifact, its facts and its players' names."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from puzzles.client.link import frames
from puzzles.client.link.faults import OutageError, Troubles
from puzzles.client.link.folder import Folder
from puzzles.client.link.watching import Watched
from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.artifact import artifact_path, read_artifact
from puzzles.formats.typewriter.facts import FACTS_FILE, read_facts
from puzzles.formats.typewriter.text import Document, to_json
from puzzles.formats.typewriter.usercache import read_usercache
from puzzles.rules.texts.files import BadFileError

USERCACHE = "../../usercache.json"
Row = tuple[Any, ...]
Send = Callable[[frames.Frame], Awaitable[object]]


class _News(NamedTuple):
    rows: Sequence[Row]
    #: What else an artifact holds, as JSON. The hub lays it over what it has.
    rest: bytes
    #: All of the file, in the form in which the next version is compared with it.
    whole: Mapping[Any, Any]


@dataclass
class _Report:
    """A file, and what the hub has of it."""

    file: Watched
    artifact: str = ""
    #: The digest and the content of the last version that was sent whole.
    sent_digest: str = ""
    sent: Mapping[Any, Any] = field(default_factory=dict)
    #: The last version that could not be read.
    broken: tuple[str, BadFileError] | None = None

    def news(self, known: Mapping[Any, Any]) -> _News:
        path, data = self.file.path, self.file.data
        if self.artifact:
            return _artifact_news(path, data, known)
        rows: list[Any] = read_facts(path, data) if path == FACTS_FILE else read_usercache(data)
        return _News([row for row in rows if row not in known], b"", dict.fromkeys(rows))

    def frame(self, rows: Sequence[Any]) -> frames.Frame:
        if self.artifact:
            return frames.Totals(path=self.file.path, digest=self.file.digest, rows=list(rows))
        if self.file.path == FACTS_FILE:
            return frames.Facts(rows=list(rows))
        dates = {row.player: row.at for row in rows if row.at}
        return frames.Names(rows=[row[:2] for row in rows], dates=dates)


class Figures:
    def __init__(self, folder: Folder, troubles: Troubles) -> None:
        self._folder, self._troubles = folder, troubles
        self._reports: dict[str, _Report] = {}
        self._at_hub: dict[str, str] = {}

    def meet(self, at_hub: dict[str, str]) -> None:
        """A hub that was restored from a backup lacks some of what was sent, and gets it all."""
        self._at_hub = dict(at_hub)

    async def send_changes(self, artifacts: Sequence[str], send: Send) -> None:
        wanted = [
            (USERCACHE, limits.USERCACHE_BYTES, ""),
            *((artifact_path(each), limits.ARTIFACT_BYTES, each) for each in artifacts),
            (FACTS_FILE, limits.FACTS_BYTES, ""),
        ]
        for path in self._reports.keys() - {path for path, _, _ in wanted}:
            del self._reports[path]
            self._troubles.clear(path)
        for path, limit, artifact in wanted:
            report = self._reports.setdefault(path, _Report(Watched(path, limit), artifact))
            try:
                await self._send(report, send)
            except OutageError as cause:
                self._troubles.note(path, cause)

    async def _send(self, report: _Report, send: Send) -> None:
        file = report.file
        stamp = await self._folder.stamp(file.path)
        if not (stamp and await file.refresh(self._folder, stamp)):
            # No file reads as an empty one, so that what its first save holds counts as new.
            file.data, file.digest = b"", frames.digest_of(b"")
            file.forget()
        if report.broken and report.broken[0] == file.digest:
            # Still broken a poll later, so it was not just caught in the middle of a save.
            raise OutageError(f"{report.broken[1]} The hub keeps what it has.")
        at_hub = self._at_hub.get(file.path)
        if not report.sent_digest == at_hub == file.digest:
            known = report.sent if report.sent_digest == at_hub else {}
            try:
                rows, rest, whole = await asyncio.to_thread(report.news, known)
            except BadFileError as fault:
                report.broken = file.digest, fault
                return
            if at_hub != file.digest:
                # In the order of players, the hub stores a slice fastest.
                ordered = sorted(rows, key=lambda row: row[1])
                for start in range(0, len(ordered), frames.SLICE):
                    await send(report.frame(ordered[start : start + frames.SLICE]))
                rest = rest if file.data and len(rest) < frames.LONGEST // 2 else b""
                await send(
                    frames.Read(
                        path=file.path, digest=file.digest, artifact=report.artifact, rest=rest
                    )
                )
            report.sent, report.sent_digest = whole, file.digest
            self._at_hub[file.path] = file.digest
        self._troubles.clear(file.path)


def _artifact_news(path: str, data: bytes, known: Mapping[Any, Any]) -> _News:
    """Checking a row costs far more than parsing it, so only players who changed are checked."""
    document = Document.of(path, data, limits.ARTIFACT_BYTES)
    parsed = {} if document.is_blank else document.parse()
    players, content = parsed.get("stats"), None
    if not isinstance(players, dict):
        players = {}
    elif known:
        changed = {player: own for player, own in players.items() if known.get(player) != own}
        # A fault is reported from the whole file, to name the right line.
        with suppress(BadFileError, RecursionError):
            content = read_artifact(path, to_json(parsed | {"stats": changed}))
    content = content or read_artifact(path, data)
    return _News(content.stats, to_json(content.rest), players)
