"""Making an agent from the command's options. Secrets come from the environment or from files."""

import os
import re
import warnings
from pathlib import Path

from puzzles.client.link.agent import Agent
from puzzles.client.link.faults import SetupError, reason
from puzzles.client.link.folder import Folder, LocalFolder
from puzzles.client.link.rcon import Rcon

LOCAL_POLL, SFTP_POLL = 0.4, 2.0


def agent_for(
    address: str, *, hub: str, host_key: str, key: Path | None, rcon: str, poll: float | None
) -> Agent:
    token = secret("TOKEN").strip()
    if not token:
        raise SetupError("Set PUZZLEHUB_TOKEN to the token that add_server printed.")
    if not re.fullmatch(r"[!-~]+", token):
        raise SetupError("PUZZLEHUB_TOKEN has a space or a character that no token has.")
    if "@" in hub:
        raise SetupError("The hub's address takes no user or password. Set PUZZLEHUB_TOKEN.")
    if poll is not None and not 0.01 <= poll <= 3600:
        raise SetupError("--poll takes 0.01 to 3600 seconds.")
    folder: Folder
    if address.lower().startswith("sftp://"):
        # The library warns of old key types as it loads, which no owner can act on.
        with warnings.catch_warnings(action="ignore"):
            from puzzles.client.link.sftp import SftpFolder  # noqa: PLC0415 - slow to load

        password, passphrase = secret("SFTP_PASSWORD"), secret("SFTP_PASSPHRASE")
        folder = SftpFolder(
            address, host_key=host_key, password=password, key=key, passphrase=passphrase
        )
        poll = poll or SFTP_POLL
    elif re.match(r"\w\w+://", address):
        raise SetupError("Give a folder on this machine, or an address that begins with sftp://.")
    else:
        folder = LocalFolder(Path(address))
    console = Rcon(rcon, secret("RCON_PASSWORD")) if rcon else None
    return Agent(folder, hub, token, rcon=console, poll=poll or LOCAL_POLL)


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
