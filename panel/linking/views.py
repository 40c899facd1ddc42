from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console.outcomes import cleaned, reported
from panel.linking.sides import differing_fields
from puzzles.formats.models import KeptFile
from puzzles.link import resets
from puzzles.link.differences import Comparison, settle_conflicts, write_release
from puzzles.link.items import PAGE
from puzzles.link.models import Link
from puzzles.link.reloads import ask_reload, choose_reloads, confirm_reload
from stats.insight import TOTALS_ONLY

#: Of conflicts and of other differences.
MOST_SHOWN = 100
RESETS_SHOWN = 10


class SettleForm(forms.Form):
    keep = forms.ChoiceField(choices=[("hub", "hub"), ("server", "server")])
    marks = forms.CharField()


class CountForm(forms.Form):
    number = forms.IntegerField(min_value=0)


@require_safe
@needs(Power.VIEW)
def status(request: HttpRequest, pk: int) -> HttpResponse:
    link = _link(pk)
    sides = Comparison(link)
    names = {
        item.removeprefix(PAGE): f"{header['name']} ({item.removeprefix(PAGE)})"
        for item, header in (sides.theirs | sides.draft.items).items()
        if item.startswith(PAGE)
    }
    # Before the folder is read, everything would seem to be missing from it.
    conflicts, unwritten = sides.conflicts, sides.unwritten if link.adopted_at else []
    unnamed = KeptFile.objects.filter(kind=KeptFile.Kind.ARTIFACT, server="")
    context = {
        "link": link,
        "stream": link.server.stream,
        "live": sides.live.number,
        "pages": sum(item.startswith(PAGE) for item in sides.theirs),
        "conflicts": [(each, differing_fields(each, names)) for each in conflicts[:MOST_SHOWN]],
        "conflict_count": len(conflicts),
        "marks": " ".join(each.mark for each in conflicts),
        "unpublished": len(sides.unpublished),
        "unwritten": unwritten[:MOST_SHOWN],
        "unwritten_count": len(unwritten),
        "counted_twice": unnamed.filter(name__in=link.artifacts).exists(),
        "resets": link.resets.select_related("player").order_by("-pk")[:RESETS_SHOWN],
        "lapsed_before": timezone.now() - resets.PATIENCE,
        "totals_only": TOTALS_ONLY,
    }
    return render(request, "linking/status.html", context)


@require_POST
@needs(Power.PUBLISH)
def settle(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "Settled."):
        values = cleaned(SettleForm(request.POST))
        marks, for_hub = values["marks"].split(), values["keep"] == "hub"
        settle_conflicts(_link(pk), marks, for_hub=for_hub, actor=acting_user(request))
    return redirect("linking:status", pk)


@require_POST
@needs(Power.PUBLISH)
def write(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "The link will write them as soon as it can."):
        release = cleaned(CountForm(request.POST))["number"]
        write_release(_link(pk), release, actor=acting_user(request))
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


def _link(pk: int) -> Link:
    return get_object_or_404(Link.objects.current(), pk=pk)
