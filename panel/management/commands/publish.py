from argparse import ArgumentParser
from typing import Any

from panel.management.hub_command import HubCommand
from puzzles.content.actions.publishing import publish_draft
from stats.core.audit import COMMAND_LINE


class Command(HubCommand):
    help = "Validates the draft and makes it the live release."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--note", default="", help="what changed, for the release history")

    def handle(self, *, note: str, **options: Any) -> None:
        self.stdout.write(str(publish_draft(actor=COMMAND_LINE, note=note)))
