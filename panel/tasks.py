from django.contrib.sessions.backends.db import SessionStore

from panel.operations import housekeeping
from stats.core.periodic import periodic


@periodic(seconds=600)
def back_up() -> None:
    housekeeping.back_up_if_due()


@periodic(seconds=3600)
def clear_expired_sign_ins() -> None:
    SessionStore.clear_expired()
