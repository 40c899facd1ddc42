from argparse import ArgumentParser
from typing import Any

from panel.management.hub_command import HubCommand
from puzzles.examples.publishing import publish_example
from puzzles.servers.actions import add_server, register_server
from stats.core.audit import COMMAND_LINE


class Command(HubCommand):
    help = "Registers a game server. The last line printed is its token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="such as survival")
        parser.add_argument(
            "--example", action="store_true", help="publish the example temple for this server"
        )

    def handle(self, *, name: str, example: bool, **options: Any) -> None:
        if example:
            # First, so that a refusal does not lose the token.
            server = register_server(name, actor=COMMAND_LINE, is_example=True)
            publish_example(server, actor=COMMAND_LINE)
        token = add_server(name, actor=COMMAND_LINE, is_example=example)
        self.stdout.write(f"Added {name}. Keep its token; it cannot be shown again:")
        self.stdout.write(token)
