"""Where a trigger comes from, if that is not the play of this moment."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Origin:
    """A Delayed Action passes its origin on to all that it sets off."""

    #: The release under which it finishes. None for the one that its server is playing.
    release: int | None = None
    #: It was waiting at a backup, and may have paid before that was restored.
    in_doubt: bool = False
    #: The Delayed Actions that it has come through. To reach one again is to begin anew.
    passed: tuple[str, ...] = ()
