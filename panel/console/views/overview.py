"""The live view, and the first steps with a new hub."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import get_script_prefix
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console import live
from panel.console.activity import Activity
from panel.console.outcomes import reported
from puzzles.content.models import Entry
from puzzles.content.publishing import publish_draft
from puzzles.content.releases import live_edition
from puzzles.examples.loading import load_example
from puzzles.play.models import GameServer


def live_context(activity: Activity) -> dict[str, Any]:
    sessions, more_players = live.session_rows()
    return {
        "servers": live.server_rows(),
        "sessions": sessions,
        "more_players": more_players,
        "events": activity.look([row.session.run.id for row in sessions]),
    }


@require_safe
@needs(Power.VIEW)
def overview(request: HttpRequest) -> HttpResponse:
    done = {
        "built": Entry.objects.live().exists(),
        "server": GameServer.objects.exists(),
        "published": live_edition().number > 0,
    }
    context = live_context(Activity()) | {"socket": f"{get_script_prefix()}ws/console/"}
    return render(
        request, "console/overview.html", context | {"done": done, "ready": all(done.values())}
    )


@require_POST
@needs(Power.EDIT)
def example(request: HttpRequest) -> HttpResponse:
    with reported(request, "The example temple is in the draft. Try it in the editor."):
        load_example(actor=acting_user(request))
    return redirect("console:overview")


@require_POST
@needs(Power.PUBLISH)
def publish_first(request: HttpRequest) -> HttpResponse:
    """Only the first release: later ones go through the editor, which shows what they change."""
    if live_edition().number:
        return redirect("editor")
    with reported(request, "Published. Game servers get the release as soon as they connect."):
        publish_draft(actor=acting_user(request))
    return redirect("console:overview")
