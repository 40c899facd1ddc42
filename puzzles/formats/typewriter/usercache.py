"""``usercache.json``, in which a Minecraft server lists the players whom it saw last."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from puzzles.formats.typewriter.text import Document
from puzzles.rules.texts.files import BadFileError, decode

USERCACHE_FILE = "usercache.json"
_NAME_LENGTH = 64


class CachedName(NamedTuple):
    player: UUID
    name: str
    #: When the server last knew them by it, if the file says.
    at: datetime | None


def read_usercache(data: bytes) -> list[CachedName]:
    """Each player's newest name. As in Minecraft, an entry that cannot be read is passed over."""
    document = Document(USERCACHE_FILE, decode(USERCACHE_FILE, data))
    listed = [] if document.is_blank else document.value()
    if not isinstance(listed, list):
        raise BadFileError(USERCACHE_FILE, "It should hold a list of players, in [ and ].")
    newest: dict[UUID, CachedName] = {}
    # A renamed player is listed twice. Where no date decides, the first is the latest.
    for found in filter(None, map(_cached_name, listed)):
        known = newest.setdefault(found.player, found)
        if found.at and known.at and found.at > known.at:
            newest[found.player] = found
    return list(newest.values())


def _cached_name(entry: Any) -> CachedName | None:
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        name = entry["name"].strip()[:_NAME_LENGTH]
        if name and name.isprintable():
            return CachedName(UUID(entry["uuid"]), name, _written_at(entry.get("expiresOn")))
    return None


def _written_at(expiry: Any) -> datetime | None:
    """An entry expires one calendar month after it was written."""
    with suppress(TypeError, ValueError, OverflowError):
        expires = datetime.strptime(expiry, "%Y-%m-%d %H:%M:%S %z")
        days_in_month_before = (expires.replace(day=1) - timedelta(days=1)).day
        return (expires - timedelta(days=days_in_month_before)).astimezone(UTC)
    return None
