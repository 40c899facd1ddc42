"""The prizes of all competitions, and staff's decisions on them."""

import re
from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console import prizes
from panel.console.refusals import cleaned, redirect_back, reported
from puzzles.play.actions import prizes as actions
from puzzles.play.models import PrizePayment
from stats.competitions.models import Competition


class ChosenForm(forms.Form):
    seen = forms.RegexField(r"^\d{1,18}-\d{1,9}( \d{1,18}-\d{1,9}){0,499}$", label="Prizes")

    def clean_seen(self) -> actions.Seen:
        marks = re.findall(r"(\d+)-(\d+)", self.cleaned_data["seen"])
        return {int(pk): int(attempt) for pk, attempt in marks}


class SendForm(ChosenForm):
    command = forms.CharField(required=False)


@require_safe
@needs(Power.VIEW)
def listing(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    competition = get_object_or_404(Competition, slug=slug) if slug else None
    payments = (competition.prize_payments if competition else PrizePayment.objects).all()
    page = Paginator(prizes.in_order(payments), prizes.PAGE).get_page(request.GET.get("page"))
    return render(request, "console/prizes/list.html", {"page": page, "competition": competition})


def _decision(
    write: Callable[..., int], done: str, form: type[ChosenForm] = ChosenForm
) -> Callable[..., HttpResponse]:
    @require_POST
    @needs(Power.PUBLISH)
    def view(request: HttpRequest) -> HttpResponse:
        with reported(request):
            count = write(**cleaned(form(request.POST)), actor=acting_user(request))
            messages.success(request, done.format(f"{count:,} prize{'s' * (count != 1)}"))
        return redirect_back(request, "console:prizes")

    return view


send_again = _decision(actions.send_again, "{} will be sent when the winner is online.", SendForm)
mark_paid = _decision(actions.mark_paid, "Marked {} as paid.")
cancel = _decision(actions.cancel, "Cancelled {}.")
