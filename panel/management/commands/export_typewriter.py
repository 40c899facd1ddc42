from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from panel.management.hub_command import HubCommand
from puzzles.formats.exporting import export_typewriter


class Command(HubCommand):
    help = "Writes the published release, facts and statistics as a Typewriter folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="DIR", type=Path, help="made if it is not there")
        parser.add_argument("--server", metavar="NAME", help="only this game server's share")

    def handle(self, *, folder: Path, server: str | None, **options: Any) -> None:
        self.stdout.write(str(export_typewriter(folder, server=server)))
