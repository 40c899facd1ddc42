from argparse import REMAINDER
from typing import Any

from django.core.management.base import CommandParser

from panel.management.hub_command import HubCommand
from puzzles.conformance.stand_in import NonconformingError
from puzzles.conformance.suite import examine
from stats.core.errors import RefusedError


class Command(HubCommand):
    help = "Runs a bridge against a stand-in hub, and checks that it keeps to the game protocol."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--with-player",
            action="store_true",
            help="the command also logs a player in, so check their joins too",
        )
        parser.add_argument(
            "program",
            nargs=REMAINDER,
            metavar="COMMAND",
            help="starts the bridge, given PUZZLEHUB_URL and PUZZLEHUB_TOKEN; "
            "{folder} stands for a new folder in which to keep its state",
        )

    def handle(self, *, program: list[str], with_player: bool, **options: Any) -> None:
        program = program[1:] if program[:1] == ["--"] else program
        if not program:
            raise RefusedError("Give the command that starts the bridge.")
        try:
            for claim in examine(program, with_player=with_player):
                self.stdout.write(f"ok  {claim}")
        except NonconformingError as failure:
            raise RefusedError(str(failure)) from failure
        self.stdout.write("The bridge conforms.")
