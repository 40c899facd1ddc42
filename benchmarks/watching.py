"""Watching a real hub from outside."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tests.support.hub import Hub

PATIENCE = 300


def until(check: Callable[[], object], pause: float = 0.1) -> float:
    """The seconds until ``check`` holds."""
    began = time.perf_counter()
    while not check():
        if time.perf_counter() - began > PATIENCE:
            raise TimeoutError("The link never got there.")
        time.sleep(pause)
    return time.perf_counter() - began


def processor_seconds(hub: Hub) -> float:
    """Of the hub and its children, on Linux."""
    ticks = 0
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = file.read_text().rpartition(")")[2].split()
            if str(hub.process.pid) in (file.parent.name, fields[1]):
                ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")
