"""Keeping a fault that lasts, such as a full disk, from flooding the log."""

import logging
from dataclasses import dataclass
from threading import Lock

_QUIET = 60
_MOST_FAULTS = 200


@dataclass
class _Fault:
    logged_at: float
    held_back: int = 0


class OnceAMinute(logging.Filter):
    """Lets a fault through in full, and then its repeats as one line a minute, with their count."""

    def __init__(self) -> None:
        super().__init__()
        self._faults: dict[tuple[str, str, str], _Fault] = {}
        self._lock = Lock()

    def filter(self, record: logging.LogRecord) -> bool:
        carried = (*(record.exc_info or ()), *(record.args or ()))
        cause = next((each for each in carried if isinstance(each, Exception)), None)
        if cause is None:
            return True
        key = record.name, str(record.msg), repr(cause)
        with self._lock:
            earlier = self._faults.get(key)
            if earlier and record.created - earlier.logged_at < _QUIET:
                earlier.held_back += 1
                return False
            if len(self._faults) >= _MOST_FAULTS:
                self._faults.clear()
            self._faults[key] = _Fault(record.created)
        if earlier and earlier.held_back:
            line = record.getMessage()
            record.msg = "%s [%r, %d more times since it was last logged]"
            record.args, record.exc_info = (line, cause, earlier.held_back), None
        return True
