"""Where players get stuck."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from panel.accounts.access import Power, needs
from stats import insight
from stats.models import Leaderboard, Run

FASTEST_SHOWN = 10


@require_safe
@needs(Power.VIEW)
def puzzles(request: HttpRequest) -> HttpResponse:
    boards = Leaderboard.objects.order_by("-published", "title", "pk")
    return render(request, "console/puzzles.html", {"boards": boards})


@require_safe
@needs(Power.VIEW)
def puzzle(request: HttpRequest, entry: str) -> HttpResponse:
    if "\0" in entry:  # PostgreSQL would refuse to look for it.
        raise Http404
    board = get_object_or_404(Leaderboard, pk=entry)
    solved = board.runs.filter(ending=Run.Ending.SOLVED).select_related("player")
    context = {
        "board": board,
        "releases": [
            (figures, sorted(figures.failed_steps.items())) for figures in insight.by_release(entry)
        ],
        "totals_only": insight.totals_only(entry),
        "why_totals_only": insight.TOTALS_ONLY,
        "runs": solved.order_by("time_ms", "pk")[:FASTEST_SHOWN],
    }
    return render(request, "console/puzzle.html", context)
