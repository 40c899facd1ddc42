from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from panel.management.hub_command import HubCommand
from puzzles.content.actions.publishing import publish_draft
from puzzles.formats.charmedchars.importing import import_charmedchars
from stats.core.audit import COMMAND_LINE


class Command(HubCommand):
    help = "Reads CharmedChars' settings into the draft, and its structures' codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="plugins/CharmedChars, or its config.yml")
        parser.add_argument("--server", metavar="NAME", help="the game server that they are from")
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")
        parser.add_argument("--publish", action="store_true", help="publish the draft afterwards")

    def handle(self, *, path: Path, dry_run: bool, publish: bool, **options: Any) -> None:
        server = options["server"]
        report = import_charmedchars(path, actor=COMMAND_LINE, server=server, dry_run=dry_run)
        self.stdout.write(str(report))
        if publish and not dry_run:
            self.stdout.write(str(publish_draft(actor=COMMAND_LINE, note="Import of CharmedChars")))
