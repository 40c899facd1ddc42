import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from panel.management.hub_command import HubCommand
from puzzles.play.protocol.schema import json_schema
from stats.core.errors import RefusedError


class Command(HubCommand):
    help = "Writes the JSON Schema of the game protocol."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        default = "docs/protocol.schema.json"
        parser.add_argument("file", nargs="?", type=Path, default=default, help=f"or {default}")

    def handle(self, file: Path, **options: Any) -> None:
        try:
            file.write_text(json.dumps(json_schema(), indent=2) + "\n", encoding="utf-8")
        except OSError as cause:
            raise RefusedError(f"Cannot write {file}: {cause.strerror}.") from cause
        self.stdout.write(f"Wrote {file}.")
