from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore

from panel.operations import housekeeping


@shared_task
def back_up() -> None:
    housekeeping.back_up_if_due()


@shared_task
def clear_expired_sign_ins() -> None:
    SessionStore.clear_expired()
