"""Making a link from the command's options. Secrets come from the environment or from files."""

import os
import re
from pathlib import Path

from puzzles.client.link import addresses
from puzzles.client.link.agent import LOCAL_POLL, SFTP_POLL, Agent
from puzzles.client.link.console import Console
from puzzles.client.link.faults import SetupError, Troubles, reason
from puzzles.client.link.folder import Folder, LocalFolder
from puzzles.client.link.pterodactyl import Pterodactyl
from puzzles.client.link.rcon import Rcon
from puzzles.client.link.remote import RemoteLink
from puzzles.client.link.server_log import ServerLog

_SFTP_FORM = "An SFTP address looks like sftp://USER@HOST:PORT/plugins/Typewriter."
_PANEL_FORM = "--panel takes the server's page, such as https://panel.example.org/server/1a2b3c4d."


def link_for(
    address: str, *, hub: str, host_key: str, key: Path | None, rcon: str, panel: str,
    poll: float | None,
) -> RemoteLink:  # fmt: skip
    token = _token("TOKEN", "the token that add_server printed")
    if "@" in hub:
        raise SetupError("The hub's address takes no user or password. Set PUZZLEHUB_TOKEN.")
    if poll is not None and not 0.01 <= poll <= 3600:
        raise SetupError("--poll takes 0.01 to 3600 seconds.")
    folder: Folder
    if address.lower().startswith("sftp://"):
        folder, poll = _sftp_folder(address, host_key, key), poll or SFTP_POLL
    elif re.match(r"\w\w+://", address):
        raise SetupError("Give a folder on this machine, or an address that begins with sftp://.")
    else:
        folder = LocalFolder(Path(address))
    log = ServerLog(folder)
    console = _console(rcon, panel, log)
    agent = Agent(folder, log, console, poll=poll or LOCAL_POLL, troubles=Troubles())
    return RemoteLink(agent, hub, token)


def _sftp_folder(text: str, host_key: str, key: Path | None) -> Folder:
    from puzzles.client.link import sftp  # noqa: PLC0415 - slow to load

    try:
        address = addresses.sftp_address(text)
    except ValueError:
        raise SetupError(_SFTP_FORM) from None
    if address.has_password:
        raise SetupError("Put the password in PUZZLEHUB_SFTP_PASSWORD, not in the address.")
    if not address.user:
        raise SetupError(_SFTP_FORM)
    if not (password := secret("SFTP_PASSWORD")) and not key:
        raise SetupError("Set PUZZLEHUB_SFTP_PASSWORD, or give a private key with --key.")
    try:
        passphrase = secret("SFTP_PASSPHRASE")
        own = sftp.private_key(key.expanduser().read_bytes(), passphrase) if key else None
    except (OSError, ValueError) as cause:
        raise SetupError(f"Cannot use the key {key}: {reason(cause)}.") from cause
    login = sftp.Login(address.host, address.port or 22, address.user, host_key, password, own)
    return sftp.SftpFolder(login, address.folder or ".")


def _console(rcon: str, panel: str, log: ServerLog) -> Console | None:
    if rcon and panel:
        raise SetupError("Give --rcon or --panel, not both.")
    if rcon:
        try:
            host, port = addresses.rcon_address(rcon)
        except ValueError:
            text = f"--rcon takes HOST or HOST:PORT, such as localhost:{addresses.RCON_PORT}."
            raise SetupError(text) from None
        if not (password := secret("RCON_PASSWORD")):
            raise SetupError("Set PUZZLEHUB_RCON_PASSWORD to rcon.password of server.properties.")
        return Rcon(host, port, password)
    if panel:
        try:
            url, server = addresses.panel_address(panel)
        except ValueError:
            raise SetupError(_PANEL_FORM) from None
        if not server:
            raise SetupError(_PANEL_FORM)
        return Pterodactyl(url, server, _token("PANEL_KEY", "an API key from the panel"), log)
    return None


def _token(name: str, meaning: str) -> str:
    token = secret(name).strip()
    if not token:
        raise SetupError(f"Set PUZZLEHUB_{name} to {meaning}.")
    if not re.fullmatch(r"[!-~]+", token):
        raise SetupError(f"PUZZLEHUB_{name} has a space or a character that no token has.")
    return token


def secret(name: str) -> str:
    variable = f"PUZZLEHUB_{name}"
    if not (file := os.environ.get(f"{variable}_FILE")):
        return os.environ.get(variable, "")
    try:
        return Path(file).read_text(encoding="utf-8-sig").rstrip("\r\n")
    except OSError as cause:
        raise SetupError(f"Cannot read {variable}_FILE: {reason(cause)}.") from cause
    except UnicodeError:
        raise SetupError(f"{variable}_FILE is not UTF-8 text.") from None
