"""The rewards that wait for staff, since they may have been paid already."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console.refusals import cleaned, reported
from puzzles.play.actions.withheld import discard_rewards, release_rewards
from puzzles.play.models import WithheldReward
from stats.models import Player

_PAGE = 50


class RangeForm(forms.Form):
    """Ids, so that "all" leaves out a reward which was withheld after the page was shown."""

    first = forms.IntegerField(min_value=0, max_value=2**62)
    last = forms.IntegerField(min_value=0, max_value=2**62)


@require_safe
@needs(Power.VIEW)
def listing(request: HttpRequest) -> HttpResponse:
    last = WithheldReward.objects.aggregate(last=Max("pk"))["last"] or 0
    rewards = WithheldReward.objects.filter(pk__lte=last)
    name = Subquery(Player.objects.filter(pk=OuterRef("player")).values("name"))
    rows = rewards.annotate(name=name).order_by("name", "player", "pk")
    context = {
        "page": Paginator(rows, _PAGE).get_page(request.GET.get("page")),
        "causes": set(rewards.values_list("cause", flat=True).distinct()),
        "last": last,
    }
    return render(request, "console/rewards.html", context)


def _decision(write: Callable[..., int], done: str) -> Callable[..., HttpResponse]:
    @require_POST
    @needs(Power.MODERATE)
    def view(request: HttpRequest) -> HttpResponse:
        with reported(request):
            asked = cleaned(RangeForm(request.POST))
            rewards = WithheldReward.objects.filter(pk__range=(asked["first"], asked["last"]))
            count = write(rewards, actor=acting_user(request))
            messages.success(request, done.format(f"{count:,} reward{'s' * (count != 1)}"))
        return redirect("console:rewards")

    return view


release = _decision(release_rewards, "Released {}. A player who is away is paid when they return.")
discard = _decision(discard_rewards, "Discarded {}.")
