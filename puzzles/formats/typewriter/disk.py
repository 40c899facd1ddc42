"""Naming and writing files, safely on any system."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterable
from pathlib import Path

_UNSAFE = re.compile(
    r'[\0-\x1f\x7f/\\:*?"<>|\ud800-\udfff]|^\.|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).',
    re.IGNORECASE,
)
_NAME_BYTES = 240


def safe_name(name: str) -> str:
    """One part of a path. A name that could leave its folder, or upset Windows, is %-escaped."""
    safe = _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name) or "%"
    if len(encoded := safe.encode()) > _NAME_BYTES:
        return f"{encoded[:200].decode(errors='ignore')}-{hashlib.sha256(encoded).hexdigest()[:16]}"
    return safe


def json_name(key: str) -> str:
    """The name of the file for a page's id or an ``artifactId``."""
    return f"{safe_name(key)}.json"


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """A reader, or a crash, finds the whole of the old file or the whole of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
