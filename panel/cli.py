"""The ``puzzlehub`` command."""

import os
import sys
from io import TextIOWrapper

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        # A name that the terminal cannot show must not end the command.
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ["DJANGO_SETTINGS_MODULE"] = "panel.settings"
    try:
        import panel.settings  # noqa: F401, PLC0415 - Django would bury a bad setting's message

        execute_from_command_line(["puzzlehub", *sys.argv[1:]])
    except ImproperlyConfigured as cause:
        sys.exit(str(cause))
    except KeyboardInterrupt:
        sys.exit(130)
