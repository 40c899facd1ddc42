"""What goes wrong, each in one line for the server's owner."""

import logging

logger = logging.getLogger("puzzles.client.link")


class SetupError(Exception):
    """Something that only the owner can mend, such as a bad token. The agent stops."""


class OutageError(Exception):
    """Something that may pass, such as a lost connection. The agent tries again."""


class Troubles:
    """What is wrong now, by subject. Each is logged once, however often it recurs."""

    def __init__(self) -> None:
        self._now: dict[str, str] = {}

    def note(self, subject: str, cause: Exception) -> None:
        text = one_line(str(cause))
        if self._now.get(subject) != text:
            logger.warning("%s", text)
        self._now[subject] = text

    def clear(self, subject: str) -> None:
        if self._now.pop(subject, None):
            logger.info("%s: working again.", subject)

    @property
    def all(self) -> list[str]:
        return list(self._now.values())


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text[:1000]).split())


def reason(cause: BaseException) -> str:
    if isinstance(cause, TimeoutError):
        return "it does not answer"
    if isinstance(cause, ConnectionRefusedError):
        return "nothing listens there"
    return str(getattr(cause, "strerror", None) or cause or type(cause).__name__).rstrip(".")
