"""Importing a Typewriter folder."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar
from uuid import UUID

from django.db import transaction

from puzzles.content.models import Entry
from puzzles.formats.draft_import import merge_pages, merge_snippets
from puzzles.formats.erasure import without_erased
from puzzles.formats.kept import Packed, unpack
from puzzles.formats.live_import import merge_facts, merge_group_solves
from puzzles.formats.models import ExportedArtifact, KeptFile
from puzzles.formats.reports import ImportReport
from puzzles.formats.saving import is_saved
from puzzles.formats.typewriter.artifact import artifact_ids, overlaid
from puzzles.formats.typewriter.facts import FactValue
from puzzles.formats.typewriter.folder import BadFolderError, Folder, FoundArtifact, read_folder
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE, read_snippets, write_snippets
from puzzles.formats.typewriter.text import to_json
from puzzles.formats.typewriter.usercache import CachedName
from puzzles.rules.extensions.described import version_order
from puzzles.rules.texts.files import BadFileError
from puzzles.servers.actions import register_server, server_named
from puzzles.servers.extensions import ReadJar, keep_imported
from puzzles.servers.models import GameServer
from stats.competitions import windows
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.slices import write_in_slices
from stats.core.transactions import writing
from stats.ingest import sources
from stats.ingest.recording import (
    LEAST_TOTALS,
    in_writing_order,
    record_names,
    record_totals,
)
from stats.totals.histories import Total

T = TypeVar("T")
#: Is told what is being stored, how many rows are done, and of how many.
Progress = Callable[[str, int, int], None]


class BrokenFilesError(RefusedError):
    def __init__(self, cause: BadFolderError) -> None:
        super().__init__(f"{cause}\nNothing was imported.")
        self.faults = cause.faults


def import_typewriter(
    path: Path,
    *,
    actor: Actor,
    server: str | None = None,
    dry_run: bool = False,
    staging: bool = False,
    pages_only: bool = False,
    progress: Progress | None = None,
) -> ImportReport:
    """Import a folder, an archive of one or one of its files, none of it unless all can be read."""
    folder = read_for_import(path, staging=staging, pages_only=pages_only)
    if folder.staged.names and not staging:
        folder.notes.append("To import staging/ in place of pages/, add --staging.")
    return import_folder(
        folder, path.name, actor=actor, server=server, dry_run=dry_run, progress=progress
    )


def read_for_import(path: Path, *, staging: bool, pages_only: bool) -> Folder:
    known = artifact_ids(Entry.objects.live().values_list("data", flat=True))
    try:
        return read_folder(path, staging=staging, pages_only=pages_only, known_artifacts=known)
    except BadFolderError as cause:
        raise BrokenFilesError(cause) from cause


def import_folder(
    folder: Folder,
    name: str,
    *,
    actor: Actor,
    server: str | None = None,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> ImportReport:
    """Store what was read: the draft in one transaction, then facts and totals in slices.

    No slice counts twice, so an import that was interrupted is finished by running it again.
    """
    if known := None if server is None else server_named(server):
        server = known.name
    report = ImportReport(dry_run, server, has_staging=folder.has_staging, notes=[*folder.notes])
    report.staged, report.has_live_data = len(folder.staged.names), folder.has_live_data
    job = _Import(report, server or "", progress, known)
    files = [Packed.of(KeptFile.Kind.ASSET, *asset) for asset in folder.assets.items()]
    if folder.snippets_file is not None:
        files.append(_snippets_to_keep(folder, folder.snippets_file, job.server))
    by_age = sorted(folder.extensions, key=lambda found: version_order(found.extension.version))
    jars = {found.extension.name: ReadJar.of(*found) for found in by_age}
    with job.step():
        if server is not None and not known:
            job.game_server = register_server(server, actor=actor)
        merge_pages(folder.pages, job.game_server, report, actor=actor)
        merge_snippets(folder.snippets, report, actor=actor)
        report.extensions.read = len(jars)
        report.extensions.changed = sum(keep_imported(j, job.game_server) for j in jars.values())
    for file in files:
        with job.step():
            job.keep(file)
    job.store_facts(folder.facts)
    for artifact in folder.artifacts:
        job.store_artifact(artifact)
    job.store_names(folder.names)
    if report.changed:
        tallies = {what: asdict(tally) for what, tally in report.tallies.items()}
        with job.step():
            subject = name.encode(errors="replace").decode()
            audit(actor, "import_typewriter", subject, after={"server": server, **tallies})
    return report


@dataclass
class _Import:
    report: ImportReport
    server: str
    progress: Progress | None
    game_server: GameServer | None

    @contextmanager
    def step(self) -> Iterator[None]:
        """A dry run does the same work and takes it back, so its report cannot differ."""
        with writing():
            if self.game_server and not self.report.dry_run:
                self._check_name(self.game_server)
            yield
            if self.report.dry_run:
                transaction.set_rollback(True)

    def _check_name(self, server: GameServer) -> None:
        if not GameServer.objects.filter(pk=server.pk, name=self.server).exists():
            raise RefusedError(
                f"The server {self.server} was renamed or removed during the import, which "
                "stopped there. Import the files again to finish; nothing counts twice."
            )

    def in_slices(self, what: str, rows: Sequence[T], write: Callable[[Sequence[T]], None]) -> None:
        done = 0

        def advance(count: int) -> None:
            nonlocal done
            done += count
            if self.progress:
                self.progress(what, done, len(rows))

        write_in_slices(rows, write, transaction=self.step, least=LEAST_TOTALS, progress=advance)

    def keep(self, file: Packed) -> None:
        self.report.files.read += 1
        self.report.files.changed += file.keep(self.server)

    def store_facts(self, values: list[FactValue]) -> None:
        def write(some: Sequence[FactValue]) -> None:
            self.report.facts.changed += merge_facts(self.server, list(some))

        self.report.facts.read = len(values)
        # In the order of their groups, each slice touches few pages of the indexes.
        self.in_slices("Fact values", sorted(values, key=lambda fact: fact.group), write)

    def store_names(self, names: list[CachedName]) -> None:
        def write(rows: Sequence[CachedName]) -> None:
            called = {str(row.player): row.name for row in rows}
            dates = {str(row.player): row.at for row in rows if row.at}
            self.report.names.changed += record_names(called, dates=dates)

        self.report.names.read = len(names)
        self.in_slices("Player names", names, write)

    def store_artifact(self, artifact: FoundArtifact) -> None:
        report, content = self.report, artifact.content
        report.totals.read += len(content.stats)
        exported = ExportedArtifact.objects.filter(server=self.server, digest=artifact.digest)
        if exported.exists() or (not self.server and is_saved(artifact.digest)):
            report.notes.append(f"This hub wrote the artifact {artifact.id}, so it adds nothing.")
            return
        rows = KeptFile.objects.filter(kind=KeptFile.Kind.ARTIFACT, name=artifact.id)
        before = json.loads(unpack(rows.filter(server=self.server).first()) or "{}")
        source = self.server or artifact.id
        notes: list[str] = []

        def write(some: Sequence[Total]) -> None:
            report.totals.changed += record_totals(
                source, some, artifact=artifact.id, reread=bool(before), is_import=True
            )
            notes[:] = sources.notes_on(source)

        totals = (Total(row.entry, UUID(row.player), *row[2:]) for row in content.stats)
        with in_writing_order(totals) as ordered:
            self.in_slices("Player totals", ordered, write)
        report.notes += notes
        rest = to_json(without_erased(overlaid(before, content.rest)))
        file = Packed.of(KeptFile.Kind.ARTIFACT, artifact.id, rest)
        with self.step():
            self.keep(file)
            merge_group_solves(content.rest, before)
            windows.note_imported(source)


def _snippets_to_keep(folder: Folder, new: bytes, server: str) -> Packed:
    """The new file with the keys that only the old one had; the old one if only it has comments."""
    old = unpack(KeptFile.objects.filter(kind=KeptFile.Kind.SNIPPETS, server=server).first())
    values = read_snippets(SNIPPETS_FILE, old) | folder.snippets
    layout = old if old.count(b"#") > new.count(b"#") else new
    both = write_snippets(values, layout)
    try:
        read_snippets(SNIPPETS_FILE, both)
    except BadFileError:
        # Together they are past a limit. The draft still has every value.
        both = new
    return Packed.of(KeptFile.Kind.SNIPPETS, SNIPPETS_FILE, both)
