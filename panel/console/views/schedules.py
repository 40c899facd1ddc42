"""The scheduled publishes, which the editor's review makes."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console.refusals import cleaned, reported
from puzzles.content.actions.schedules import advance_schedule, cancel_schedule, dismiss_missed
from puzzles.content.models import Schedule

_PAGE = 25


class VersionForm(forms.Form):
    """So that "Publish now", on a page that is out of date, does not take it off instead."""

    version = forms.IntegerField(min_value=0, max_value=2**31 - 2)


@require_safe
@needs(Power.VIEW)
def listing(request: HttpRequest) -> HttpResponse:
    schedules = Schedule.objects.brief().select_related("competition")
    is_open = Q(pk__in=(schedules.unfinished() | schedules.in_trouble()).values("pk"))
    past = schedules.exclude(is_open).order_by("-pk")
    context = {
        "current": schedules.filter(is_open),
        "page": Paginator(past, _PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "console/schedules.html", context)


def _button(write: Callable[..., None]) -> Callable[..., HttpResponse]:
    @require_POST
    @needs(Power.PUBLISH)
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        schedule = get_object_or_404(Schedule.objects.brief(), pk=pk)
        with reported(request):
            schedule.version = cleaned(VersionForm(request.POST))["version"]
            write(schedule, actor=acting_user(request))
            messages.success(request, f"{schedule}: {schedule.status}")
        return redirect("console:schedules")

    return view


advance = _button(advance_schedule)
cancel = _button(cancel_schedule)
dismiss = _button(dismiss_missed)
