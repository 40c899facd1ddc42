"""Making the temple live on an example's server, with nothing else from the draft."""

from dataclasses import replace

from puzzles.content.actions.publishing import publish_pages
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.content.queries.trials import settled
from puzzles.examples import temple
from puzzles.examples.loading import load_example
from puzzles.servers.models import GameServer
from stats.core.audit import Actor


def publish_example(server: GameServer, *, actor: Actor) -> None:
    """As it is published for other servers, or else as it ships. No real server's pages change."""
    keys = {page.key for page in temple.pages()}
    if any(page.key in keys for page in snapshot_of(live_release_id()).pages_on(server.name)):
        return
    loaded = {page.pk for page in load_example(actor=actor, on=server)}
    published = [page for page in settled().pages if page.pk in loaded]
    pages = published or [_as_shipped(p) for p in Snapshot.of_draft().pages if p.pk in loaded]
    pages = [replace(p, servers=sorted({*(p.servers or ()), server.name})) for p in pages]
    publish_pages(pages, actor=actor, note="The example temple")


def _as_shipped(page: PageSnapshot) -> PageSnapshot:
    """All else in the draft, on the temple's pages too, is for staff to review and publish."""
    shipped = {data["id"]: data for data in temple.entries()}
    examples = GameServer.objects.filter(is_example=True, name__in=page.servers or ())
    entries = [
        EntrySnapshot(entry.pk, shipped[entry.key], enabled=True)
        for entry in page.entries
        if entry.key in shipped
    ]
    return replace(page, servers=[server.name for server in examples], entries=entries)
