"""Having Typewriter load the files that the hub wrote."""

from puzzles.link.models import Link
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing


def ask_reload(link: Link, *, actor: Actor) -> None:
    with writing():
        link.refresh_from_db()
        if not link.has_console:
            raise RefusedError(f"The hub cannot use the console of {link}. Run tw reload there.")
        link.reload_asked = link.writes
        link.save()
        audit(actor, "ask_reload", str(link))


def ask_if_automatic(link: Link) -> None:
    """After a write of the hub's. Someone who edits the files by hand chooses their own moment."""
    if link.reloads_at_once:
        link.reload_asked = link.writes


def confirm_reload(link: Link, writes: int, *, actor: Actor) -> None:
    with writing():
        link.refresh_from_db()
        note_reload(link, writes, actor=actor)
        link.save()


def note_reload(link: Link, writes: int, *, actor: Actor) -> None:
    """Typewriter has been reloaded, after this many writes. A later one is still due."""
    link.reloaded = max(link.reloaded, min(writes, link.writes))
    audit(actor, "reload_typewriter", str(link))


def choose_reloads(link: Link, *, at_once: bool, actor: Actor) -> None:
    with writing():
        link.refresh_from_db()
        link.reloads_at_once, link.reload_asked = at_once, link.reloaded
        ask_if_automatic(link)
        link.save()
        audit(actor, "choose_reloads", str(link), after={"at_once": at_once})
