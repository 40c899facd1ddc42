from threading import Lock

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore

from panel.accounts.access import Power, powers_of
from panel.accounts.models import User
from panel.operations import housekeeping
from puzzles.content.actions.schedules import run_due_schedules

_publishing = Lock()


@shared_task
def back_up() -> None:
    housekeeping.back_up_if_due()


@shared_task
def clear_expired_sign_ins() -> None:
    SessionStore.clear_expired()


@shared_task
def publish_on_schedule() -> None:
    # Validation can outlast several beats, each of which would take a thread to do it again.
    if _publishing.acquire(blocking=False):
        try:
            run_due_schedules(_may_publish)
        finally:
            _publishing.release()


def _may_publish(name: str) -> bool:
    return Power.PUBLISH in powers_of(User.objects.filter(username=name).first())
