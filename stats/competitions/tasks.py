from celery import shared_task

from stats.competitions import life_cycle


@shared_task
def advance_competitions() -> None:
    life_cycle.advance_all()
