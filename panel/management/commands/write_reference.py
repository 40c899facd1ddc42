from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from panel.management.hub_command import HubCommand
from puzzles.rules import reference
from stats.core.errors import RefusedError


class Command(HubCommand):
    help = "Writes the reference of entries, snippets and in-game commands, as Markdown."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            type=Path,
            default="docs/owners/reference.md",
            help="default: %(default)s",
        )

    def handle(self, file: Path, **options: Any) -> None:
        try:
            file.write_text(reference.markdown(), encoding="utf-8")
        except OSError as cause:
            raise RefusedError(f"Cannot write {file}: {cause.strerror}.") from cause
        self.stdout.write(f"Wrote {file}.")
