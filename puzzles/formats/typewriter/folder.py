"""Reading all of a Typewriter folder, before any of it is used."""

import hashlib
import io
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, Literal, NamedTuple

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.artifact import (
    ARTIFACTS,
    LEGACY_ID,
    ArtifactFile,
    artifact_ids,
    read_artifact,
)
from puzzles.formats.typewriter.disk import json_name
from puzzles.formats.typewriter.extensions import (
    FoundExtension,
    description_in,
    is_jar,
    read_description,
)
from puzzles.formats.typewriter.facts import FACTS_FILE, FactValue, read_facts
from puzzles.formats.typewriter.pages import PageFile, read_page
from puzzles.formats.typewriter.refusals import check_page, check_snippets
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE, read_snippets
from puzzles.formats.typewriter.sources import SourceFile, jars_in, json_in, open_source
from puzzles.formats.typewriter.staging import StagedEntries, staged_entries
from puzzles.formats.typewriter.text import Document
from puzzles.formats.typewriter.usercache import CachedName, read_usercache
from puzzles.rules.texts.files import MB, BadFileError, encoding_notes

Kind = Literal["page", "snippets", "facts", "artifact", "asset", "extension"]
_ARTIFACT_START = re.compile(r'\s*\{\s*"(schemaVersion|states|stats)"')


class BadFolderError(Exception):
    """Every broken file of a folder, a line each."""

    def __init__(self, faults: list[BadFileError]) -> None:
        super().__init__("\n".join(map(str, faults)))
        self.faults = faults


class FoundArtifact(NamedTuple):
    id: str
    #: The SHA-256 of the file.
    digest: str
    content: ArtifactFile


@dataclass
class Folder:
    pages: list[PageFile] = field(default_factory=list)
    snippets: dict[str, Any] = field(default_factory=dict)
    #: snippets.yml itself, for its comments.
    snippets_file: bytes | None = None
    facts: list[FactValue] = field(default_factory=list)
    artifacts: list[FoundArtifact] = field(default_factory=list)
    #: Other extensions' files, by path.
    assets: dict[str, bytes] = field(default_factory=dict)
    extensions: list[FoundExtension] = field(default_factory=list)
    names: list[CachedName] = field(default_factory=list)
    has_staging: bool = False
    staged: StagedEntries = field(default_factory=StagedEntries)
    #: Whether it has facts, statistics or names, read or not.
    has_live_data: bool = False
    notes: list[str] = field(default_factory=list)


def read_folder(
    path: Path,
    *,
    staging: bool = False,
    pages_only: bool = False,
    known_artifacts: Collection[str] = (),
) -> Folder:
    """Read a folder, an archive of one, or one of its files. With ``staging``, its panel's pages.

    With ``pages_only``, facts, statistics and names are not read.
    ``known_artifacts`` are the ids that Puzzle Artifact entries outside it name.
    """
    reader = _Reader(known_artifacts, pages_only=pages_only)
    try:
        with open_source(path) as source:
            if source.loose:
                reader.read_loose(source.files, staging=staging)
            else:
                reader.read_layout(source.files, staging=staging)
            if source.usercache:
                reader.read_names(source.usercache)
        if not (source.files or (source.usercache and not path.is_dir())):
            cause = "It has no pages/, facts.json or snippets.yml. Give plugins/Typewriter."
            raise BadFileError(str(path), cause)
    except BadFileError as fault:
        reader.faults.append(fault)
    if reader.faults:
        raise BadFolderError(reader.faults)
    reader.note_duplicates()
    return reader.folder


