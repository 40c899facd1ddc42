"""Bringing CharmedChars' settings into the draft, and its structures into the live data."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import UUID

from django.db import transaction

from puzzles.content.actions.drafts import new_key, store_entries
from puzzles.content.actions.pages import create_page, servers_of
from puzzles.content.models import Entry
from puzzles.formats.charmedchars.config import Config, read_config
from puzzles.formats.charmedchars.structures import STRUCTURES_FILE, StructureRow, read_structures
from puzzles.formats.reports import Tally
from puzzles.formats.typewriter import limits
from puzzles.rules.entries.word_game import WordGame
from puzzles.rules.texts.files import BadFileError, check_size
from puzzles.servers.actions import register_server
from puzzles.words.models import Discovery, Structure
from stats.core.audit import Actor, audit
from stats.core.database import to_datetime
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest.identities import erased_among

_PLACES = ("config.yml", "[Cc]harmed[Cc]hars/config.yml", "plugins/[Cc]harmed[Cc]hars/config.yml")


@dataclass
class WordsReport:
    dry_run: bool
    config: Config
    entry: str = "unchanged"
    structures: Tally = field(default_factory=Tally)

    def __str__(self) -> str:
        lines = [f"Word game: {self.entry}"]
        if self.config.fields["arithmetic"] == "CHARMEDCHARS":
            lines.append("Rewards use the plugin's arithmetic: no threshold gate, and halves up.")
        if (tally := self.structures).read:
            lines.append(f"Structures: {tally.read:,} read, {tally.changed:,} new or changed")
        lines += (f"Not used: {key}" for key in self.config.unused)
        lines += (f"Note: {note}" for note in self.config.notes)
        if self.dry_run:
            lines.append("This was a dry run: nothing was changed.")
        else:
            changed = self.entry != "unchanged" or self.structures.changed
            lines.append("Imported." if changed else "Nothing changed.")
        return "\n".join(lines)


def import_charmedchars(
    path: Path, *, actor: Actor, server: str | None = None, dry_run: bool = False
) -> WordsReport:
    """Read the plugin's folder, or its ``config.yml`` alone."""
    try:
        config, rows = _read(path)
    except BadFileError as fault:
        raise RefusedError(str(fault)) from fault
    except OSError as fault:
        raise RefusedError(f"{fault.filename} cannot be read: {fault.strerror}.") from fault
    report = WordsReport(dry_run, config)
    with writing():
        if server:
            server = register_server(server, actor=actor).name
        report.entry = _store_settings(config, server, actor)
        report.structures = _store_structures(rows, server or "")
        if report.entry != "unchanged" or report.structures.changed:
            audit(actor, "import_charmedchars", path.name, after=vars(report.structures))
        transaction.set_rollback(dry_run)
    return report


def _read(path: Path) -> tuple[Config, list[StructureRow]]:
    file = next((found for place in _PLACES for found in path.glob(place)), path)
    if file.is_dir():
        raise BadFileError(str(path), "It has no config.yml. Name the folder plugins/CharmedChars.")
    check_size(file.name, file.stat().st_size, limits.SNIPPETS_BYTES)
    database = file.with_name(STRUCTURES_FILE)
    rows = read_structures(database) if path.is_dir() and database.exists() else []
    return read_config(file.name, file.read_bytes()), rows


def _store_settings(config: Config, server: str | None, actor: Actor) -> str:
    servers = [server] if server else None
    games = [each for each in Entry.objects.live() if each.blueprint == WordGame.blueprint]
    entry = next((each for each in games if servers_of(each.page) == servers), None)
    if entry is None:
        name = f"word_game_{server}" if server else "word_game"
        page = create_page(
            new_key(), {"name": name, "type": WordGame.page_type, "servers": servers}, actor=actor
        )
        data = {"id": new_key(), "name": name, "type": WordGame.blueprint}
        entry = Entry(page=page, position=0, data=data)
    if entry.data | config.fields == entry.data:
        return "unchanged"
    change = "updated" if entry.pk else "added"
    entry.data |= config.fields
    store_entries([entry], actor=actor)
    return change


def _store_structures(rows: list[StructureRow], server: str) -> Tally:
    """A code that the hub has stays, and so does a jackpot that either side has paid."""
    stored = Structure.objects.filter(server__in=(server, "")) if server else Structure.objects
    known = {each.site: each for each in stored.all()}
    added, finders, claimed = [], [], []
    for row in rows:
        if (structure := known.get(row.site)) is None:
            structure = known[row.site] = Structure(
                server=server,
                code=row.assigned_number,
                discovered_at=to_datetime(row.discovered_at),
                claimed=row.rewards_dispensed,
                **row.site._asdict(),
            )
            added.append(structure)
            with suppress(ValueError):
                finders.append((structure, UUID(row.discovered_by or "")))
        elif row.rewards_dispensed and not structure.claimed:
            claimed.append(structure.pk)
    Structure.objects.bulk_create(added)
    Structure.objects.filter(pk__in=claimed).update(claimed=True)
    erased = erased_among(player for _, player in finders)
    Discovery.objects.bulk_create(
        Discovery(structure=each, player=player)
        for each, player in finders
        if player.hex not in erased
    )
    return Tally(len(rows), len(added) + len(claimed))
