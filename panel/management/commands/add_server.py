from argparse import ArgumentParser
from typing import Any

from panel.management.hub_command import HubCommand
from puzzles.play.servers import add_server
from stats.audit import COMMAND_LINE


class Command(HubCommand):
    help = "Registers a game server. The last line printed is its token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="such as survival")

    def handle(self, *, name: str, **options: Any) -> None:
        token = add_server(name, actor=COMMAND_LINE)
        self.stdout.write(f"Added {name}. Keep its token; it cannot be shown again:")
        self.stdout.write(token)
