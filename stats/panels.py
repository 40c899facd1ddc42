"""The parts of pages that follow play. A page and its live updates render the same templates."""

from typing import Any

from django.http import QueryDict
from django.template.loader import render_to_string

from stats import charts, overview, visible
from stats.boards import FASTEST, WINNERS, boards_of
from stats.reading import Page
from stats.selection import Selection

PAGE = 25
_FEW = 10


def home() -> dict[str, Any]:
    return {
        "summaries": overview.summaries(list(visible.leaderboards())),
        "overall": overview.overall(_FEW),
        "solves": list(visible.solves().order_by("-pk")[:_FEW]),
    }


def board(selection: Selection, page: Page) -> dict[str, Any]:
    leaderboard = selection.leaderboard
    solves = visible.solves().filter(leaderboard=leaderboard).order_by("-pk")
    if selection.server in selection.servers:
        solves = solves.filter(server=selection.server)
    context = {"selection": selection, "page": page, "solves": list(solves[:_FEW])}
    if {FASTEST, WINNERS}.intersection(boards_of(leaderboard.kind)):
        context["distribution"] = charts.distribution(selection.ranking.scope)
        context["progression"] = charts.progression(leaderboard.pk)
    return context


def render_live(topic: str) -> dict[str, str]:
    """Each panel's HTML, by name. A topic is blank for the home page, or else a query string."""
    names: tuple[str, ...]
    if topic:
        query = QueryDict(topic).dict()
        selection = Selection.of(query.get("entry", ""), query)
        context = board(selection, selection.page({}, PAGE))
        names = ("rows", "charts", "latest")
    else:
        context, names = home(), ("puzzles", "overall", "latest")
    return {name: render_to_string(f"stats/panels/{name}.html", context) for name in names}
