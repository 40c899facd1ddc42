"""Finding a player, and changing where they stand in play."""

from contextlib import suppress
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console.competitions.status import by_last_flagged
from panel.console.linking.commands import command_rows, tell_of
from panel.console.player_progress import PlayerProgress
from panel.console.refusals import cleaned, reported
from puzzles.link.commands import queue_fact, queue_reset
from puzzles.link.models import Command, Link
from puzzles.play.actions import facts
from puzzles.play.actions.resets import reset_puzzle
from puzzles.play.models import Presence
from stats.ingest.identities import erased_among
from stats.models import Player, Run, Standing, UntriedCount, contains_struck_solve, struck_since

SHOWN = 50
RUNS_A_PAGE = 20


class SearchForm(forms.Form):
    q = forms.CharField(label="Name or UUID", required=False, max_length=200)


class FactForm(forms.Form):
    fact = forms.CharField(max_length=200, strip=False)
    group = forms.CharField(max_length=2000, strip=False)
    value = forms.IntegerField()


class ResetForm(forms.Form):
    puzzle = forms.CharField(max_length=200, strip=False)
    group = forms.CharField(max_length=2000, required=False, strip=False)


@require_safe
@needs(Power.VIEW)
def search(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    query = form.cleaned_data["q"] if form.is_valid() else ""
    with suppress(ValueError):
        return redirect("console:player", UUID(query))
    if query:
        found = Player.objects.filter(folded_name__contains=query.casefold())
        exact = list(Player.objects.filter(folded_name=query.casefold())[:SHOWN])
        players = [*exact, *found.exclude(folded_name=query.casefold())[: SHOWN - len(exact)]]
    else:
        here = Presence.objects.order_by("-pk").values_list("player", flat=True)[:SHOWN]
        lately = Run.objects.order_by("-pk").values_list("player", flat=True)[: 10 * SHOWN]
        players = list(Player.objects.filter(pk__in={*here, *lately}).order_by("-seen_at")[:SHOWN])
    context = {"query": query, "players": players, "cut_short": len(players) == SHOWN}
    return render(request, "console/players.html", context)


@require_safe
@needs(Power.VIEW)
def player(request: HttpRequest, uuid: UUID) -> HttpResponse:
    # Someone whom only imported facts name has no statistics, but has a page all the same.
    found = Player.objects.filter(pk=uuid).first() or Player(uuid=uuid)
    if erased_among([uuid]):
        return render(request, "console/player/erased.html", {"player": found})
    aliases = list(Player.objects.filter(merged_into=uuid))
    runs = Run.objects.filter(player__in=[found, *aliases]).select_related("leaderboard", "player")
    runs = runs.annotate(is_struck=struck_since("ended_at") | contains_struck_solve())
    untried = UntriedCount.objects.filter(player__in=[found, *aliases])
    context = {
        "player": found,
        "progress": PlayerProgress(uuid),
        "has_linked": Link.objects.current().exists(),
        "aliases": aliases,
        "last_flagged": by_last_flagged(),
        "commands": command_rows(Command.objects.filter(player=uuid)),
        "standings": Standing.objects.filter(player=uuid).select_related("leaderboard"),
        "untried": untried.aggregate(starts=Sum("starts"))["starts"],
        "runs": Paginator(runs.order_by("-started_at", "pk"), RUNS_A_PAGE).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "console/player.html", context)


@require_POST
@needs(Power.MODERATE)
def set_fact(request: HttpRequest, uuid: UUID) -> HttpResponse:
    with reported(request):
        values, actor = cleaned(FactForm(request.POST)), acting_user(request)
        facts.set_fact(**values, actor=actor)
        tell_of(request, "The fact is set", queue_fact(**values, player=uuid, actor=actor))
    return redirect("console:player", uuid)


@require_POST
@needs(Power.MODERATE)
def reset(request: HttpRequest, uuid: UUID) -> HttpResponse:
    with reported(request):
        values, actor = cleaned(ResetForm(request.POST)), acting_user(request)
        reset_puzzle(values["puzzle"], uuid, values["group"] or None, actor=actor)
        tell_of(request, "The puzzle is reset", queue_reset(values["puzzle"], uuid, actor=actor))
        unlocked = request.POST.getlist("unlock")
        for row in PlayerProgress(uuid).facts() if unlocked else ():
            if row.id in unlocked and row.group:
                facts.set_fact(row.id, row.group, 0, actor=actor)
                receipts = queue_fact(row.id, row.group, 0, uuid, actor=actor)
                tell_of(request, f"The fact {row.name} is set to 0", receipts)
    return redirect("console:player", uuid)
