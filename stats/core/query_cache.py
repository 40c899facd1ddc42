"""Keeping the few queries that read a whole table from taking more than a little of the time."""

from collections.abc import Callable, Hashable
from functools import wraps
from math import inf
from threading import Lock, Thread
from time import monotonic
from typing import ParamSpec, TypeVar

from django.db import connections

P = ParamSpec("P")
T = TypeVar("T")

#: An answer that took fewer seconds than this is not kept.
CHEAP = 0.03
_REST = 30


def cached_if_slow(query: Callable[P, T]) -> Callable[P, T]:
    """Keep a slow answer for 30 times as long as it took, then renew it behind its readers."""
    kept: dict[Hashable, tuple[T, float]] = {}
    one_at_a_time = Lock()

    @wraps(query)
    def read(*args: P.args, **kwargs: P.kwargs) -> T:
        def renew() -> T:
            started = monotonic()
            answer = query(*args, **kwargs)
            if (took := monotonic() - started) > CHEAP:
                kept[args] = answer, monotonic() + _REST * took
            else:
                kept.pop(args, None)
            return answer

        def renew_aside() -> None:
            try:
                renew()
            except BaseException:
                kept.pop(args, None)
                raise
            finally:
                connections.close_all()

        with one_at_a_time:
            if (found := kept.get(args)) is None:
                return renew()
            answer, until = found
            if monotonic() > until:
                kept[args] = answer, inf
                Thread(target=renew_aside, daemon=True).start()
            return answer

    return read
