"""The writes to the draft's pages."""

from typing import Any, TypedDict

from puzzles.content.actions.drafts import DRAFT, StaleError, new_key
from puzzles.content.models import Page, PageRevision
from puzzles.servers.models import GameServer
from stats.core.audit import Actor, actor_name, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.core.wakeups import wake


class PageFields(TypedDict, total=False):
    name: str
    type: str
    chapter: str
    priority: int
    #: The other keys of its file.
    extra: dict[str, Any]
    #: The names of the servers that it runs on; None is all of them.
    servers: list[str] | None
    deleted: bool


def servers_of(page: Page) -> list[str] | None:
    return None if page.everywhere else sorted(server.name for server in page.servers.all())


def add_page(fields: PageFields, *, actor: Actor) -> Page:
    with writing():
        page = create_page(new_key(), fields, actor=actor)
        audit(actor, "add_page", page.name, after=fields)
    return page


def edit_page(
    page: Page, version: int, fields: PageFields, *, actor: Actor, holding: list[int] | None = None
) -> Page:
    """Rename, move, delete or restore a page. A deleted page keeps its entries.

    With ``holding``, it is refused if the page has any other entries than those.
    """
    with writing():
        page.refresh_from_db()
        now: dict[str, Any] = vars(page) | {"servers": servers_of(page)}
        before = {name: now[name] for name in fields}
        if before == fields:
            return page
        if version != page.version:
            raise StaleError(f"Someone changed the page {page} first. Nothing was saved.")
        held = page.entries.filter(deleted=False).values_list("pk", flat=True)
        if holding is not None and set(held) - set(holding):
            raise StaleError(f"Someone has put an entry on the page {page}. Nothing was saved.")
        store_page(page, fields, actor=actor)
        action = "edit_page"
        if page.deleted != now["deleted"]:
            action = "delete_page" if page.deleted else "restore_page"
        audit(actor, action, page.name, before=before, after=fields)
    return page


def create_page(key: str, fields: PageFields, *, actor: Actor) -> Page:
    """Needs a ``writing()`` around it."""
    page = Page(key=key, version=0)
    store_page(page, fields, actor=actor)
    return page


def store_page(page: Page, fields: PageFields, *, actor: Actor) -> None:
    """Save a page as its next version, with a revision. Needs a ``writing()`` around it."""
    before: dict[str, Any] = vars(page) | {"servers": servers_of(page)} if page.pk else {}
    for name, value in fields.items():
        if name != "servers":
            setattr(page, name, value)
    if "servers" in fields:
        page.everywhere = fields["servers"] is None
    page.version += 1
    page.save()
    if "servers" in fields:
        names = set(fields["servers"] or ())
        servers = GameServer.objects.filter(name__in=names)
        if unknown := names - {server.name for server in servers}:
            raise RefusedError(f"There is no game server named {min(unknown)}.")
        page.servers.set(servers)
    changed = {name: new for name, new in fields.items() if not before or before[name] != new}
    PageRevision.objects.create(page=page, settings=changed, author=actor_name(actor))
    wake(DRAFT)
