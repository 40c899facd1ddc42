from collections.abc import Iterator

from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.clickjacking import xframe_options_exempt

from stats.competitions.models import Competition
from stats.competitions.reading import Row
from stats.web.competitions import panels
from stats.web.competitions.showing import LATEST, Shown
from stats.web.selection import absolute
from stats.web.spreadsheets import CSV_ROWS, as_text, download
from stats.web.views import live, public


@public
def listing(request: HttpRequest) -> HttpResponse:
    context = panels.listing(request.GET.get("page"))
    return render(request, "competitions/list.html", context)


@live
def competition(request: HttpRequest, slug: str) -> HttpResponse:
    query = request.GET.dict()
    shown = Shown.of(slug, query)
    repeats = shown.competition.repeat != Competition.Repeat.NONE
    context = panels.page(shown, query) | {
        "embedded": shown.address("competition_embed", round=LATEST if repeats else ""),
        "csv_rows": CSV_ROWS,
    }
    return render(request, "competitions/competition.html", context)


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})
@live
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    query, theme = request.GET.dict(), request.GET.get("theme")
    context = panels.embed(Shown.of(slug, query), query)
    context["theme"] = theme if theme in ("light", "dark") else ""
    return render(request, "competitions/embed.html", context)


@public
def spreadsheet(request: HttpRequest, slug: str) -> HttpResponse:
    query = request.GET.dict()
    shown = Shown.of(slug, query)
    if shown.phase == "cancelled":
        raise Http404("This competition was cancelled.")
    page = shown.page(query, CSV_ROWS)
    following = page.after and absolute(request, shown.address("competition_csv", after=page.after))
    return download(shown.competition.slug, _lines(shown, page.rows), following)


def _lines(shown: Shown, rows: list[Row]) -> Iterator[list[object]]:
    figures = "puzzles", "solves", "total_time_ms"
    # The number keeps two puzzles of one title apart, and keeps a title from being a formula.
    of_entries = (
        f"{entry.number}. {entry}: {figure}"
        for entry in shown.entries
        for figure in ("solves", "best_time_ms")
    )
    yield ["rank", "uuid", "name", *figures, *of_entries]
    for row in rows:
        totals = (getattr(row, figure) for figure in figures)
        progress = (figure for each in row.progress for figure in each)
        yield [row.rank, row.uuid, as_text(row.name), *totals, *progress]
