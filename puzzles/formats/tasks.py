from puzzles.formats import saving
from stats.core.periodic import periodic


@periodic(seconds=30)
def save_artifact() -> None:
    saving.save_artifact()
