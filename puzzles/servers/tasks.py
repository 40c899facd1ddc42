from celery import shared_task

from puzzles.servers import names


@shared_task
def finish_renames() -> None:
    names.finish_renames(wait=False)
