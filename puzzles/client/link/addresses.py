"""Reading addresses as hosts' panels show them. Each raises ``ValueError`` for a bad one."""

import re
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

RCON_PORT = 25575
_HOST = re.compile(r"[\w.:-]{1,253}")
#: Pterodactyl's SFTP user names end in the server's id.
_PANEL_USER = re.compile(r".+\.([a-z0-9]{8})", re.IGNORECASE)
_PANEL_PATH = re.compile(r"(.*?)/(?:api/client/servers|server)/([\w-]+)(?:/.*)?", re.ASCII)


class SftpAddress(NamedTuple):
    host: str
    #: None, and blank, where the address leaves them out.
    port: int | None
    user: str
    folder: str
    has_password: bool


def sftp_address(text: str) -> SftpAddress:
    url, host = _split(text, "sftp")
    if url.scheme != "sftp":
        raise ValueError(text)
    folder = unquote(url.path).removeprefix("/~/")
    return SftpAddress(
        host, url.port, unquote(url.username or ""), folder, url.password is not None
    )


def rcon_address(text: str) -> tuple[str, int]:
    url, host = _split(text, "rcon")
    if "@" in text or "/" in text:
        raise ValueError(text)
    return host, url.port or RCON_PORT


def panel_address(text: str, sftp_user: str = "") -> tuple[str, str]:
    """The panel and the server's id there, from any page of the server. The id may be blank."""
    url, _ = _split(text, "https")
    if url.scheme not in ("http", "https") or "@" in url.netloc:
        raise ValueError(text)
    if found := _PANEL_PATH.fullmatch(url.path):
        return f"{url.scheme}://{url.netloc}{found[1]}", found[2]
    return f"{url.scheme}://{url.netloc}", panel_server(sftp_user)


def panel_server(sftp_user: str) -> str:
    found = _PANEL_USER.fullmatch(sftp_user)
    return found[1].lower() if found else ""


def with_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _split(text: str, scheme: str) -> tuple[SplitResult, str]:
    url = urlsplit(text.strip() if "://" in text else f"{scheme}://{text.strip()}")
    if not _HOST.fullmatch(url.hostname or "") or url.port == 0:
        raise ValueError(text)
    return url, str(url.hostname)
