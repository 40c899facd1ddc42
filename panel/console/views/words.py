from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.console.refusals import cleaned, refusal_on, reported
from puzzles.content.models import Entry
from puzzles.content.queries.published import published
from puzzles.play.actions.gifts import give_blocks
from puzzles.rules import catalog
from puzzles.rules.entries.word_game import WordGame
from puzzles.rules.words.catalogue import COLORS
from puzzles.rules.words.word_store import CODES, Search
from puzzles.servers.models import GameServer
from puzzles.words import actions, calculator, payouts, vocabulary
from puzzles.words.models import GlassingSwitch, Guess, Structure
from stats.core.errors import RefusedError
from stats.models import Player
from stats.rankings import reading

#: About that of ten common letters in one colour.
_CHARTED_SCORE = 1600
_PAGE = 50
_RULED = {True: "Allowed", False: "Blocked", None: "Left to the word list again"}


class GiftForm(forms.Form):
    player = forms.CharField(max_length=64)
    color = forms.ChoiceField(label="Colour", choices=[(each, each.title()) for each in COLORS])
    text = forms.CharField(max_length=200, help_text="Letters, digits, + - * / and @ for a logo.")


class RulingForm(forms.Form):
    words = forms.CharField(max_length=20_000)
    allowed = forms.NullBooleanField()


class UploadForm(forms.Form):
    file = forms.FileField(label="Word list")


class StructureFilter(forms.Form):
    server = forms.CharField(required=False)
    world = forms.CharField(required=False, empty_value=None)
    kind = forms.ChoiceField(required=False, choices=[("", "Any"), *Structure.Kind.choices])
    code = forms.IntegerField(required=False, min_value=0, max_value=CODES[-1])
    finder = forms.CharField(label="Found by", required=False)
    only = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)

    def structures(self) -> QuerySet[Structure]:
        asked = cleaned(self)
        finder = str(_player_named(asked["finder"]).pk) if asked["finder"] else None
        search = Search(asked["world"], asked["kind"] or None, asked["code"], finder)
        also = {"server": asked["server"], "pk": asked["only"]}
        found = Structure.objects.filter(**{name: value for name, value in also.items() if value})
        return actions.matching(found, search)


@require_safe
@needs(Power.VIEW)
def rewards(request: HttpRequest) -> HttpResponse:
    """Shows the draft, so that a change can be tried before it is published."""
    rows = [each for each in Entry.objects.live() if each.blueprint == WordGame.blueprint]
    games = [game for row in rows if isinstance(game := catalog.parse(row.data).entry, WordGame)]
    chosen = (each for each in games if each.id == request.GET.get("game"))
    game = next(chosen, games[0] if games else calculator.DEFAULT_GAME)
    row = next((each for each in rows if each.data.get("id") == game.id), None)
    codes = CODES.start, CODES[-1]
    switches = dict(GlassingSwitch.objects.values_list("server", "enabled"))
    context = {
        "games": games,
        "game": game,
        "standing": _standing_of(game, row),
        "trial": calculator.Trial(game, request.GET.get("word", "")),
        "servers": [
            (each, switches.get(each.name)) for each in GameServer.objects.order_by("name")
        ],
        "charts": [
            payouts.chart("Words", game.word_rewards, game.arithmetic, 0, _CHARTED_SCORE),
            payouts.chart("Fortress codes", game.fortress_rewards, game.arithmetic, *codes),
            payouts.chart("Bastion codes", game.bastion_rewards, game.arithmetic, *codes),
        ],
    }
    return render(request, "console/words/rewards.html", context)


@require_safe
@needs(Power.VIEW)
def dictionary(request: HttpRequest) -> HttpResponse:
    return _dictionary(request, RulingForm())


@require_POST
@needs(Power.PUBLISH)
def upload(request: HttpRequest) -> HttpResponse:
    with reported(request):
        file = cleaned(UploadForm(request.POST, request.FILES))["file"]
        data = file.read(vocabulary.LIST_BYTES + 1)
        words, skipped = vocabulary.upload_list(file.name, data, actor=acting_user(request))
        left_out = f" Left out {skipped:,} that blocks cannot spell." if skipped else ""
        messages.success(request, f"The dictionary now has {words:,} words.{left_out}")
    return redirect("console:dictionary")


