"""Holding an editor to their limits. Each check raises a 403 that gives the cause.

The checks run before a write takes its lock. An edit names its version, so if its row changes
after the check, the write is refused as stale.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from rest_framework.exceptions import PermissionDenied

from panel.accounts.limits import Limits
from panel.accounts.models import User
from panel.api.entry_types import described_types
from panel.api.text_fields import TextFields, adds_a_command
from puzzles.content.actions.drafts import StaleError
from puzzles.content.actions.edits import EntryEdit, NewEntry
from puzzles.content.actions.pages import PageFields, servers_of
from puzzles.content.models import Entry, Page
from puzzles.servers.extensions import installed


def check_building(user: User) -> None:
    """For what serves building and changes no page, such as a capture."""
    if user.limits and user.limits.texts_only:
        raise PermissionDenied(user.limits.refusal("This is not a change to a text."))


def check_snippet_edit(user: User, was: Any, value: Any) -> None:
    """The write itself is refused unless the snippet still reads ``was``."""
    if not (limits := user.limits):
        return
    if limits.chapters:
        raise PermissionDenied(limits.refusal("Snippets belong to no chapter."))
    if not (isinstance(was, str | None) and isinstance(value, str)):
        raise PermissionDenied(limits.refusal("This snippet is a setting, and not a text."))
    _check_clicks(limits, was, value)


def check_new_page(user: User, fields: PageFields) -> None:
    check_building(user)
    if user.limits and not user.limits.covers(fields.get("chapter", "")):
        raise PermissionDenied(user.limits.refusal("Put the page there."))


def check_page_edit(user: User, page: Page, version: int, fields: PageFields) -> None:
    if limits := user.limits:
        check_building(user)
        _check_pages(limits, [page.pk])
        _check_version(page, version)
        if not limits.covers(fields.get("chapter", page.chapter)):
            raise PermissionDenied(limits.refusal(f"The page {page} must stay there."))


def check_new_entries(user: User, additions: Sequence[NewEntry]) -> None:
    if user.limits:
        check_building(user)
        _check_pages(user.limits, [each["page"] for each in additions])


def check_entry_edits(user: User, edits: Sequence[EntryEdit]) -> None:
    if not (limits := user.limits):
        return
    stored = Entry.objects.prefetch_related("page__servers").in_bulk([e["id"] for e in edits])
    if len(stored) < len({edit["id"] for edit in edits}):
        raise PermissionDenied(limits.refusal("One of these entries does not exist."))
    _check_pages(limits, [entry.page_id for entry in stored.values()])
    _check_pages(limits, [edit["page"] for edit in edits if "page" in edit])
    texts = TextFields(described_types(), installed()) if limits.texts_only else None
    for edit in edits:
        entry = stored[edit["id"]]
        _check_version(entry, edit["version"])
        if texts:
            _check_rewording(limits, edit, entry, texts)


def _check_rewording(limits: Limits, edit: EntryEdit, entry: Entry, texts: TextFields) -> None:
    # Against the version that it was made on, or a colleague's later change would count as its own.
    base = entry.revisions.filter(version=edit["version"]).first() or entry
    state = {"page": base.page_id, "enabled": base.enabled, "deleted": base.deleted}
    is_in_place = all(edit.get(name, value) == value for name, value in state.items())
    data = edit.get("data", base.data)
    if not (is_in_place and texts.are_all_that_differs(base.data, data, servers_of(entry.page))):
        raise PermissionDenied(limits.refusal(f"This changes more of {entry} than its texts."))
    _check_clicks(limits, base.data, data)


def _check_clicks(limits: Limits, old: Any, new: Any) -> None:
    """A click runs its command with the permissions of whoever clicks, who may be an operator."""
    if adds_a_command(old, new):
        raise PermissionDenied(limits.refusal("This adds or changes the command of a <click> tag."))


def _check_pages(limits: Limits, pks: Iterable[int]) -> None:
    for page in Page.objects.filter(pk__in=set(pks)):
        if not limits.covers(page.chapter):
            raise PermissionDenied(limits.refusal(f"The page {page} is not there."))


def _check_version(row: Page | Entry, version: int) -> None:
    """A version that is yet to come would pass the write's own check once a colleague made it."""
    if version > row.version:
        raise StaleError(f"{row} has no version {version}. Nothing was saved.")