class _Reader:
    def __init__(self, known_artifacts: Collection[str], *, pages_only: bool) -> None:
        self.folder = Folder()
        self.faults: list[BadFileError] = []
        self._known_artifacts, self._pages_only = known_artifacts, pages_only

    def read_loose(self, files: list[SourceFile], *, staging: bool) -> None:
        _check_staging(asked=staging, present=False)
        _check_total("The files", files, limits.ALL_BYTES)
        jars = [file for file in files if is_jar(file.path)] if len(files) > 1 else []
        self._add_jars(jars)
        for file in files:
            if file not in jars:
                self._read(file, None)

    def read_layout(self, files: list[SourceFile], *, staging: bool) -> None:
        folder = self.folder
        folder.has_staging = bool(json_in("staging", files))
        _check_staging(asked=staging, present=folder.has_staging)
        folder.staged = staged_entries(files)
        if folder.staged.names:
            taken = "staging/ was read in place of pages/." if staging else "Only pages/ was read."
            folder.notes.append(f"{folder.staged} {taken}")
        pages = json_in("staging" if staging else "pages", files)
        assets = [file for file in files if file.path.lower().startswith("assets/")]
        _check_total("The pages", pages, limits.ALL_PAGES_BYTES)
        for file in pages:
            self._read(file, "page")
        for file in files:
            if file.path.lower() in (FACTS_FILE, SNIPPETS_FILE):
                self._read(file, "facts" if file.path.lower() == FACTS_FILE else "snippets")
        artifacts = self._puzzle_artifacts(json_in(ARTIFACTS, assets))
        _check_total("The artifacts", artifacts, limits.ALL_BYTES)
        for file in artifacts:
            self._read(file, "artifact")
        self._add_assets([file for file in assets if file not in artifacts])
        self._add_jars(jars_in(files))
        if json_in("players", files):
            folder.notes.append(
                "players/ holds facts in an old layout, and was not read. "
                "Typewriter moves them into facts.json when it starts."
            )

    def read_names(self, file: SourceFile) -> None:
        """Names are a nicety, so a broken file does not stop the rest."""
        self.folder.has_live_data = True
        if not self._pages_only:
            try:
                self.folder.names = read_usercache(self._text(file, limits.USERCACHE_BYTES))
            except BadFileError as fault:
                self.folder.notes.append(f"{fault} No names were read from it.")

    def note_duplicates(self) -> None:
        ids = Counter(entry["id"] for page in self.folder.pages for entry in page.entries)
        self.folder.notes += (
            f"{count} entries have the id {key}. All are kept."
            for key, count in ids.items()
            if count > 1
        )

    def _puzzle_artifacts(self, files: list[SourceFile]) -> list[SourceFile]:
        """Those that an entry names, or else those that no entry names and that look like one."""
        entries = [entry for page in self.folder.pages for entry in page.entries]
        by_name = {PurePosixPath(file.path).name.lower(): file for file in files}
        for ids in (artifact_ids(entries), self._known_artifacts, [LEGACY_ID]):
            # Like the extension, take the legacy file only if there is no other.
            names = [json_name(each).lower() for each in ids if each != LEGACY_ID or len(ids) == 1]
            if named := [by_name[name] for name in names if name in by_name]:
                return named
        others = {json_name(str(entry.get("artifactId"))).lower() for entry in entries}
        unnamed = [file for name, file in by_name.items() if name not in others][: limits.PAGES]
        _check_total("The artifacts", unnamed, limits.ALL_BYTES)
        return [file for file in unnamed if _starts_as_artifact(file.read(limits.ARTIFACT_BYTES))]

    def _read(self, file: SourceFile, kind: Kind | None) -> None:
        folder = self.folder
        try:
            kind = kind or _kind_of(file)
            folder.has_live_data |= kind in ("facts", "artifact")
            match kind:
                case "facts" | "artifact" if self._pages_only:
                    pass
                case "page":
                    self._add_page(file, self._text(file, limits.PAGE_BYTES))
                case "snippets":
                    folder.snippets_file = self._text(file, limits.SNIPPETS_BYTES)
                    check_snippets(file.path, folder.snippets_file)
                    folder.snippets = read_snippets(file.path, folder.snippets_file)
                case "facts":
                    folder.facts = read_facts(file.path, self._text(file, limits.FACTS_BYTES))
                case "artifact":
                    self._add_artifact(file.path, self._text(file, limits.ARTIFACT_BYTES))
                case "extension":
                    self._add_extension(file)
                case "asset":
                    path = f"assets/{file.path.partition('/')[2]}"
                    folder.assets[path] = file.read(limits.ASSET_BYTES)
        except BadFileError as fault:
            self.faults.append(fault)

    def _text(self, file: SourceFile, limit: int) -> bytes:
        """A text file's bytes, with a note if they are not Unicode."""
        data = file.read(limit)
        self.folder.notes += encoding_notes(file.path, data)
        return data

    def _add_page(self, file: SourceFile, data: bytes) -> None:
        page = read_page(file.path, data)
        check_page(file.path, data, page)
        if any(other.key == page.key for other in self.folder.pages):
            raise BadFileError(file.path, f"Another file is also the page {page.key}.")
        self.folder.pages.append(page)

    def _add_artifact(self, path: str, data: bytes) -> None:
        # A browser names a second download "… (1).json", which must not count as a new source.
        stem = re.sub(r"( \(\d{1,9}\)| - Copy| copy){1,9}$", "", PurePosixPath(path).stem)
        key = Document(path, "").label(stem, "The artifact's id", limits.ID_LENGTH)
        content = read_artifact(path, data)
        self.folder.artifacts.append(FoundArtifact(key, hashlib.sha256(data).hexdigest(), content))
        if strangers := content.strangers:
            self.folder.notes.append(
                f"{path}: {len(strangers)} of the players, such as {strangers[0]!r:.50}, "
                "have no UUID. They are kept for export, but not counted."
            )

    def _add_jars(self, files: list[SourceFile]) -> None:
        """A jar only brings forms, so a broken one does not stop the rest."""
        for file in files[: limits.JARS]:
            try:
                self._add_extension(file)
            except BadFileError as fault:
                self.folder.notes.append(f"{fault} This extension was left out.")
        if files[limits.JARS :]:
            self.folder.notes.append(f"Only the first {limits.JARS} extensions were read.")

    def _add_extension(self, file: SourceFile) -> None:
        if is_jar(PurePosixPath(file.path).name):
            data = description_in(file.path, io.BytesIO(file.read(limits.JAR_BYTES)))
        else:
            data = file.read(limits.EXTENSION_BYTES)
        found = read_description(file.path, data)
        name = "".join(filter(str.isprintable, PurePosixPath(file.path).name))
        self.folder.extensions.append(found._replace(file=name[-limits.PATH_LENGTH :]))
        self.folder.notes += (f"{name}: {fault}" for fault in found.extension.faults[:10])

    def _add_assets(self, files: list[SourceFile]) -> None:
        room, left_out = limits.ALL_ASSETS_BYTES, []
        for file in files:
            named = file.path.isprintable() and len(file.path) <= limits.PATH_LENGTH
            fits = file.size <= min(room, limits.ASSET_BYTES)
            if named and fits and len(self.folder.assets) < limits.ASSETS:
                room -= file.size
                self._read(file, "asset")
            else:
                left_out.append(f"{file.path!r:.200}")
        if left_out:
            self.folder.notes.append(
                f"Other extensions' files past the limits were left out ({len(left_out)}): "
                f"{', '.join(left_out[:10])}. Copy them over yourself after an export."
            )


