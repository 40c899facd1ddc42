"""What goes wrong, each in one line for the server's owner."""

import logging
from enum import StrEnum, auto

logger = logging.getLogger("puzzles.client.link")


class Kind(StrEnum):
    """What a fault keeps from working, which decides a server's status and what mends it."""

    #: The host does not answer, or the folder cannot be read.
    FILES = auto()
    #: The host refuses the password or the key.
    SIGN_IN = auto()
    HOST_KEY = auto()
    WRITING = auto()
    #: The panel's copy cannot be read or kept up to date.
    STAGING = auto()
    #: The console does not answer, as when the server is off.
    CONSOLE = auto()
    #: The console refuses the password or the API key.
    CONSOLE_ACCESS = auto()
    RELOAD = auto()
    FIGURES = auto()
    #: The console does not say who is online.
    PRIZES = auto()


class LinkError(Exception):
    def __init__(self, text: str, kind: Kind | None = None) -> None:
        super().__init__(text)
        #: Set where the cause says more than the step that met it.
        self.kind = kind


class SetupError(LinkError):
    """Something that only the owner can mend, such as a bad token. The agent stops."""


class OutageError(LinkError):
    """Something that may pass, such as a lost connection. The agent tries again."""


class HostKeyError(SetupError):
    def __init__(self, where: str, shown: str) -> None:
        text = f"The fingerprint of {where} is now {shown}, not the one that was confirmed."
        super().__init__(text, Kind.HOST_KEY)
        self.where, self.shown = where, shown


class Troubles:
    """What is wrong now, by subject. Each is logged once, however often it recurs."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._now: dict[str, tuple[Kind, str]] = {}

    def note(self, subject: str, cause: LinkError, kind: Kind = Kind.FIGURES) -> None:
        trouble = cause.kind or kind, one_line(str(cause))
        if self._now.get(subject) != trouble:
            logger.warning("%s%s", self._prefix, trouble[1])
        self._now[subject] = trouble

    def clear(self, subject: str) -> None:
        if self._now.pop(subject, None):
            logger.info("%s%s: working again.", self._prefix, subject)

    @property
    def all(self) -> list[tuple[Kind, str]]:
        return list(self._now.values())


def one_line(text: str, most: int = 1000) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text[:most]).split())


def reason(cause: BaseException) -> str:
    if isinstance(cause, TimeoutError):
        return "it does not answer"
    if isinstance(cause, ConnectionRefusedError):
        return "nothing listens there"
    return str(getattr(cause, "strerror", None) or cause or type(cause).__name__).rstrip(".")
