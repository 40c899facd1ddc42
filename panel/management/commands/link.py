import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from panel.management.hub_command import HubCommand
from puzzles.client.link.agent import LOCAL_POLL, SFTP_POLL
from puzzles.client.link.faults import HostKeyError, SetupError, logger, one_line
from puzzles.client.link.options import link_for
from stats.core.errors import RefusedError


class Command(HubCommand):
    help = (
        "Keeps a Typewriter folder and a hub in step. Secrets come from PUZZLEHUB_TOKEN, "
        "PUZZLEHUB_SFTP_PASSWORD, PUZZLEHUB_SFTP_PASSPHRASE, PUZZLEHUB_RCON_PASSWORD and "
        "PUZZLEHUB_PANEL_KEY, or from the files that the same names with _FILE point to."
    )
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("folder", metavar="DIR", help="plugins/Typewriter, or an sftp:// address of it")
        add("--hub", metavar="URL", required=True, help="the hub's address")
        add("--host-key", metavar="FINGERPRINT", default="", help="the SFTP host's fingerprint")
        add("--key", metavar="FILE", type=Path, help="a private key for SFTP")
        add("--rcon", metavar="HOST[:PORT]", default="", help="the server's console, over RCON")
        add("--panel", metavar="URL", default="", help="or its page in a Pterodactyl panel")
        polls = f"between looks at the folder ({LOCAL_POLL}, or {SFTP_POLL} over SFTP)"
        add("--poll", metavar="SECONDS", type=float, help=polls)

    def handle(self, *args: Any, folder: str, **options: Any) -> None:
        logger.setLevel(logging.INFO)
        wanted = ("hub", "host_key", "key", "rcon", "panel", "poll")
        try:
            with suppress(KeyboardInterrupt):
                asyncio.run(link_for(folder, **{name: options[name] for name in wanted}).run())
        except HostKeyError as fault:
            advice = f"If this is the host key of {fault.where}, add: --host-key {fault.shown}"
            if options["host_key"]:
                advice = (
                    f"The host key of {fault.where} is {fault.shown}, not the one in --host-key."
                )
            raise RefusedError(advice) from fault
        except SetupError as fault:
            raise RefusedError(one_line(str(fault))) from fault
