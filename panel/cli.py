"""The ``puzzlehub`` command."""

import gc
import os
import signal
import sys
from io import TextIOWrapper

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        # A name that the terminal cannot show must not end the command.
        sys.stdout.reconfigure(errors="backslashreplace")
    if hasattr(signal, "SIGTTOU"):
        # Child processes inherit this, or a terminal with ``tostop`` would stop one that logs.
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.environ["DJANGO_SETTINGS_MODULE"] = "panel.settings"
    try:
        _load()
        execute_from_command_line(["puzzlehub", *sys.argv[1:]])
    except ImproperlyConfigured as cause:
        sys.exit(str(cause))
    except KeyboardInterrupt:
        sys.exit(130)


def _load() -> None:
    """Set Django up here, since its own command line would bury a bad setting's message."""
    # What is imported lives for good, so looking for garbage in it only delays the start and exit.
    gc.disable()
    django.setup()
    gc.freeze()
    gc.set_threshold(10_000)
    gc.enable()
