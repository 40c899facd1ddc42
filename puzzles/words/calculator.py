"""Scoring a word outside the game."""

from puzzles.play.published import published
from puzzles.rules.entries.word_game import WordGame
from puzzles.rules.words.scoring import Verdict, judge, shortest
from puzzles.words import vocabulary

DEFAULT_GAME = WordGame(id="")


def published_game(server: str | None = None) -> WordGame | None:
    """The game that a server runs or, failing that, any that is live."""
    games = published(WordGame, server).values()
    return next((game for game, _ in reversed(games)), None)


def score(game: WordGame, typed: str, *, same_color: bool) -> Verdict:
    return judge(game, vocabulary.current(), vocabulary.as_blocks(typed), same_color=same_color)


def why_missed(game: WordGame, verdict: Verdict) -> str:
    length = shortest(game, same_color=verdict.same_color)
    colors = "one colour" if verdict.same_color else "mixed colours"
    return {
        None: "",
        "not_letters": "Blocks have only the letters A to Z.",
        "too_short": f"A word in {colors} needs at least {length} letters.",
        "unknown": "It is not in the dictionary.",
    }[verdict.miss]
