"""Pictures of players' heads, which browsers fetch from an address that the owner sets."""

import re
from urllib.parse import quote
from uuid import UUID

from django.conf import settings

#: The origin goes into the content security policy, so it is a plain host name and a port.
_ADDRESS = re.compile(r"(?ai)(https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d{1,5})?)/\S*")
_PLACEHOLDER = re.compile(r"\{(uuid|name)\}")
EXAMPLE = "https://example.com/avatar/{uuid}/64"


def fault_in(address: str) -> str:
    """Why heads cannot be fetched from this address, or blank."""
    if not _ADDRESS.fullmatch(address):
        return f"An avatar address must be a whole web address with no spaces, such as {EXAMPLE}."
    if not _PLACEHOLDER.search(address) or re.search("[{}]", _PLACEHOLDER.sub("", address)):
        return f"An avatar address must have {{uuid}} or {{name}} for the player, as in {EXAMPLE}."
    if settings.PUBLIC_URL.startswith("https:") and not address.lower().startswith("https:"):
        return "This site uses https, so browsers load heads only from an https:// address."
    return ""


def origin_of(address: str) -> str:
    match = _ADDRESS.fullmatch(address)
    return match[1] if match else ""


def picture_of(address: str, uuid: UUID, name: str) -> str:
    """Blank if it takes a name, and the player's is only the stand-in for an unknown one."""
    if "{name}" in address and name == uuid.hex[:8]:
        return ""
    return address.replace("{uuid}", str(uuid)).replace("{name}", quote(name, safe=""))
