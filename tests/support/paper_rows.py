"""A linked server as plain rows, for tests of what is said about its pages."""

from functools import cache
from runpy import run_path

from filelock import FileLock

from puzzles.content.validation import names
from puzzles.link.draft import digest_of_entry
from puzzles.link.models import Arrival, Link
from puzzles.servers.actions import register_server
from puzzles.servers.models import Stream
from tests.support.draft import ACTOR
from tests.support.hub import ROOT


def linked(name="survival", **fields):
    server = register_server(name, actor=ACTOR)
    Stream.objects.update_or_create(server=server, defaults={"features": ["link"]})
    return Link.objects.create(server=server, **fields)


def arrived(*rows):
    """Mark draft entries as being what a linked server has."""
    for row in rows:
        Arrival.objects.create(entry=row, digest=digest_of_entry(row.data))


@cache
def take_in_names():
    generated = ROOT / "panel" / "editor" / "generated"
    generated.mkdir(exist_ok=True)
    with FileLock(generated / "build.lock"):
        run_path(str(ROOT / "scripts" / "editor.py"))["take_names"]()
    names.known.cache_clear()
