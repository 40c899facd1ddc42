from typing import Any

from django.dispatch import receiver

from puzzles.words.calculator import running_games
from stats.web.directory import finding_word_games


@receiver(finding_word_games)
def _running_game_ids(**_: Any) -> list[str]:
    return [game.id for game in running_games()]
