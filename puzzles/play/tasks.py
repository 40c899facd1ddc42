from puzzles.play.runtime import deadlines
from stats.core.periodic import periodic


@periodic(seconds=0.5)
def sweep_lifespans() -> None:
    deadlines.sweep_lifespans()


@periodic(seconds=5)
def close_lapsed_streams() -> None:
    deadlines.close_lapsed_streams()


@periodic(seconds=600)
def prune_bulletins() -> None:
    deadlines.prune_notices()


@periodic(seconds=10)
def note_worker_alive() -> None:
    deadlines.note_worker_alive()
