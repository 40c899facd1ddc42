import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection, connections

from puzzles.play.runtime import checkpoints
from puzzles.servers import notice_batches
from stats.core.sql import run
from stats.core.transactions import writing
from tests.support.hub import PATIENCE


@pytest.mark.once
def test_sqlites_log_is_begun_again_though_commits_never_pause(transactional_db, monkeypatch):
    monkeypatch.setattr(checkpoints, "LONGEST", 10)
    log = Path(f"{connection.settings_dict['NAME']}-wal")

    def commit():
        with writing():
            notice_batches.notify_servers()
        # The salt in the log's header, which changes each time that it starts over.
        with log.open("rb") as file:
            return file.read(24)[16:]

    async def play(writer):
        async def write(step):
            return await asyncio.wrap_future(writer.submit(step))

        assert await write(lambda: run("PRAGMA wal_autocheckpoint")) == [(0,)]
        keeper, logs = asyncio.create_task(checkpoints.keep_up(write)), set()
        async with asyncio.timeout(PATIENCE):
            while len(logs) < 3:
                logs.add(await write(commit))
        keeper.cancel()
        await write(connections.close_all)

    with ThreadPoolExecutor(1, initializer=checkpoints.exempt_this_thread) as writer:
        asyncio.run(play(writer))
    assert run("PRAGMA wal_autocheckpoint") != [(0,)]
    assert run("PRAGMA integrity_check") == [("ok",)]
