from celery import shared_task

from puzzles.formats import saving


@shared_task
def save_artifact() -> None:
    saving.save_artifact()
