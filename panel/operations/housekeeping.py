"""The daily backup."""

import time

from django.core.management import call_command
from filelock import FileLock, Timeout

from panel.operations import backups
from stats.core import processes

INTERVAL = 24 * 60 * 60
KEPT = 7


def back_up_if_due() -> None:
    """Make a backup if the newest is a day old, then delete all but the last few."""
    path = backups.dated_path("daily")
    backups.prune_unfinished(backups.folder())
    try:
        with FileLock(backups.folder() / ".daily.lock", blocking=False):
            made = sorted(backups.folder().glob("daily-*.zip"))
            if made and time.time() - made[-1].stat().st_mtime < INTERVAL:
                return
            # In a child process, since encoding every row would hold the GIL that play needs.
            processes.call(call_command, "backup", path, with_django=True)
            for old in [*made, path][:-KEPT]:
                old.unlink()
    except Timeout:
        return
