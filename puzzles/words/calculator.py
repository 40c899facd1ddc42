"""Scoring a word outside the game."""

from dataclasses import dataclass
from decimal import Decimal

from puzzles.content.queries.published import published
from puzzles.content.queries.releases import live_release_id, rulebook_of
from puzzles.rules.entries.word_game import LONGEST_WORD, WordGame
from puzzles.rules.words.play import FEATURE
from puzzles.rules.words.scoring import POINTS, Judgement, judge, shortest
from puzzles.servers.models import Stream
from puzzles.words import vocabulary
from puzzles.words.word_lists import as_blocks

DEFAULT_GAME = WordGame(id="")


def published_game(server: str | None = None) -> WordGame | None:
    """The game that a server runs or, failing that, any that is live."""
    own = rulebook_of(live_release_id(), server).word_game
    return own or next((game for game, _ in published(WordGame).values()), None)


def running_games() -> list[WordGame]:
    """The live games of the hosted servers whose bridges can play them."""
    streams = Stream.objects.values_list("server__name", "features")
    able = (name for name, features in streams if FEATURE in features)
    return [game for name in able if (game := rulebook_of(live_release_id(), name).word_game)]


def score(game: WordGame, typed: str, *, same_color: bool) -> Judgement:
    return judge(game, vocabulary.current(), as_blocks(typed), same_color=same_color)


@dataclass(frozen=True)
class Trial:
    """A typed word, as the calculator and the console's tester show it."""

    game: WordGame
    typed: str

    @property
    def values(self) -> dict[str, Decimal]:
        return POINTS

    @property
    def letters(self) -> list[tuple[str, Decimal | None]]:
        return [(each, POINTS.get(each)) for each in as_blocks(self.typed)[:LONGEST_WORD]]

    @property
    def outcomes(self) -> list[tuple[Judgement, str]]:
        """In one colour and in several, each with the reason if it misses."""
        verdicts = (score(self.game, self.typed, same_color=same) for same in (True, False))
        return [(verdict, self._why_missed(verdict)) for verdict in verdicts]

    def _why_missed(self, verdict: Judgement) -> str:
        length = shortest(self.game, same_color=verdict.same_color)
        return {
            None: "",
            "not_letters": "Blocks have only the letters A to Z.",
            "too_short": f"It needs at least {length} letters.",
            "unknown": "It is not in the dictionary.",
        }[verdict.miss]
