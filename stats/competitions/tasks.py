from threading import Lock

from celery import shared_task

from stats.competitions import life_cycle

_one_at_a_time = Lock()


@shared_task
def advance_competitions() -> None:
    """A large result takes longer than beat's interval, and must not fill the worker's threads."""
    if _one_at_a_time.acquire(blocking=False):
        try:
            life_cycle.advance_all()
        finally:
            _one_at_a_time.release()
