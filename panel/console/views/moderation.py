"""Runs and players that should not count, and players' rights over their data."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console.competitions.status import by_last_flagged
from panel.console.personal_data import erase_everything, export_everything
from panel.console.refusals import cleaned, redirect_back, reported
from stats.actions import moderation, strikes, suspect_times
from stats.core.errors import RefusedError
from stats.models import SUSPECT_MS, Player

RUNS_A_PAGE = 20
PLAYERS_SHOWN = 200


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=500, required=False)


class BoardForm(ReasonForm):
    entry = forms.CharField(max_length=200, strip=False)


class ScoreForm(BoardForm):
    player = forms.UUIDField()


class TimeForm(forms.Form):
    player = forms.UUIDField()
    entry = forms.CharField(max_length=200, strip=False)
    time_ms = forms.IntegerField(min_value=1, max_value=SUSPECT_MS)


class MergeForm(forms.Form):
    into = forms.CharField(label="Name or UUID", max_length=200)


@require_safe
@needs(Power.VIEW)
def queue(request: HttpRequest) -> HttpResponse:
    merged = Player.objects.filter(merged_into__isnull=False).select_related("merged_into")
    suspects = suspect_times.waiting()
    context = {
        "suspects": suspects[:RUNS_A_PAGE],
        "more_suspects": len(suspects[RUNS_A_PAGE:]),
        "strikes": strikes.in_force()[:PLAYERS_SHOWN],
        "last_flagged": by_last_flagged(),
        "runs": Paginator(moderation.flagged_runs(), RUNS_A_PAGE).get_page(request.GET.get("page")),
        "hidden": Player.objects.filter(hidden=True)[:PLAYERS_SHOWN],
        "merged": merged[:PLAYERS_SHOWN],
    }
    return render(request, "console/moderation.html", context)


def _step(
    write: Callable[..., None], done: str, form: type[forms.Form] = forms.Form
) -> Callable[..., HttpResponse]:
    """The view for a write, which leads back to where its button was."""

    @require_POST
    @needs(Power.MODERATE)
    def view(request: HttpRequest, **subject: object) -> HttpResponse:
        with reported(request, done):
            write(*subject.values(), **cleaned(form(request.POST)), actor=acting_user(request))
        return redirect_back(request, "console:moderation")

    return view


void = _step(moderation.void_run, "The run is void, and no longer counts.", ReasonForm)
restore = _step(moderation.restore_run, "The run counts again.")
clear_flag = _step(partial(moderation.flag_run, flagged=False), "The run is marked as fair.")
hide = _step(moderation.hide_player, "The player is off every public page.", ReasonForm)
unhide = _step(moderation.unhide_player, "The player is back on the leaderboards.")
unmerge = _step(moderation.unmerge_players, "The UUID has its own runs back.")
readmit = _step(moderation.readmit_player, "This UUID's play is recorded again from now on.")
strike = _step(strikes.strike_score, "The score is struck out. Later play counts.", ScoreForm)
clear_board = _step(strikes.clear_board, "The board is cleared. Later play counts.", BoardForm)
undo_strike = _step(strikes.undo_strike, "That is undone.")
mark_fair = _step(suspect_times.mark_fair, "The time is marked as fair.", TimeForm)


@require_POST
@needs(Power.MODERATE)
def merge(request: HttpRequest, uuid: UUID) -> HttpResponse:
    with reported(request, "The players are merged."):
        into = _other_player(cleaned(MergeForm(request.POST))["into"], uuid)
        moderation.merge_players(uuid, into, actor=acting_user(request))
    return redirect("console:player", uuid)


@require_POST
@needs(Power.MODERATE)
def export(request: HttpRequest, uuid: UUID) -> HttpResponse:
    with reported(request):
        return JsonResponse(
            export_everything(uuid, actor=acting_user(request)),
            json_dumps_params={"indent": 2},
            headers={"Content-Disposition": f'attachment; filename="{uuid}.json"'},
        )
    return redirect("console:player", uuid)


@require_POST
@needs(Power.MODERATE)
def erase(request: HttpRequest, uuid: UUID) -> HttpResponse:
    with reported(request, "The player's data is erased."):
        if request.POST.get("confirm", "").strip().lower() != "erase":
            raise RefusedError("Nothing was erased. Type the word erase to confirm.")
        erase_everything(uuid, actor=acting_user(request))
    return redirect("console:player", uuid)


def _other_player(text: str, besides: UUID) -> UUID:
    with suppress(ValueError):
        return UUID(text)
    alike = Player.objects.filter(folded_name=text.casefold()).exclude(pk=besides)
    match list(alike.values_list("pk", flat=True)[:5]):
        case []:
            raise RefusedError(f"No other player is called {text}.")
        case [only]:
            return only
        case several:
            uuids = ", ".join(map(str, several))
            raise RefusedError(f"Several players are called {text}. Give a UUID: {uuids}.")
