"""The writes to the draft's entries. A draft saves leniently; only a publish is strict."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict

from puzzles.content.actions.drafts import StaleError, are_current, new_key, store_entries
from puzzles.content.actions.numbers import spelled_as_before
from puzzles.content.actions.placing import place_last, place_moved
from puzzles.content.models import Entry, Page, Revision
from puzzles.content.queries.differences import field_changes
from puzzles.rules.catalog import EntryData, entry_flaw
from puzzles.rules.typewriter.checks import as_typewriter_reads
from stats.core.audit import Actor, audit_each, continued_records
from stats.core.errors import RefusedError
from stats.core.sql import look_up
from stats.core.transactions import writing
from stats.models import AuditRecord

State = dict[str, Any]
#: How many versions back an undo still restores a value to the letter.
_UNDONE = 100
#: About how many characters of earlier versions a save is compared with.
_MOST_READ = 500_000


class NewEntry(TypedDict):
    page: int
    #: Without an ``id``, it is given one.
    data: EntryData
    enabled: NotRequired[bool]


class EntryEdit(TypedDict):
    id: int
    #: The version that the edit was made on.
    version: int
    page: NotRequired[int]
    data: NotRequired[EntryData]
    enabled: NotRequired[bool]
    deleted: NotRequired[bool]


def add_entries(additions: Sequence[NewEntry], *, actor: Actor) -> list[Entry]:
    entries = [
        Entry(
            page_id=each["page"],
            data=as_typewriter_reads(_checked({"id": new_key()} | each["data"])),
            enabled=each.get("enabled", True),
        )
        for each in additions
    ]
    records = [("add_entry", str(entry), None, None) for entry in entries]
    with writing():
        for page in dict.fromkeys(entry.page_id for entry in entries):
            _require_page(page)
        place_last(entries)
        store_entries(entries, actor=actor)
        audit_each(actor, records)
    return entries


def edit_entries(edits: Sequence[EntryEdit], *, actor: Actor) -> list[Entry]:
    """Change, move, delete or restore entries: all of them, or none if one is stale."""
    ids = [edit["id"] for edit in edits]
    if len(set(ids)) < len(ids):
        raise RefusedError("An entry is listed twice.")
    # Checking many entries is slow, so it is done before the lock that play also needs.
    entries, changes = _worked_out(edits)
    with writing():
        if not are_current(entries.values(), Entry.objects.filter(pk__in=ids)):
            entries, changes = _worked_out(edits)
        moved = [each.entry for each in changes if each.entry.page_id != each.before["page"]]
        for page in dict.fromkeys(entry.page_id for entry in moved):
            _require_page(page)
        place_moved(moved)
        _audit(changes, actor)
        store_entries([change.entry for change in changes], actor=actor)
    return [entries[pk] for pk in ids]


class _Change(NamedTuple):
    """An entry as it is to be stored, with its name and state before."""

    entry: Entry
    subject: str
    before: State


def _worked_out(edits: Sequence[EntryEdit]) -> tuple[dict[int, Entry], list[_Change]]:
    entries = Entry.objects.in_bulk([edit["id"] for edit in edits])
    if missing := {edit["id"] for edit in edits} - entries.keys():
        raise RefusedError(f"There is no entry number {min(missing)}.")
    return entries, [change for edit in edits if (change := _apply(edit, entries[edit["id"]]))]


def _apply(edit: EntryEdit, entry: Entry) -> _Change | None:
    before, subject = _state(entry), str(entry)
    given = _checked(edit.get("data", entry.data))
    # Nearly every save reads these, so a large entry gets fewer.
    recent = _earlier_versions(entry, min(_UNDONE, 2 + _MOST_READ // len(repr(given))))
    data = spelled_as_before(given, entry.data, recent)
    entry.data = as_typewriter_reads(data, _earlier_versions(entry))
    entry.page_id = edit.get("page", entry.page_id)
    entry.enabled = edit.get("enabled", entry.enabled)
    entry.deleted = edit.get("deleted", entry.deleted)
    if not any(field_changes(before, _state(entry))):
        # So a save whose answer was lost can be sent again.
        return None
    if edit["version"] != entry.version:
        author = entry.revisions.filter(version=entry.version).values_list("author", flat=True)
        raise StaleError(f"{author.first() or 'Someone'} changed {entry} first. Nothing was saved.")
    return _Change(entry, subject, before)


def _audit(changes: Sequence[_Change], actor: Actor) -> None:
    edited = [each for each in changes if each.entry.deleted == each.before["deleted"]]
    earlier, records = _fold_last_records(edited, actor), []
    for entry, _, before in changes:
        action = "edit_entry"
        if entry.deleted != before["deleted"]:
            action = "delete_entry" if entry.deleted else "restore_entry"
        after = _state(entry) | {"version": entry.version + 1}
        records.append((action, str(entry), *_details(earlier.get(entry.pk, before), after)))
    audit_each(actor, records)


def _earlier_versions(entry: Entry, count: int = _UNDONE) -> Iterator[EntryData]:
    """What they hold was imported, or is being put back, so it is kept to the letter."""
    yield from entry.revisions.order_by("-version").values_list("data", flat=True)[:count]


def _fold_last_records(changes: Sequence[_Change], actor: Actor) -> dict[int, State]:
    """By entry, the states to audit edits from. A record that one carries on makes way for it."""
    records = continued_records(actor, "edit_entry", [change.subject for change in changes])
    continuing = {
        change.entry.pk: (change, record)
        for change in changes
        if (record := records.get(change.subject)) and record.before is not None
    }
    keys = [(pk, record.before["version"]) for pk, (_, record) in continuing.items()]
    ids = [row[2] for row in look_up(Revision, ("entry", "version"), keys, ("id",))]
    states, folded = {}, []
    for first in Revision.objects.filter(pk__in=ids):
        change, record = continuing[first.entry_id]
        # It may be of another entry with this name and id, or someone else may have edited since.
        if _details(_state(first), change.before) == (record.before, record.after):
            states[first.entry_id] = _state(first)
            folded.append(record.pk)
    AuditRecord.objects.filter(pk__in=folded).delete()
    return states


def _state(row: Entry | Revision) -> State:
    names = "version", "data", "enabled", "deleted"
    return {name: getattr(row, name) for name in names} | {"page": row.page_id}


def _details(before: State, after: State) -> tuple[State, State]:
    changes = list(field_changes(before, after))
    return {c.field: c.before for c in changes}, {c.field: c.after for c in changes}


def _require_page(pk: int) -> None:
    if not Page.objects.live().filter(pk=pk).exists():
        raise RefusedError(f"There is no page number {pk}. It may have been deleted.")


def _checked(data: EntryData) -> EntryData:
    if flaw := entry_flaw(data):
        raise RefusedError(flaw)
    return data
