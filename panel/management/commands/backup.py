from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import connection

from panel.management.hub_command import HubCommand
from panel.operations.backups import write_backup
from panel.operations.preparation import reaching_database
from stats.core.errors import RefusedError


class Command(HubCommand):
    help = "Writes all of the hub's data to a file. It is safe while the hub runs."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="such as hub.zip")

    def handle(self, *, file: Path, **options: Any) -> None:
        name = connection.settings_dict["NAME"]
        if connection.vendor == "sqlite" and not Path(name).exists():
            raise RefusedError(f"There is nothing to back up: {name} does not exist.")
        with reaching_database():
            rows = write_backup(file)
        self.stdout.write(f"Wrote {rows:,} rows to {file}.")
