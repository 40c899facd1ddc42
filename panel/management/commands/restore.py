from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from panel.management.hub_command import HubCommand
from panel.operations.restoring import restore_backup
from puzzles.servers.models import LINK, Stream
from stats.core.audit import COMMAND_LINE


class Command(HubCommand):
    help = "Replaces all of the hub's data with a backup. Stop the hub first."
    # It makes the tables itself, so that it also works where the database is damaged.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="made by the backup command")

    def handle(self, *, file: Path, **options: Any) -> None:
        replaced, withheld, unsure = restore_backup(file, actor=COMMAND_LINE)
        if replaced:
            self.stdout.write(f"What was here before is in {replaced}.")
        self.stdout.write(f"Restored {file}.")
        if withheld:
            waiting = "1 reward was" if withheld == 1 else f"{withheld:,} rewards were"
            self.stdout.write(f"{waiting} waiting for players when the backup was made.")
        elif is_hosted := Stream.objects.exclude(features=[LINK]).exists():
            self.stdout.write("No reward is on hold yet.")
        if withheld or is_hosted:
            self.stdout.write(
                "The hub holds any reward that may have been paid since the backup, so that nobody "
                "is paid twice. More may be held as servers and players return. Release or discard "
                "them in the console, under Rewards (/console/rewards/)."
            )
        if unsure:
            self.stdout.write(
                f"Prizes that were unpaid when the backup was made: {unsure:,}. They may have been "
                "paid since, so they wait for you in the console (/console/prizes/)."
            )
