"""What the public may know of a release's entries."""

from inspect import cleandoc

from puzzles.content.queries.snapshot import Snapshot
from puzzles.rules import catalog
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Ranked
from puzzles.servers.models import GameServer
from stats.ingest.recording import Listing


def listings_of(snapshot: Snapshot) -> list[Listing]:
    hidden = _unplayable(snapshot)
    listings = {}
    for page in snapshot.pages:
        for entry in (catalog.parse(each.data).entry for each in page.enabled):
            if isinstance(entry, Ranked):
                listings[entry.id] = Listing(
                    entry.id,
                    entry.title,
                    _one_line(entry.heading),
                    listed=not (entry.unlisted or entry.id in hidden),
                    steps=entry.puzzle_entry_ids if isinstance(entry, Chain) else (),
                    chapter=_one_line(page.chapter),
                    description=_one_line(entry.public_description) or _about(type(entry)),
                    mark=entry.mark,
                )
    return list(listings.values())


def _about(kind: type[Ranked]) -> str:
    return kind.for_players or _one_line(cleandoc(kind.__doc__ or "").partition("\n\n")[0])


def _one_line(text: str) -> str:
    """PostgreSQL's text cannot hold a NUL, which JSON can."""
    return " ".join(text.replace("\0", "").split())


def _unplayable(snapshot: Snapshot) -> set[str]:
    """On a hub with real servers, the entries that run only on examples that cannot connect."""
    if not GameServer.objects.real().exists():
        return set()
    idle = {each.name for each in GameServer.objects.filter(is_example=True, token_hash="")}
    playable = (page for page in snapshot.pages if not (page.servers and idle >= {*page.servers}))
    keys = {entry.key for page in snapshot.pages for entry in page.enabled}
    return keys - {entry.key for page in playable for entry in page.enabled}
