"""Keeping the few queries that read a whole table from taking more than a little of the time."""

from collections.abc import Callable
from functools import wraps
from threading import Lock, Thread
from time import monotonic
from typing import TypeVar, TypeVarTuple

from django.core.cache import cache
from django.core.cache.utils import make_template_fragment_key
from django.db import connections
from django.utils import timezone

from stats.core.audit import moderation_head

Ts = TypeVarTuple("Ts")
T = TypeVar("T")

#: An answer that took fewer seconds than this is not kept.
CHEAP = 0.03
#: One that took fewer than this is worked out again while its reader waits.
_WORTH_A_WAIT = 0.25
_REST = 30


def cached_if_slow(query: Callable[[*Ts], T]) -> Callable[[*Ts], T]:
    """Keep a slow answer for 30 times as long as it took, then renew it behind its readers.

    It may be behind play, but is dropped as soon as staff change what counts.
    """
    one_at_a_time = Lock()

    @wraps(query)
    def read(*args: *Ts) -> T:
        # The zone decides what a period holds.
        varying = *args, timezone.get_default_timezone_name()
        key = make_template_fragment_key(f"{query.__module__}.{query.__name__}", varying)

        def renew() -> T:
            head, started = moderation_head(), monotonic()
            answer = query(*args)
            if (took := monotonic() - started) > CHEAP:
                # Or a quiet site's next visitor would get what its last one did, however old.
                cache.set(key, (head, answer), _REST * took if took < _WORTH_A_WAIT else None)
                cache.set(f"{key}.fresh", True, _REST * took)
            else:
                cache.delete(key)
            return answer

        def renew_aside() -> None:
            try:
                renew()
            except BaseException:
                cache.delete(key)
                raise
            finally:
                connections.close_all()

        def usable() -> tuple[int, T] | None:
            kept: tuple[int, T] | None = cache.get(key)
            return kept if kept and kept[0] == moderation_head() else None

        if not (kept := usable()):
            with one_at_a_time:
                if not (kept := usable()):
                    return renew()
        if cache.add(f"{key}.fresh", True, None):
            Thread(target=renew_aside, daemon=True).start()
        return kept[1]

    return read
