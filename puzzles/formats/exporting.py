"""Exporting the live release, with its facts and statistics, as a Typewriter folder."""

import filecmp
import hashlib
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils import timezone

from puzzles.content.queries.published import real_pages
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.queries.snapshot import PageSnapshot, Snapshot
from puzzles.formats import live_export
from puzzles.formats.kept import kept_for, unpack
from puzzles.formats.models import ExportedArtifact, KeptFile
from puzzles.formats.reports import ExportReport, LeftOut
from puzzles.formats.typewriter.artifact import Stat, artifact_path, write_artifact
from puzzles.formats.typewriter.disk import json_name, safe_name, write_atomically
from puzzles.formats.typewriter.facts import FACTS_FILE, FactValue, write_facts
from puzzles.formats.typewriter.pages import PageFile, write_page
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE, read_snippets, write_snippets
from puzzles.formats.typewriter.sources import open_source
from puzzles.formats.typewriter.staging import staged_entries
from puzzles.rules.catalog import is_hub_only, parse
from puzzles.rules.texts.files import BadFileError
from puzzles.rules.texts.snippets import PREFIX
from puzzles.servers.actions import server_named
from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError
from stats.core.transactions import writing

REPORT_FILE = "puzzlehub-export.txt"

File = tuple[str, Iterable[bytes]]


def export_typewriter(folder: Path, *, server: str | None = None) -> ExportReport:
    """Write the network's files, or one server's, into a folder. What they replace is backed up."""
    export = _Export(server)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=folder) as scratch:
            for path, chunks in export.files():
                write_atomically(Path(scratch, path), chunks)
            _move_in(Path(scratch), folder, export.report)
    except OSError as cause:
        reason = "it is not a folder" if isinstance(cause, FileExistsError) else cause.strerror
        raise RefusedError(f"Cannot write to {cause.filename or folder}: {reason}.") from cause
    return export.report


def export_zip(target: IO[bytes], *, server: str | None = None) -> ExportReport:
    """The same files as a zip, to be unpacked in ``plugins/Typewriter``."""
    export = _Export(server)
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for path, chunks in export.files():
            with archive.open(path, "w") as file:
                file.writelines(chunks)
        # Whoever downloads a zip sees no other report.
        if export.report.left_out:
            archive.writestr(REPORT_FILE, f"{export.report}\n".encode(errors="replace"))
    return export.report


def page_file(page: PageSnapshot, left_out: list[LeftOut]) -> PageFile:
    """A page as Typewriter can run it. The entries that it cannot are added to ``left_out``."""
    entries = []
    for entry in page.entries:
        if entry.enabled and not is_hub_only(entry.data):
            entries.append(entry.data)
        else:
            reason = (
                "Typewriter has no such entry type." if entry.enabled else "It is switched off."
            )
            name = str(entry.data.get("name") or "entry")
            left_out.append(LeftOut(page.key, entry.key, name, reason))
    return PageFile(
        page.key, page.name, page.type, entries, page.chapter, page.priority, page.extra
    )


