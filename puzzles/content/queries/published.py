"""The live release's entries, whichever servers they run on."""

from typing import TypeVar

from puzzles.content.queries import releases
from puzzles.content.queries.snapshot import PageSnapshot, Snapshot
from puzzles.rules.entries.entry import Entry
from puzzles.rules.rulebook import Rulebook
from puzzles.servers.models import GameServer

E = TypeVar("E", bound=Entry)


def published(kind: type[E], server: str | None = None) -> dict[str, tuple[E, Rulebook]]:
    """Each entry of a kind, with a rulebook that has it: that of ``server`` if it does."""
    live = releases.live_release_id()
    named = {name for page in releases.snapshot_of(live).pages for name in page.servers or ()}
    rulebooks = (releases.rulebook_of(live, name) for name in (*sorted(named), server))
    return {entry.id: (entry, rulebook) for rulebook in rulebooks for entry in rulebook.all(kind)}


def real_pages(snapshot: Snapshot) -> list[PageSnapshot]:
    """All but those that run only on the example's servers."""
    examples = set(GameServer.objects.filter(is_example=True).values_list("name", flat=True))
    return [p for p in snapshot.pages if not (p.servers and examples.issuperset(p.servers))]
