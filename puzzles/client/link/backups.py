"""Copies of the files that the agent replaces: the first of each for good, and the latest few."""

import re
from datetime import datetime
from pathlib import PurePosixPath

from puzzles.client.link.faults import OutageError, logger
from puzzles.client.link.folder import Folder, is_partial, partial_beside

#: Typewriter and exports have backups in ``backup/`` too, which are not the agent's to delete.
BACKUPS = "backup/puzzlehub"
LATEST_KEPT = 20
#: Copies are ordered by their number, since a clock can go back.
_COPY = re.compile(r"(\d{4,})_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d\.(?:json|yml)")


async def back_up(folder: Folder, path: str, data: bytes) -> None:
    """Add a copy to the file's own folder of them, and delete those that it makes too many."""
    home = f"{BACKUPS}/{path}"
    names = await folder.list(home) or {}
    copies = sorted((int(found[1]), name) for name in names if (found := _COPY.fullmatch(name)))
    last_number, last_name = copies[-1] if copies else (0, "")
    # A write that keeps failing must not push out the older copies with one and the same.
    if last_name and await folder.read(f"{home}/{last_name}") == data:
        return
    stamp = f"{datetime.now().astimezone():%Y-%m-%d_%H-%M-%S}"
    name = f"{last_number + 1:04}_{stamp}{PurePosixPath(path).suffix}"
    # Renamed into place, so that half a copy is never taken for the original.
    partial = partial_beside(f"{home}/{name}")
    for abandoned in filter(is_partial, names):
        await folder.remove(f"{home}/{abandoned}")
    await folder.create(partial, data, like=path)
    await folder.replace(partial, f"{home}/{name}")
    logger.info("Kept the old %s in %s.", path, home)
    copies.append((last_number + 1, name))
    try:
        for _, surplus in copies[1:-LATEST_KEPT]:
            await folder.remove(f"{home}/{surplus}")
    except OutageError as outage:
        logger.warning("An old backup stays. %s", outage)
