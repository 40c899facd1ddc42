"""Where players get stuck."""

from operator import attrgetter

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from panel.accounts.access import Power, needs
from panel.console.competitions.status import by_last_flagged
from stats.actions import strikes, suspect_times
from stats.models import Leaderboard, Run
from stats.rankings import insight, participation

FASTEST_SHOWN = 10
PLAYERS_A_PAGE = 25
#: The list's columns, by the figure that each sorts on.
COLUMNS = {
    "name": "Puzzle",
    "tried": "Tried",
    "solved": "Solved",
    "solved_share": "Success",
    "attempts_per_solve": "Attempts per solve",
}


@require_safe
@needs(Power.VIEW)
def puzzles(request: HttpRequest) -> HttpResponse:
    sort = request.GET.get("sort", "")
    figure, descending = sort.removeprefix("-"), sort.startswith("-")
    rows = participation.of_all()
    if figure in COLUMNS:
        key = attrgetter(figure)
        ranked = sorted((row for row in rows if key(row) is not None), key=key, reverse=descending)
        rows = ranked + [row for row in rows if key(row) is None]
    columns = [
        {
            "heading": heading,
            "order": ("descending" if descending else "ascending") if name == figure else "",
            # A figure's first click puts the highest on top, and a name's, the A's.
            "sort": f"-{name}" if (not descending if name == figure else name != "name") else name,
        }
        for name, heading in COLUMNS.items()
    ]
    return render(request, "console/puzzles.html", {"rows": rows, "columns": columns})


@require_safe
@needs(Power.VIEW)
def puzzle(request: HttpRequest, entry: str) -> HttpResponse:
    if "\0" in entry:  # PostgreSQL would refuse to look for it.
        raise Http404
    board = get_object_or_404(Leaderboard, pk=entry)
    solved = board.runs.unstruck().filter(ending=Run.Ending.SOLVED)
    solved = solved.select_related("player")
    suspects = [each.player for each in suspect_times.waiting(entry)]
    stuck = request.GET.get("show") == "unsolved"
    scores = Paginator(participation.scores(board, unsolved=stuck), PLAYERS_A_PAGE)
    context = {
        "board": board,
        "summary": participation.of_one(board),
        "rooms": participation.rooms(board),
        "stuck": stuck,
        "scores": scores.get_page(request.GET.get("page")),
        "suspects": {player.merged_into_id or player.pk for player in suspects},
        "strikes": strikes.in_force().filter(leaderboard=board),
        "last_flagged": by_last_flagged(),
        "releases": [
            (figures, sorted(figures.failed_steps.items())) for figures in insight.by_release(entry)
        ],
        "totals_only": insight.totals_only(entry),
        "why_totals_only": insight.TOTALS_ONLY,
        "runs": solved.order_by("time_ms", "pk")[:FASTEST_SHOWN],
    }
    return render(request, "console/puzzle.html", context)
