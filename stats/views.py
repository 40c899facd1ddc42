from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from stats import reading, visible


def home(request: HttpRequest) -> HttpResponse:
    boards = [(board, reading.top(board.pk, 3)) for board in visible.leaderboards()]
    return render(request, "stats/home.html", {"boards": boards})


def leaderboard(request: HttpRequest, entry: str) -> HttpResponse:
    board = get_object_or_404(visible.leaderboards(), pk=entry)
    return render(
        request, "stats/leaderboard.html", {"board": board, "rows": reading.top(entry, 50)}
    )
