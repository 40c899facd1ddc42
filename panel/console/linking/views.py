from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import get_script_prefix
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console.linking.commands import command_rows
from panel.console.linking.sides import differing_fields
from panel.console.refusals import cleaned, reported
from panel.console.server_rows import server_rows
from puzzles.client.link.faults import Kind
from puzzles.content.validation.live_rooms import broken_rooms
from puzzles.link import differences
from puzzles.link.commands import cancel_command
from puzzles.link.connections import retry_connection
from puzzles.link.items import PAGE, SNIPPET, name_of
from puzzles.link.models import Command, Link
from puzzles.link.reloads import ask_reload, choose_reloads, confirm_reload

#: Of conflicts and of other differences.
MOST_SHOWN = 100


class SettleForm(forms.Form):
    keep = forms.ChoiceField(choices=[(each, each) for each in ("hub", "server", "chosen")])
    marks = forms.CharField()


class CountForm(forms.Form):
    number = forms.IntegerField(min_value=0)


@require_safe
@needs(Power.VIEW)
def status(request: HttpRequest, pk: int) -> HttpResponse:
    # The mark comes first, so that the page is never older than it.
    if not (row := next(iter(server_rows(only=pk)), None)):
        raise Http404
    mark, link = row.mark(), _link(pk)
    sides = differences.Comparison(link)
    names = {
        name_of(item, None): name_of(item, value)
        for item, value in (sides.theirs | sides.draft.items).items()
        if not item.startswith(SNIPPET)
    }
    # Before the folder is read, everything would seem to be missing from it.
    conflicts = sides.conflicts
    unwritten = sides.unwritten if link.adopted_at and row.status.state != "sending" else []
    context = {
        "row": row,
        "mark": mark,
        "broken_rooms": broken_rooms(only=pk),
        "socket": f"{get_script_prefix()}ws/console/?server={pk}",
        "link": link,
        "pages": sum(item.startswith(PAGE) for item in sides.theirs),
        "conflicts": [(each, differing_fields(each, names)) for each in conflicts[:MOST_SHOWN]],
        "conflict_count": len(conflicts),
        "marks": " ".join(each.mark for each in conflicts),
        "unpublished": len(sides.unpublished),
        "unwritten": unwritten[:MOST_SHOWN],
        "unwritten_count": len(unwritten),
        "panel_work": sides.panel_work,
        "staging_trouble": link.trouble(Kind.STAGING),
        "figures_trouble": link.trouble(Kind.FIGURES),
        "commands": command_rows(link.commands.all()),
    }
    return render(request, "linking/status.html", context)


@require_POST
@needs(Power.PUBLISH)
def settle(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "Settled."):
        values, link, actor = cleaned(SettleForm(request.POST)), _link(pk), acting_user(request)
        if values["keep"] == "chosen":
            choices = request.POST.dict().items()
            servers = [key[5:] for key, side in choices if key[:5] == "side:" and side == "server"]
            differences.settle_fields(link, values["marks"], servers, actor=actor)
        else:
            marks, for_hub = values["marks"].split(), values["keep"] == "hub"
            differences.settle_conflicts(link, marks, for_hub=for_hub, actor=actor)
    return redirect("linking:status", pk)


@require_POST
@needs(Power.PUBLISH)
def write(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "The link will write them as soon as it can."):
        release = cleaned(CountForm(request.POST))["number"]
        differences.write_release(_link(pk), release, actor=acting_user(request))
    return redirect("linking:status", pk)


@require_POST
@needs(Power.PUBLISH)
def reload(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "The link will send tw reload."):
        ask_reload(_link(pk), actor=acting_user(request))
    return redirect("linking:status", pk)


@require_POST
@needs(Power.PUBLISH)
def reloaded(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "Noted."):
        writes = cleaned(CountForm(request.POST))["number"]
        confirm_reload(_link(pk), writes, actor=acting_user(request))
    return redirect("linking:status", pk)


@require_POST
@needs(Power.PUBLISH)
def reloads(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "Saved."):
        choose_reloads(_link(pk), at_once="at_once" in request.POST, actor=acting_user(request))
    return redirect("linking:status", pk)


@require_POST
@needs(Power.PUBLISH)
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "The link is trying again."):
        retry_connection(_link(pk), actor=acting_user(request))
    return redirect("linking:status", pk)


@require_POST
@needs(Power.PUBLISH)
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    differences.dismiss_put_back(_link(pk), actor=acting_user(request))
    return redirect("linking:status", pk)


@require_POST
@needs(Power.MODERATE)
def cancel(request: HttpRequest, pk: int, command: int) -> HttpResponse:
    row = get_object_or_404(Command, link=pk, pk=command)
    with reported(request, f"Cancelled. Nothing is sent to {row.link}."):
        cancel_command(row, actor=acting_user(request))
    if str(row.player_id) in request.POST.get("next", ""):
        return redirect("console:player", row.player_id)
    return redirect("linking:status", pk)


def _link(pk: int) -> Link:
    return get_object_or_404(Link.objects.current(), pk=pk)
