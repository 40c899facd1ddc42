"""Telling, with one small read, whether the store has changed. Surveys are not counted here."""

import secrets

from puzzles.servers.models import BlocksVersion


def note_change() -> None:
    """Inside the ``writing()`` that changes chunks, worlds, schematics or paint."""
    BlocksVersion(pk=1, mark=secrets.token_hex(8)).save()


def blocks_version() -> str:
    """Blank while nothing was ever stored."""
    return BlocksVersion.objects.values_list("mark", flat=True).first() or ""
