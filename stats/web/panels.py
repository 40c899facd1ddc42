"""The parts of pages that follow play. A page and its live updates render the same templates."""

from collections.abc import Callable, Container, Mapping
from typing import Any

from django.core.cache import cache
from django.core.cache.utils import make_template_fragment_key
from django.http import Http404, QueryDict
from django.template.loader import render_to_string

from stats.core.audit import audit_head
from stats.models import Solve
from stats.rankings import overview, period_rankings, visible
from stats.rankings.definitions import FASTEST, WINNERS, Scope, boards_of
from stats.rankings.overall import OverallRanking
from stats.web import charts, directory
from stats.web.competitions import panels as competition_panels
from stats.web.freshness import Freshness
from stats.web.selection import BoardSelection, Selection

PAGE = 25
_FEW = 10
_CHART_SECONDS = 5
_PLACES = "around", "before", "after"


def home() -> dict[str, Any]:
    return directory.at_home() | {
        "competitions": competition_panels.at_home(),
        "overall": OverallRanking().after(b"", _FEW).rows,
        "solves": list(visible.solves().order_by("-pk")[:_FEW]),
        "freshness": Freshness.of_network(),
    }


def latest(selection: BoardSelection) -> list[Solve]:
    solves = visible.solves().filter(leaderboard=selection.leaderboard).order_by("-pk")
    if selection.server in selection.servers:
        solves = solves.filter(server=selection.server)
    return list(solves[:_FEW])


def rows_asked(selection: Selection, query: Mapping[str, str]) -> dict[str, Any]:
    """A board around the player that a query names, or from its cursor, and the topic for that."""
    sought = overview.typed_name(query.get("around", ""))
    player = overview.find_player(sought) if sought else None
    around = player and selection.ranking.around(player.pk, PAGE)
    place = {"around": str(player.pk)} if player else {}
    place |= {name: query.get(name, "") for name in _PLACES[1:]}
    return {
        "selection": selection,
        "page": around or selection.page(query, PAGE),
        "freshness": selection.freshness,
        "sought": sought,
        "player": player,
        "me": player if around else None,
        "topic": selection.topic(**place),
    }


def recent_charts(selection: BoardSelection) -> str:
    """A board's charts as HTML. They may be a few seconds behind play, but never behind staff."""
    kind, scope = selection.leaderboard.kind, selection.scope
    key = make_template_fragment_key("charts", [kind, scope, audit_head()])
    return str(cache.get_or_set(key, lambda: _charts(kind, scope), _CHART_SECONDS))


def render_live(topic: str) -> dict[str, str]:
    """Each panel's HTML, by name. A topic is blank for the home page, or else a query string."""
    if not topic:
        return _render_home()
    query = QueryDict(topic).dict()
    for key, render in _RENDERERS.items():
        if key in query:
            return render(query)
    raise Http404("No page has this topic.")


def is_personal(topic: str) -> bool:
    """Whether it is a board from somewhere below its top, which few readers will share."""
    return _names_a_place(QueryDict(topic))


def _render_home() -> dict[str, str]:
    return _rendered(home(), "competitions", "puzzles", "overall", "latest", "badge", "freshness")


def _render_overall(query: Mapping[str, str]) -> dict[str, str]:
    selection = Selection.of(None, query)
    panels = _rendered({"freshness": selection.freshness}, "badge", "freshness")
    if selection.is_over:
        return panels
    return panels | _rendered(rows_asked(selection, query), "rows")


def _render_board(query: Mapping[str, str]) -> dict[str, str]:
    selection = BoardSelection.of(query["entry"], query)
    context = {
        "selection": selection,
        "freshness": selection.freshness,
        "solves": latest(selection),
    }
    panels = _rendered(context, "badge", "freshness", "latest")
    # All pages are rendered in turn, so they would all wait for a ranking that is awaited.
    if selection.is_over or period_rankings.is_awaited(selection.scope):
        return panels
    panels |= _rendered(rows_asked(selection, query), "rows")
    if _names_a_place(query):
        return panels | {"charts": recent_charts(selection)}
    return panels | {"charts": _charts(selection.leaderboard.kind, selection.scope)}


#: By the key that each kind of page has in its topic.
_RENDERERS: dict[str, Callable[[Mapping[str, str]], dict[str, str]]] = {
    competition_panels.LIST: competition_panels.render_live_list,
    "competition": competition_panels.render_live,
    "standings": _render_overall,
    "entry": _render_board,
}


def _names_a_place(query: Container[str]) -> bool:
    return any(name in query for name in _PLACES)


def _rendered(context: dict[str, Any], *names: str) -> dict[str, str]:
    return {name: render_to_string(f"stats/panels/{name}.html", context) for name in names}


def _charts(kind: str, scope: Scope) -> str:
    if {FASTEST, WINNERS}.isdisjoint(boards_of(kind)):
        return ""
    context = {
        "distribution": charts.distribution(scope),
        "scope": scope,
        "progression": charts.progression(scope.entry),
    }
    return render_to_string("stats/panels/charts.html", context)
