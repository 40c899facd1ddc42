from celery import shared_task

from puzzles.play.actions import prizes
from puzzles.play.runtime import deadlines


@shared_task
def sweep_lifespans() -> None:
    deadlines.sweep_lifespans()


@shared_task
def close_lapsed_streams() -> None:
    deadlines.close_lapsed_streams()


@shared_task
def prune_bulletins() -> None:
    deadlines.prune_notices()


@shared_task
def note_worker_alive() -> None:
    deadlines.note_worker_alive()


@shared_task
def follow_up_prizes() -> None:
    prizes.follow_up()
