from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import get_script_prefix
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs, powers_of
from panel.accounts.competitions import competition_to_change, may_change
from panel.console.competitions.forms import CompetitionForm
from panel.console.competitions.openings import Opening
from panel.console.competitions.status import Status, by_last_flagged
from panel.console.refusals import cleaned, reported
from stats.competitions import actions, fairness, servers
from stats.competitions.models import Competition
from stats.competitions.terms import Terms
from stats.core.errors import RefusedError

_PAGE = 25
_OVER = Competition.State.FINAL, Competition.State.CANCELLED


class ServerForm(forms.Form):
    server = forms.CharField(max_length=200, strip=False)


class PlayerForm(forms.Form):
    player = forms.UUIDField()


@require_safe
@needs(Power.VIEW)
def listing(request: HttpRequest) -> HttpResponse:
    past = Competition.objects.filter(state__in=_OVER)
    page = Paginator(past, _PAGE).get_page(request.GET.get("page"))
    current = Competition.objects.exclude(state__in=_OVER).order_by("ends_at", "pk")
    context = {"current": list(map(Status, current)), "past": list(map(Status, page)), "page": page}
    return render(request, "console/competitions/list.html", context)


@require_safe
@needs(Power.VIEW)
def detail(request: HttpRequest, slug: str) -> HttpResponse:
    competition = get_object_or_404(Competition, slug=slug)
    status, terms = Status(competition), Terms.of(competition)
    context: dict[str, Any] = {
        "competition": competition,
        "status": status,
        "last_flagged": by_last_flagged(),
        "excluded_servers": terms.excluded_servers,
        "may_change": may_change(request.user, competition),
        "socket": f"{get_script_prefix()}ws/console/?competition={competition.pk}",
    }
    if status.is_open and not competition.has_ended:
        context["opening"] = Opening.of(competition)
    if status.is_open and not competition.has_begun:
        # Play on a linked server may have made it unfair since it was saved.
        known = servers.choices()
        context["refusals"] = fairness.advise(
            [entry for entry in terms.entries if entry in known],
            terms.ranking,
            repeat=terms.repeat,
            excluded_players=terms.excluded_players,
            excluded_servers=terms.excluded_servers,
        ).refusals
    return render(request, "console/competitions/detail.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@needs(Power.EDIT)
def edit(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    competition = competition_to_change(request.user, slug) if slug else None
    form = _form(request, competition)
    if form.is_valid():
        try:
            if competition:
                saved = actions.change_competition(
                    competition.slug, form.terms(), actor=acting_user(request)
                )
            else:
                saved = actions.create_competition(form.terms(), actor=acting_user(request))
        except RefusedError as refusal:
            form.refuse(refusal)
        else:
            messages.success(request, f"{saved} is saved.")
            return redirect("console:competition", saved.slug)
    context = {
        "competition": competition,
        "form": form,
        "advice": form.advice(),
        "linked": [server.name for server in form.game_servers if server.is_linked],
    }
    return render(request, "console/competitions/form.html", context)


@require_POST
@needs(Power.EDIT)
def advice(request: HttpRequest) -> HttpResponse:
    """What the form's script shows while staff choose. Nothing is stored."""
    context = {"advice": _form(request, None).advice()}
    return render(request, "console/competitions/advice.html", context)


@require_POST
@needs(Power.MODERATE)
def disqualify(request: HttpRequest, slug: str) -> HttpResponse:
    get_object_or_404(Competition, slug=slug)
    with reported(request, "The player is left out of this competition."):
        player = cleaned(PlayerForm(request.POST))["player"]
        actions.disqualify_player(slug, player, actor=acting_user(request))
    return redirect("console:competition", slug)


def _button(
    write: Callable[..., object], done: str, form: type[forms.Form] = forms.Form
) -> Callable[..., HttpResponse]:
    @require_POST
    @needs(Power.EDIT)
    def view(request: HttpRequest, slug: str) -> HttpResponse:
        competition_to_change(request.user, slug)
        with reported(request, done):
            write(slug, **cleaned(form(request.POST)), actor=acting_user(request))
        if Competition.objects.filter(slug=slug).exists():
            return redirect("console:competition", slug)
        return redirect("console:competitions")

    return view


stop_waiting = _button(actions.stop_waiting, "The hub no longer waits for that server.", ServerForm)
confirm = _button(actions.confirm_result, "The result is final.")
cancel = _button(actions.cancel_competition, "The competition is cancelled.")
delete = _button(actions.delete_competition, "The competition is deleted.")


def _form(request: HttpRequest, competition: Competition | None) -> CompetitionForm:
    data = request.POST if request.method == "POST" else None
    return CompetitionForm(data, competition, may_publish=Power.PUBLISH in powers_of(request.user))