@require_POST
@needs(Power.PUBLISH)
def reset(request: HttpRequest) -> HttpResponse:
    with reported(request, "The built-in list is back."):
        vocabulary.use_built_in_list(actor=acting_user(request))
    return redirect("console:dictionary")


@require_POST
@needs(Power.MODERATE)
def rule(request: HttpRequest) -> HttpResponse:
    form = RulingForm(request.POST)
    if form.is_valid():
        text, allowed = form.cleaned_data["words"], form.cleaned_data["allowed"]
        with refusal_on(form, "words"):
            words = vocabulary.rule_on_words(text, allowed, actor=acting_user(request))
            listed = Truncator(", ".join(words)).chars(300)
            messages.success(request, f"{_RULED[allowed]}, at once on every server: {listed}")
            return redirect("console:dictionary")
    return _dictionary(request, form)


@require_safe
@never_cache
@needs(Power.MODERATE)
def structures(request: HttpRequest) -> HttpResponse:
    form, found = StructureFilter(request.GET), Structure.objects.none()
    with reported(request):
        found = form.structures()
    wins = Guess.objects.filter(structure=OuterRef("pk"), outcome=Guess.Result.CORRECT)
    rows = found.order_by("-discovered_at", "pk").annotate(
        guessed=Count("guesses"),
        finder=_name_of("discovery__player"),
        winner=Subquery(wins.values(name=_name_of("player"))),
    )
    guesses = Guess.objects.filter(structure__in=found).select_related("structure")
    context = {
        "form": form,
        "page": Paginator(rows, _PAGE).get_page(request.GET.get("page")),
        "totals": found.aggregate(all=Count("pk"), claimed=Count("pk", filter=Q(claimed=True))),
        "guesses": guesses.annotate(name=_name_of("player")).order_by("-made_at", "-pk")[:20],
        "gift": GiftForm(),
    }
    return render(request, "console/words/structures.html", context)


@require_POST
@needs(Power.MODERATE)
def purge(request: HttpRequest) -> HttpResponse:
    with reported(request):
        found = StructureFilter(request.GET).structures()
        count = actions.purge_structures(found, actor=acting_user(request))
        messages.success(request, f"Forgot {count} structure{'s' * (count != 1)}.")
    return redirect("console:structures")


@require_POST
@needs(Power.MODERATE)
def give(request: HttpRequest) -> HttpResponse:
    with reported(request):
        asked, actor = cleaned(GiftForm(request.POST)), acting_user(request)
        player = _player_named(asked["player"])
        count = give_blocks(player.pk, asked["color"], asked["text"], actor=actor)
        messages.success(request, f"Sent {player} {count} block{'s' * (count != 1)}.")
    return redirect("console:structures")


@require_POST
@needs(Power.PUBLISH)
def glassing(request: HttpRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(GameServer, pk=pk)
    enabled = forms.NullBooleanField().clean(request.POST.get("enabled"))
    with reported(request, f"Saved for {server}."):
        actions.switch_glassing(server.name, enabled, actor=acting_user(request))
    return redirect("console:words")


def _dictionary(request: HttpRequest, ruling: RulingForm) -> HttpResponse:
    stored = vocabulary.stored()
    context = {
        "name": stored.name,
        "size": len(vocabulary.current()),
        "exceptions": sorted(stored.exceptions.items()),
        "form": UploadForm(),
        "ruling": ruling,
    }
    return render(request, "console/words/dictionary.html", context)


def _standing_of(game: WordGame, row: Entry | None) -> str:
    """How a game of the draft stands to play, as the end of a sentence."""
    live, _ = published(WordGame).get(game.id, (None, None))
    if row and not row.enabled:
        return "switched off, but live until you publish" if live else "switched off"
    if live != game:
        return "not published yet"
    if game in calculator.running_games():
        return "live"
    return "published, but no hosted server plays it"


def _name_of(column: str) -> Subquery:
    return Subquery(Player.objects.filter(pk=OuterRef(column)).values("name"))


def _player_named(name: str) -> Player:
    if (player := reading.player_named(name)) is None:
        raise RefusedError(f"Nobody called {name} has played here.")
    return player
