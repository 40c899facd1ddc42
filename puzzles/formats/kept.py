"""Keeping files for the export, and finding them again."""

import hashlib
import zlib
from dataclasses import dataclass
from typing import Self

from django.db.models import QuerySet

from puzzles.formats.models import KeptFile


@dataclass(frozen=True)
class Packed:
    """A file made ready for its row, so that no compressing is done under the write lock."""

    kind: KeptFile.Kind
    name: str
    packed: bytes
    size: int
    digest: str

    @classmethod
    def of(cls, kind: KeptFile.Kind, name: str, data: bytes) -> Self:
        return cls(kind, name, zlib.compress(data, 1), len(data), hashlib.sha256(data).hexdigest())

    def keep(self, server: str) -> bool:
        """Store it, inside a ``writing()``, and say whether that changed anything."""
        rows = KeptFile.objects.filter(kind=self.kind, server=server, name=self.name)
        if rows.filter(digest=self.digest).exists():
            return False
        rows.delete()
        KeptFile.objects.create(server=server, **vars(self))
        return True


def kept_for(kind: KeptFile.Kind, server: str | None) -> QuerySet[KeptFile]:
    """What the network's or a server's export draws on. Where two differ, the later wins."""
    rows = KeptFile.objects.filter(kind=kind)
    if server is None:
        return rows.order_by("pk")
    return rows.filter(server__in=("", server)).order_by("server", "pk")


def unpack(file: KeptFile | None) -> bytes:
    return zlib.decompress(file.packed) if file else b""
