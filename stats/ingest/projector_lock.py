"""Knowing whether a projector is at work on this machine. The lock ends with its process."""

from contextlib import suppress

from django.conf import settings
from filelock import FileLock, Timeout


def new() -> FileLock:
    return FileLock(settings.DATA_FOLDER / "projector.lock", blocking=False)


def hold(lock: FileLock) -> None:
    """Unless another projector has it, which will do as well."""
    with suppress(OSError):
        if not lock.is_locked:
            lock.acquire()


def is_held() -> bool:
    try:
        with new():
            return False
    except OSError as cause:
        return isinstance(cause, Timeout)
