"""Declaring a Celery task together with how often beat sends it."""

from collections.abc import Callable
from typing import Any

from celery import shared_task
from django.dispatch import Signal

SCHEDULE: dict[str, dict[str, Any]] = {}
#: Sent when ``serve`` stops, after its last commit, for periodic work that must not be left due.
stopping = Signal()


def periodic(seconds: float) -> Callable[[Callable[[], object]], object]:
    """The task must be safe to run twice, and to miss: what it has to do is in the database."""

    def declare(function: Callable[[], object]) -> object:
        name = f"{function.__module__}.{function.__name__}"
        SCHEDULE[name] = {"task": name, "schedule": seconds, "options": {"expires": seconds + 5}}
        return shared_task(name=name)(function)

    return declare