class _Export:
    def __init__(self, server: str | None) -> None:
        edition = live_release_id()
        self.server = server = None if server is None else _exact_name(server)
        self.release = snapshot_of(edition)
        self.report = ExportReport(edition.number, server)
        if server:
            self.pages = self.release.pages_on(server)
        else:
            self.pages = real_pages(self.release) or self.release.pages
            if self.pages != self.release.pages:
                self.report.notes.append("Pages that run only on an example's server are left out.")
        if not edition.number:
            self.report.notes.append("Nothing is published yet, so there are no pages.")
        elif Snapshot.of_draft().digest != edition.digest:
            self.report.notes.append("The draft has changes that are not published, or exported.")

    def files(self) -> Iterator[File]:
        written = set()
        parts = self._pages(), self._snippets(), self._facts(), self._artifact(), self._assets()
        for path, chunks in chain(*parts):
            if path.casefold() not in written:
                written.add(path.casefold())
                self.report.files.append(path)
                yield path, chunks

    def _pages(self) -> Iterator[File]:
        taken = set()
        for page in sorted(self.pages, key=lambda page: page.servers is not None):
            path = f"pages/{json_name(page.key)}"
            if path.casefold() in taken:
                path = f"other-servers/{page.pk}/{path}"
                self.report.notes.append(
                    f"Two pages have the id {page.key}. That of "
                    f"{', '.join(page.servers or ['no server'])} is at {path}."
                )
            taken.add(path.casefold())
            self.report.pages += 1
            yield path, [write_page(page_file(page, self.report.left_out))]
        self.report.notes += _references_to_hub_only(self.pages)

    def _snippets(self) -> Iterator[File]:
        kept = kept_for(KeptFile.Kind.SNIPPETS, self.server).last()
        values = self.release.snippets
        if kept and self.server and kept.server == self.server:
            values = _own_snippets(values, kept)
        if values or (kept and self.report.release):
            yield SNIPPETS_FILE, [write_snippets(values, unpack(kept))]

    def _facts(self) -> Iterator[File]:
        def counted() -> Iterator[FactValue]:
            for fact in live_export.fact_values(self.pages, self.server):
                self.report.facts += 1
                yield fact

        yield FACTS_FILE, write_facts(counted())

    def _artifact(self) -> Iterator[File]:
        stats, rest = live_export.stats(self.server), live_export.artifact_rest(self.server)
        first = list(islice(stats, 1))
        if first or rest:
            path = artifact_path(live_export.artifact_id(self.pages, self.server))
            yield path, self._remembered(write_artifact(self._counted(chain(first, stats)), rest))

    def _counted(self, stats: Iterable[Stat]) -> Iterator[Stat]:
        for stat in stats:
            self.report.totals += 1
            yield stat

    def _remembered(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in chunks:
            digest.update(chunk)
            yield chunk
        with writing():
            ExportedArtifact.objects.get_or_create(
                server=self.server or "", digest=digest.hexdigest()
            )

    def _assets(self) -> Iterator[File]:
        for file in kept_for(KeptFile.Kind.ASSET, self.server).reverse():
            yield "/".join(map(safe_name, file.name.split("/"))), [unpack(file)]


def _exact_name(name: str) -> str:
    if server := server_named(name):
        return server.name
    names = ", ".join(map(str, GameServer.objects.all()))
    known = f"The servers are {names}." if names else "There are none yet."
    raise RefusedError(f"There is no server named {name}. {known}")


def _references_to_hub_only(pages: Sequence[PageSnapshot]) -> Iterator[str]:
    """They stay in the files, so that importing those again does not empty them in the draft."""
    rows = [row for page in pages for row in page.entries]
    left_out = {row.key: row.data.get("name") or "entry" for row in rows if is_hub_only(row.data)}
    if not left_out:
        return
    entries = (parse(row.data).entry for row in rows if row.enabled and row.key not in left_out)
    for entry in filter(None, entries):
        for path, ref in entry.references():
            if ref in left_out:
                yield (
                    f"{entry.label} ({entry.id}) still refers to {left_out[ref]} ({ref}) in "
                    f"{'.'.join(map(str, path))}. Only the hub plays that entry, so in Typewriter "
                    "the reference leads nowhere."
                )


def _own_snippets(published: dict[str, Any], kept: KeptFile) -> dict[str, Any]:
    """The published snippets, less other extensions' values that came from another server."""
    files = KeptFile.objects.filter(kind=kept.kind).exclude(server__in=("", kept.server))
    own, *others = (read_snippets(SNIPPETS_FILE, unpack(file)) for file in (kept, *files))
    values = {}
    for key, value in published.items():
        if key.startswith(PREFIX) or not any((key, value) in other.items() for other in others):
            values[key] = value
        elif key in own:
            values[key] = own[key]
    return values


def _move_in(scratch: Path, folder: Path, report: ExportReport) -> None:
    for path in (*report.files, "backup/any"):
        if not (folder / path).parent.resolve().is_relative_to(folder.resolve()):
            raise RefusedError(f"{(folder / path).parent} is a link that leads out of {folder}.")
    present = [path for path in report.files if (folder / path).exists()]
    same = {path for path in present if filecmp.cmp(scratch / path, folder / path, shallow=False)}
    _back_up([path for path in present if path not in same], folder, report)
    for path in report.files:
        if path not in same:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (scratch / path).replace(folder / path)
    pages = {f"pages/{file.name}" for file in folder.glob("pages/*.json")}
    if strays := sorted(pages - set(report.files)):
        report.notes.append(f"Not part of this export, and left as they were: {', '.join(strays)}.")
    if (folder / "staging").is_dir():
        _note_staging(folder, report)


def _note_staging(folder: Path, report: ExportReport) -> None:
    with suppress(BadFileError), open_source(folder) as source:
        if (staged := staged_entries(source.files)).names:
            report.notes.append(
                f"{staged} Publishing in that panel would put its copy in place of the exported "
                "pages. To have it show them, move staging/ away while the server is stopped."
            )


def _back_up(paths: Sequence[str], folder: Path, report: ExportReport) -> None:
    if not paths:
        return
    stamp = f"{timezone.localtime():%Y-%m-%d_%H-%M-%S}"
    names = chain([stamp], (f"{stamp}_{number}" for number in count(2)))
    backup = next(free for name in names if not (free := folder / "backup" / name).exists())
    for path in paths:
        with (folder / path).open("rb") as old:
            write_atomically(backup / path, old)
    report.notes.append(f"Replaced {', '.join(paths)}. The old files are in {backup}.")
