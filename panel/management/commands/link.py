import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from panel.management.hub_command import HubCommand
from puzzles.client.link.faults import SetupError, logger, one_line
from puzzles.client.link.options import LOCAL_POLL, SFTP_POLL, agent_for
from stats.audit import RefusedError


class Command(HubCommand):
    help = (
        "Keeps a Typewriter folder and a hub in step. Secrets come from PUZZLEHUB_TOKEN, "
        "PUZZLEHUB_SFTP_PASSWORD, PUZZLEHUB_SFTP_PASSPHRASE and PUZZLEHUB_RCON_PASSWORD, or from "
        "the files that the same names with _FILE point to."
    )
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("folder", metavar="DIR", help="plugins/Typewriter, or an sftp:// address of it")
        add("--hub", metavar="URL", required=True, help="the hub's address")
        add("--host-key", metavar="FINGERPRINT", default="", help="the SFTP host's fingerprint")
        add("--key", metavar="FILE", type=Path, help="a private key for SFTP")
        add("--rcon", metavar="HOST[:PORT]", default="", help="where to send reloads and resets")
        polls = f"between looks at the folder ({LOCAL_POLL}, or {SFTP_POLL} over SFTP)"
        add("--poll", metavar="SECONDS", type=float, help=polls)

    def handle(self, *args: Any, folder: str, **options: Any) -> None:
        logger.setLevel(logging.INFO)
        wanted = {name: options[name] for name in ("hub", "host_key", "key", "rcon", "poll")}
        try:
            with suppress(KeyboardInterrupt):
                asyncio.run(agent_for(folder, **wanted).run())
        except SetupError as fault:
            raise RefusedError(one_line(str(fault))) from fault
