import os
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from panel.management.hub_command import HubCommand
from puzzles.formats.world_import import import_schematic, import_world
from puzzles.rules.space import WORLD_EDGE, Step
from stats.core.audit import COMMAND_LINE
from stats.core.errors import RefusedError


class Command(HubCommand):
    help = "Reads a server's blocks from its saved world, or from a WorldEdit schematic."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a server's folder, a world's, or a .schem")
        parser.add_argument("--server", metavar="NAME", required=True, help="whose world it is")
        parser.add_argument(
            "--world", metavar="NAME", help="the world to read or to place it in, by name or UUID"
        )
        for flag, meaning in (
            ("--from", "a corner of the box to read; without one, around the draft's positions"),
            ("--to", "the opposite corner"),
            ("--at", "where a schematic's lowest corner goes; without it, where it was copied"),
        ):
            parser.add_argument(flag, type=_position, metavar="X,Y,Z", help=meaning)

    def handle(self, *, path: Path, server: str, world: str | None, **options: Any) -> None:
        low, high, at = options["from"], options["to"], options["at"]
        if not os.access(path, os.R_OK):
            raise RefusedError(f"{path} does not exist, or may not be read.")
        if path.is_file():
            if low or high:
                raise RefusedError("--from and --to are for a world. Place a schematic with --at.")
            report = import_schematic(path, server, world, at, actor=COMMAND_LINE)
        elif at:
            raise RefusedError("--at places a schematic. For a world, give --from and --to.")
        elif bool(low) != bool(high):
            raise RefusedError("Give both --from and --to, or neither.")
        else:
            report = import_world(path, server, world, low and (low, high), actor=COMMAND_LINE)
        self.stdout.write(report)


def _position(text: str) -> Step:
    try:
        x, y, z = map(int, text.split(","))
    except ValueError:
        raise ArgumentTypeError("give three whole numbers, such as 100,64,-20") from None
    if max(abs(x), abs(y), abs(z)) > WORLD_EDGE:
        raise ArgumentTypeError(f"a coordinate is {WORLD_EDGE:,} at most")
    return x, y, z
