"""The live view, and the first steps with a new hub."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import get_script_prefix, reverse
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console import activity, live
from panel.console.refusals import reported
from panel.console.server_rows import server_rows
from puzzles.content.models import Entry
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.validation.live_rooms import broken_rooms
from puzzles.examples import temple
from puzzles.examples.loading import example_pages, load_example, remove_example
from puzzles.servers.models import GameServer, Stream
from stats.ingest.events import PlayEvent


def live_context(told: Iterable[PlayEvent] = ()) -> dict[str, Any]:
    sessions, more_players = live.session_rows()
    servers = server_rows()
    return {
        "servers": servers,
        "has_linked": any(row.link for row in servers),
        "has_hosted": any(row.stream and not row.link for row in servers),
        "sessions": sessions,
        "more_players": more_players,
        "events": activity.event_rows(activity.latest([*told, *activity.stored_events()])),
    }


@require_safe
@needs(Power.VIEW)
def overview(request: HttpRequest) -> HttpResponse:
    own_entries = Entry.objects.live().exclude(page__in=example_pages())
    keys = {page.key for page in temple.pages()}
    done = {
        "server": GameServer.objects.real().exists(),
        "built": own_entries.exists(),
        "published": any(page.key not in keys for page in snapshot_of(live_release_id()).pages),
    }
    context = live_context() | {
        "socket": f"{get_script_prefix()}ws/console/",
        "broken_rooms": broken_rooms(),
        "done": done,
        "ready": all(done.values()),
        "example": _example(),
        "has_play": done["server"] or any(stream.online for stream in Stream.objects.all()),
    }
    return render(request, "console/overview.html", context)


@require_POST
@needs(Power.EDIT)
def example(request: HttpRequest) -> HttpResponse:
    with reported(request, "The example temple is in the draft, on a server of its own."):
        load_example(actor=acting_user(request))
    return redirect("console:overview")


@require_POST
@needs(Power.EDIT)
def no_example(request: HttpRequest) -> HttpResponse:
    done = "The example's pages are deleted from the draft. The editor can restore them."
    with reported(request, done):
        remove_example(actor=acting_user(request))
    return redirect("console:overview")


def _example() -> dict[str, Any] | None:
    if not (pages := list(example_pages().order_by("pk"))):
        return None
    servers = GameServer.objects.real()
    if not any(page.everywhere for page in pages):
        servers = servers.filter(pages__in=pages).distinct()
    return {"first_page": pages[0].pk, "real_servers": list(servers)}


@require_POST
@needs(Power.PUBLISH)
def review(request: HttpRequest) -> HttpResponse:
    """For a page of the first release, whose Publish button skipped the review."""
    return redirect(f"{reverse('editor')}#review")
