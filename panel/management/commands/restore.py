from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from panel.management.hub_command import HubCommand
from panel.operations.restoring import restore_backup
from stats.core.audit import COMMAND_LINE


class Command(HubCommand):
    help = "Replaces all of the hub's data with a backup. Stop the hub first."
    # It makes the tables itself, so that it also works where the database is damaged.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="made by the backup command")

    def handle(self, *, file: Path, **options: Any) -> None:
        if replaced := restore_backup(file, actor=COMMAND_LINE):
            self.stdout.write(f"What was here before is in {replaced}.")
        self.stdout.write(f"Restored {file}.")
