"""The linked servers and imported files from which the hub has totals."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console.refusals import reported
from panel.console.source_summaries import summaries
from stats.ingest import sources
from stats.models import TotalsSource


@require_safe
@needs(Power.VIEW)
def listing(request: HttpRequest) -> HttpResponse:
    return render(request, "console/sources.html", {"rows": summaries()})


def _step(write: Callable[..., None], done: str) -> Callable[..., HttpResponse]:
    @require_POST
    @needs(Power.MODERATE)
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        source = get_object_or_404(TotalsSource, pk=pk)
        with reported(request, done.format(source)):
            write(source.source, actor=acting_user(request))
        return redirect("console:sources")

    return view


remove = _step(sources.remove_source, "{}: its totals no longer count.")
restore = _step(sources.restore_source, "{}: its totals count again.")
separate = _step(sources.separate_source, "{}: all of its totals count, as separate play.")
rejoin = _step(sources.rejoin_source, "{}: what it shares with another source counts once.")
