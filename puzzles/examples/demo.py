"""The demo: the temple, live, with simulated players in it."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread

from puzzles.client import RejectedError
from puzzles.client.simulation import PuzzleMap, SimulatedServer
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.examples import building, plan, temple
from puzzles.examples.competition import run_competition
from puzzles.examples.loading import example_server
from puzzles.examples.publishing import publish_example
from puzzles.rules.catalog import EntryData
from puzzles.servers.actions import rotate_token
from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError

logger = logging.getLogger(__name__)

ACTOR = "serve --demo"


@contextmanager
def demo(hub: str) -> Iterator[None]:
    """Make the temple live, and have it played over the socket of the hub at this address."""
    server = example_server(actor=ACTOR)
    publish_example(server, actor=ACTOR)
    puzzle_map = PuzzleMap(_live_entries(server), building.terrain(), plan.SPAWN)
    if not puzzle_map.puzzles:
        raise RefusedError(
            f"The temple is published, but none of its puzzles runs on the server {server}."
        )
    run_competition([puzzle.id for puzzle in puzzle_map.puzzles], actor=ACTOR)
    token = rotate_token(server, actor=ACTOR)
    loop = asyncio.new_event_loop()
    playing = loop.create_task(
        _play(SimulatedServer(puzzle_map, groups=[temple.PARTY]), hub, token)
    )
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


def _live_entries(server: GameServer) -> list[EntryData]:
    """The temple as it is published, with any changes that an admin has made to it."""
    keys = {data["id"] for data in temple.entries()}
    pages = snapshot_of(live_release_id()).pages_on(server.name)
    return [entry.data for page in pages for entry in page.enabled if entry.key in keys]
