"""The public pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import patch_cache_control
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from stats.core.errors import RefusedError
from stats.ingest.projector import drain_for_reading
from stats.models import SiteSettings
from stats.rankings import area_standings, overall, overview, visible
from stats.rankings.definitions import FASTEST, WINNERS, boards_of
from stats.rankings.periods import UNITS
from stats.web import colours, directory, panels, site
from stats.web.competitions.panels import places_so_far
from stats.web.freshness import Freshness
from stats.web.selection import BoardSelection, Selection, absolute
from stats.web.spreadsheets import CSV_ROWS, as_text, download

_BOARD_PAGE = {"units": UNITS, "csv_rows": CSV_ROWS}
_FOUND = 50
_RECORDS = (FASTEST, 1), (WINNERS, 1)

View = Callable[..., HttpResponse]


def public(view: View, *, wait: bool = True) -> View:
    """A page that holds all acknowledged play, and says what is wrong with a bad address."""

    @require_safe
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        drain_for_reading(wait=wait)
        try:
            return view(request, **arguments)
        except RefusedError as refusal:
            return render(request, "stats/refused.html", {"refusal": refusal}, status=400)

    return answer


def live(view: View) -> View:
    """A public page that is sent whatever play it lacks, and so does not wait for it."""
    return public(view, wait=False)


@live
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "stats/home.html", panels.home())


@public
def puzzles(request: HttpRequest) -> HttpResponse:
    sought = overview.typed_name(request.GET.get("q", ""))
    found = directory.chosen(request.GET.dict(), sought)
    is_one = found and ("chain" in request.GET or "chapter" in request.GET)
    context = directory.with_figures(found) | {
        "sought": sought,
        "only": found[0] if is_one else None,
        "freshness": Freshness.of_network(),
    }
    return render(request, "stats/puzzles.html", context)


@live
def standings(request: HttpRequest) -> HttpResponse:
    query = request.GET.dict()
    context = panels.rows_asked(Selection.of(None, query), query) | {
        "has_areas": area_standings.areas().exists(),
        "most_ranked": overall.MOST_RANKED,
    }
    return render(request, "stats/standings.html", context | _BOARD_PAGE)


@public
def overall_in_areas(request: HttpRequest) -> HttpResponse:
    column = area_standings.column_named(request.GET.get("by", ""))
    context = {"by": column, "columns": area_standings.COLUMNS, "rows": area_standings.top(column)}
    return render(request, "stats/area_standings.html", context)


@live
def leaderboard(request: HttpRequest, entry: str) -> HttpResponse:
    query = request.GET.dict()
    selection = BoardSelection.of(entry, query)
    shown = selection.leaderboard
    steps = visible.leaderboards().in_bulk(shown.steps)
    summary = overview.summaries(list(steps.values())) if steps else {}
    context = panels.rows_asked(selection, query) | {
        "boards": boards_of(shown.kind),
        "charts": panels.recent_charts(selection),
        "solves": panels.latest(selection),
        "steps": [summary[steps[step]] for step in shown.steps if step in steps],
    }
    return render(request, "stats/leaderboard.html", context | _BOARD_PAGE)


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})
@live
def embed(request: HttpRequest, entry: str | None = None) -> HttpResponse:
    selection = Selection.of(entry, request.GET.dict())
    theme = request.GET.get("theme")
    context = {
        "selection": selection,
        "page": selection.page({}, panels.PAGE),
        "topic": selection.topic(),
        "freshness": selection.freshness,
        "theme": theme if theme in ("light", "dark") else "",
    }
    return render(request, "stats/embed.html", context)


@public
def spreadsheet(request: HttpRequest, entry: str | None = None) -> HttpResponse:
    query = request.GET.dict()
    selection = Selection.of(entry, query)
    page = selection.page(query, CSV_ROWS)
    following = page.after and absolute(
        request, selection.address("leaderboard_csv", after=page.after)
    )
    figures = [column.figure for column in selection.columns]
    rows = (
        [row.rank, row.uuid, as_text(row.name), *(getattr(row.figures, each) for each in figures)]
        for row in page.rows
    )
    title = f"{selection.title} {selection.period_name}"
    return download(title, [["rank", "uuid", "name", *figures], *rows], following)


@public
def profile(request: HttpRequest, player: UUID) -> HttpResponse:
    if owner := visible.players().filter(aliases=player).first():
        return redirect(owner)
    shown = get_object_or_404(visible.players(), pk=player)
    history = overview.history_of(shown)
    if before := request.GET.get("before"):
        if not before.isdecimal() or len(before) > 18:
            raise RefusedError("That is not a page's cursor. Start from the player's profile.")
        history = history.filter(pk__lt=before)
    solves, results = list(history[: panels.PAGE + 1]), overview.results_of(shown)
    imported = visible.imported_totals().filter(player=shown).values("source")
    context = {
        "player": shown,
        "results": results,
        "places_so_far": places_so_far(shown.pk),
        "overall": overall.OverallRanking().row_of(shown.pk) if results else None,
        "all_solves": sum(result.figures.solves for result in results),
        "records": sum(rank[:2] in _RECORDS for result in results for rank in result.ranks),
        "history": solves[: panels.PAGE],
        "older": solves[panels.PAGE - 1].pk if solves[panels.PAGE :] else None,
        "totals_only": list(visible.totals_sources().filter(source__in=imported)),
    }
    return render(request, "stats/profile.html", context)


@public
def profile_by_name(request: HttpRequest, name: str) -> HttpResponse:
    """An address that a player can type, or say in the game's chat."""
    if player := overview.find_player(overview.typed_name(name)):
        return redirect(player)
    raise Http404("There is no such player.")


@public
def search(request: HttpRequest) -> HttpResponse:
    text = overview.typed_name(request.GET.get("q", ""))
    found = overview.search(text, _FOUND + 1) if text else []
    if len(found) == 1:
        return redirect(found[0])
    context = {"sought": text, "found": found[:_FOUND], "has_more": len(found) > _FOUND}
    return render(request, "stats/search.html", context)


@cache_control(max_age=3600)
@require_safe
def theme(request: HttpRequest) -> HttpResponse:
    return HttpResponse(colours.stylesheet(site.site_settings()), "text/css")


@require_safe
def logo(request: HttpRequest) -> HttpResponse:
    """Pages name it with its digest, and under that address it never changes."""
    stored = get_object_or_404(SiteSettings.objects.exclude(logo_digest=""))
    response = HttpResponse(stored.logo, "image/png")
    if stored.logo_digest in request.GET:
        patch_cache_control(response, max_age=365 * 24 * 3600, immutable=True)
    return response
