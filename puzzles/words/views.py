"""The word game's public pages."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import etag, require_safe

from puzzles.words import calculator
from puzzles.words.pack import resource_pack
from stats.rankings import visible


@require_safe
def calculate(request: HttpRequest) -> HttpResponse:
    game = calculator.published_game(request.GET.get("server")) or calculator.DEFAULT_GAME
    context = {
        "trial": calculator.Trial(game, request.GET.get("word", "")),
        "leaderboard": visible.leaderboards().filter(pk=game.id).first(),
        "is_idle": game not in calculator.running_games(),
    }
    return render(request, "words/calculator.html", context)


@require_safe
@etag(lambda _: resource_pack().sha1)
def pack(request: HttpRequest) -> HttpResponse:
    return HttpResponse(resource_pack().content, content_type="application/zip")
