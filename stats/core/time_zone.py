"""The site's time zone: the one that the owner has chosen, or else the environment's.

It is made Django's default in every process, since an activated zone would hold for one thread.
So forms, templates, the API, periods and cron facts need nothing but ``django.utils.timezone``.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from threading import Event, Lock, Thread
from zoneinfo import available_timezones

from django import db
from django.conf import settings
from django.utils import timezone

from stats.core.wakeups import CHANGED, wake
from stats.models import SiteSettings

logger = logging.getLogger(__name__)

#: Seconds until a lasting process takes up a zone that was chosen in another.
_PAUSE = 2
_adopted = {"choice": ""}
_one_at_a_time = Lock()


@cache
def names() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def refresh() -> bool:
    """Take up the stored choice. Returns whether it had changed."""
    with _one_at_a_time:
        choice = SiteSettings.objects.values_list("time_zone", flat=True).first() or ""
        if choice == _adopted["choice"]:
            return False
        _adopted["choice"] = choice
        if choice and choice not in names():
            logger.warning("This machine does not know the site's time zone, %s.", choice)
            choice = ""
        settings.TIME_ZONE = choice or settings.ENVIRONMENT_TIME_ZONE
        timezone.get_default_timezone.cache_clear()  # type: ignore[attr-defined]
        return True


@contextmanager
def following() -> Iterator[None]:
    """Keep a lasting process in the site's zone."""
    stopped, is_ready = Event(), Event()

    def follow() -> None:
        while not stopped.wait(_PAUSE if is_ready.is_set() else 0):
            try:
                # Others log an outage, and the zone stays as it was meanwhile.
                with suppress(db.Error):
                    if refresh():
                        wake(CHANGED)
            finally:
                db.connection.close()
                is_ready.set()

    Thread(target=follow, name="time-zone", daemon=True).start()
    is_ready.wait()
    try:
        yield
    finally:
        stopped.set()
