"""The parts of pages that follow play. A page and its live updates render the same templates."""

from collections.abc import Mapping
from typing import Any

from django.core.cache import cache
from django.core.cache.utils import make_template_fragment_key
from django.http import QueryDict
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
        names = "competitions", "puzzles", "overall", "latest", "badge", "freshness"
        return _rendered(home(), *names)
    if topic == competition_panels.LIST:
        return competition_panels.render_live_list()
    query = QueryDict(topic).dict()
    if "competition" in query:
        return competition_panels.render_live(query)
    selection = Selection.of(None if "standings" in query else query.get("entry", ""), query)
    # Play cannot change the table of a period that is over, which can be slow to work out.
    is_over = bool(selection.period and selection.period.is_over)
    # All pages are rendered in turn, so they would all wait for such a ranking.
    is_awaited = isinstance(selection, BoardSelection) and period_rankings.is_awaited(
        selection.scope
    )
    context = {"selection": selection, "freshness": selection.freshness}
    panels = _rendered(context, "badge", "freshness")
    if not (is_over or is_awaited):
        panels |= _rendered(rows_asked(selection, query), "rows")
    if not isinstance(selection, BoardSelection):
        return panels
    panels |= _rendered(context | {"solves": latest(selection)}, "latest")
    if is_over or is_awaited:
        return panels
    if is_personal(topic):
        return panels | {"charts": recent_charts(selection)}
    return panels | {"charts": _charts(selection.leaderboard.kind, selection.scope)}


def is_personal(topic: str) -> bool:
    """Whether it is a board from somewhere below its top, which few readers will share."""
    return any(name in QueryDict(topic) for name in _PLACES)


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
