"""The Celery app, and its worker and beat as threads of a serving process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

from celery import Celery
from celery.beat import Scheduler, Service
from celery.worker import state

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "panel.settings")

app = Celery("puzzlehub")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()

_STOP_TIME = 10


class BeatScheduler(Scheduler):
    """Pending work is rows, so beat needs no memory of its own."""

    def adjust(self, n: float, drift: float = 0) -> float:
        # Celery's own wakes 10 ms early for each task and spins until it is due, holding the GIL.
        return n


@contextmanager
def embedded() -> Iterator[None]:
    # Three threads, so that a slow save or webhook never holds up the lifespan sweep.
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=3,
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    beat = Service(app, max_interval=1, scheduler_cls=BeatScheduler)
    threads = [
        Thread(target=worker.start, name="celery-worker", daemon=True),
        Thread(target=beat.start, name="celery-beat", daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        # Beat goes last: the worker notices this flag only between two tasks.
        state.should_stop = 0  # type: ignore[assignment]
        threads[0].join(_STOP_TIME)
        beat.stop()