def _check_staging(*, asked: bool, present: bool) -> None:
    if asked and not present:
        raise BadFileError("staging/", "There is no such folder, or it has no pages.")


def _check_total(what: str, files: list[SourceFile], limit: int) -> None:
    if len(files) > limits.PAGES:
        raise BadFileError(what, f"There are more than the limit of {limits.PAGES:,}.")
    if len(files) > 1 and sum(file.size for file in files) > limit:
        raise BadFileError(what, f"Together they are past the limit of {limit // MB} MB.")


def _starts_as_artifact(data: bytes) -> bool:
    return bool(_ARTIFACT_START.match(data[:200].replace(b"\0", b"").decode("ascii", "ignore")))


def _kind_of(file: SourceFile) -> Kind:
    name = PurePosixPath(file.path).name.lower()
    if name.endswith((".yml", ".yaml")):
        if name.startswith("config."):
            raise BadFileError(file.path, "This holds a server's settings, not snippets.")
        return "snippets"
    if is_jar(name):
        return "extension"
    if not name.endswith(".json"):
        raise BadFileError(
            file.path, "Give a folder, a zip, a .tar.gz, a .json file or snippets.yml."
        )
    if name == FACTS_FILE:
        return "facts"
    data = file.read(limits.ARTIFACT_BYTES)
    if _starts_as_artifact(data):
        return "artifact"
    content = Document.of(file.path, data, limits.ARTIFACT_BYTES).parse()
    if isinstance(content.get("extension"), dict) and "type" not in content:
        return "extension"
    if "entries" not in content and content.keys() & {"schemaVersion", "states", "stats"}:
        return "artifact"
    is_facts = all(isinstance(value, dict) for value in content.values())
    return "facts" if is_facts and (content or "facts" in name) else "page"
