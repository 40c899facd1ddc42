"""What the hub's commands have in common."""

import sys
from typing import Any, NoReturn

from django.core.management.base import BaseCommand, CommandParser

from panel.operations.preparation import prepare
from stats.core.errors import RefusedError


class HubCommand(BaseCommand):
    """Prepares the database first. A refusal goes to stderr, with exit status 1."""

    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012 - Django declares it as an instance's set
        "--force-color", "--no-color", "--pythonpath", "--settings", "--traceback", "--verbosity",
        "--version",
    }  # fmt: skip
    needs_database = True

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)

        def refuse(message: str) -> NoReturn:
            parser.exit(1, f"{parser.format_usage()}{parser.prog}: {message}\n")

        parser.error = refuse  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                prepare()
            return super().execute(*args, **options)
        except RefusedError as refusal:
            self.stderr.write(str(refusal))
            sys.exit(1)
