"""The Python client as a bridge with one player. Without a folder, it keeps no journal."""

import asyncio
import os
import sys

from puzzles.client import GameClient
from tests.support.entries import FAR
from tests.support.events import join, uuid_of


def apply(effect):
    return effect.get("player") in (None, uuid_of("Steve"))


async def main(folder=None):
    hub, token = os.environ["PUZZLEHUB_URL"], os.environ["PUZZLEHUB_TOKEN"]
    journal = folder and f"{folder}/journal.json"
    async with GameClient(hub, token, on_effect=apply, journal=journal) as client:
        client.post([join("Steve", FAR)])
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
