"""The demo: the temple, live, with simulated players in it."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import Thread

from puzzles.client import RejectedError
from puzzles.client.simulation import SimulatedServer, Venue
from puzzles.content.publishing import publish_pages
from puzzles.content.releases import live_edition, snapshot_of
from puzzles.content.snapshot import EntrySnapshot, Snapshot
from puzzles.examples import building, plan, temple
from puzzles.examples.loading import load_example
from puzzles.play.models import GameServer
from puzzles.play.servers import register_server, rotate_token
from puzzles.rules.catalog import EntryData
from stats.audit import RefusedError
from stats.models import AuditRecord

logger = logging.getLogger(__name__)

SERVER = "demo"
ACTOR = "serve --demo"


@contextmanager
def demo(hub: str) -> Iterator[None]:
    """Make the temple live, and have it played over the socket of the hub at this address."""
    server = _own_server()
    live = {page.key for page in snapshot_of(live_edition()).pages}
    if live.isdisjoint(page.key for page in temple.pages()):
        _publish_temple(server)
    venue = Venue(_live_entries(), building.terrain(), plan.SPAWN)
    if not venue.puzzles:
        raise RefusedError(
            f"The temple is published, but none of its puzzles runs on the server {SERVER}."
        )
    token = rotate_token(server, actor=ACTOR)
    loop = asyncio.new_event_loop()
    playing = loop.create_task(_play(SimulatedServer(venue, groups=[temple.PARTY]), hub, token))
    thread = Thread(target=loop.run_until_complete, args=[playing], name="demo", daemon=True)
    thread.start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(playing.cancel)
        thread.join()
        loop.close()


async def _play(server: SimulatedServer, hub: str, token: str) -> None:
    with suppress(asyncio.CancelledError):
        try:
            await server.run(hub, token)
        except RejectedError as cause:
            logger.warning("The simulated players have stopped: %s", cause)


def _own_server() -> GameServer:
    server = register_server(SERVER, actor=ACTOR)
    issued = AuditRecord.objects.filter(action="issue_token", subject=SERVER).order_by("pk").last()
    if server.token_hash and not (issued and issued.actor == ACTOR):
        raise RefusedError(
            f"A game server named {SERVER} has a token, which --demo would replace. "
            "Revoke it first, or give the demo its own PUZZLEHUB_DATA."
        )
    return server


def _live_entries() -> list[EntryData]:
    """The temple as it is published, with any changes that an admin has made to it."""
    keys = {data["id"] for data in temple.entries()}
    pages = snapshot_of(live_edition()).pages_on(SERVER)
    return [entry.data for page in pages for entry in page.enabled if entry.key in keys]


def _publish_temple(server: GameServer) -> None:
    """Publish it as it ships: all else in the draft, on its pages too, is an admin's to publish."""
    # A hub that is in use must not find the temple's boards in its own worlds.
    in_use = bool(snapshot_of(live_edition()).pages)
    loaded = {page.pk for page in load_example(actor=ACTOR, only_on=server if in_use else None)}
    shipped = {data["id"]: data for data in temple.entries()}
    pages = [
        replace(
            page,
            servers=[SERVER] if in_use else page.servers,
            entries=[
                EntrySnapshot(entry.pk, shipped[entry.key], enabled=True)
                for entry in page.entries
                if entry.key in shipped
            ],
        )
        for page in Snapshot.of_draft().pages
        if page.pk in loaded
    ]
    publish_pages(pages, actor=ACTOR, note="The example temple")
