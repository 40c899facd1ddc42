"""The ``puzzlehub`` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "panel.settings"
    try:
        import panel.settings  # noqa: F401, PLC0415 - Django would bury a bad setting's message

        execute_from_command_line(["puzzlehub", *sys.argv[1:]])
    except ImproperlyConfigured as cause:
        sys.exit(str(cause))
    except KeyboardInterrupt:
        sys.exit(130)
