"""The console's socket, with its slow timer off unless a test says otherwise."""

import asyncio
import json
import re
import sys
from contextlib import asynccontextmanager

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.db import database_sync_to_async
from django.conf import settings
from django.utils.html import strip_tags

from panel import asgi
from panel.console import consumers
from puzzles.play.storage.shared_store import report_of
from puzzles.rules.state import Run
from stats.actions.moderation import erase_player
from stats.core import wakeups
from stats.ingest import projector
from stats.ingest.events import LATEST
from tests.puzzles.play.turns import Socket
from tests.stats.plays import ALEX, NAMES, STAFF, STEVE, listed, name, record
from tests.support.hub import PATIENCE, Hub
from tests.support.staff import cookie_of, signed_in


def run(number, player=STEVE, **fields):
    return Run(f"{number:032x}", "vault", str(player), 1_700_000_000_000 + number * 1000, **fields)


@database_sync_to_async
def commit(*runs):
    record(*(report_of(each, "survival", 1) for each in runs))


def lines(html):
    spans = re.findall(r"<span>(.*?)<small>", html, re.DOTALL)
    return [" ".join(strip_tags(span).split()) for span in spans]


@pytest.fixture
def console(transactional_db, monkeypatch):
    """Opens the socket, and gives a function that waits until a region passes a check."""
    monkeypatch.setattr(consumers, "SLOW_TIMER", 3600)
    monkeypatch.setattr(consumers, "_REST", 0)
    listed("vault")
    name(NAMES)
    projector._untold.clear()
    staff = cookie_of(signed_in()) | {"Host": "hub", "Origin": "http://hub"}
    headers = [(key.lower().encode(), value.encode()) for key, value in staff.items()]
    scope = {"type": "websocket", "path": "/ws/console/", "query_string": b"", "headers": headers}

    @asynccontextmanager
    async def opened():
        async def until(region, check):
            while region not in shown or not check(shown[region]):
                shown.update(json.loads((await page.receive_output(PATIENCE)).get("text", "{}")))
            return shown[region]

        async with wakeups.relaying():
            page, shown = ApplicationCommunicator(asgi.application, scope), {}
            await page.send_input({"type": "websocket.connect"})
            await until("events", bool)
            yield until
            await page.send_input({"type": "websocket.disconnect", "code": 1000})
            await page.wait(PATIENCE)

    return opened


def test_each_change_is_pushed_once_and_in_order_and_goes_with_its_player(console):
    async def watch():
        async with console() as until:
            for count, fields in [
                (2, {"mistakes": 2}),
                (3, {"mistakes": 2, "timeouts": 1}),
                (5, {"mistakes": 3, "timeouts": 1, "ending": "solved", "time_ms": 9000}),
            ]:
                await commit(run(1, **fields))
                html = await until("events", lambda html, count=count: len(lines(html)) == count)
            await database_sync_to_async(erase_player)(STEVE, actor=STAFF)
            await until("events", lambda html: not lines(html))
            return lines(html)

    assert asyncio.run(watch()) == [
        "Steve solved Vault in 9.000 s",
        "Steve made a mistake at Vault",
        "Steve hit the time limit of Vault",
        "Steve made 2 mistakes at Vault",
        "Steve started Vault",
    ]


def test_a_page_that_was_not_told_catches_up_from_rows_and_makes_up_no_time(console, monkeypatch):
    monkeypatch.setattr(consumers, "SLOW_TIMER", 0.05)
    monkeypatch.setattr(projector, "send_now", lambda *_: None)

    async def watch():
        async with console() as until:
            await commit(run(1, mistakes=2, ending="abandoned"))
            return lines(await until("events", lambda html: "unsolved" in html))

    assert asyncio.run(watch()) == ["Steve left Vault unsolved", "Steve started Vault"]


def test_a_long_session_is_followed_past_any_number_of_newer_ones(console):
    async def watch():
        async with console() as until:
            await commit(run(1, ALEX), *(run(number) for number in range(2, LATEST + 10)))
            await commit(run(1, ALEX, ending="expired"))
            return lines(await until("events", lambda html: "outstayed" in html))

    told = asyncio.run(watch())
    assert (told[0], len(told)) == ("Alex outstayed the lifespan of Vault", LATEST)


def test_a_server_that_comes_and_goes_is_pushed(console):
    async def watch():
        async with console() as until:
            socket = await database_sync_to_async(Socket)()
            await until("servers", lambda html: "It is online" in html)
            socket.job.leaving = True
            await database_sync_to_async(socket.turn)()
            return await until("servers", lambda html: "It is online" not in html)

    assert "It is offline" in asyncio.run(watch())


@pytest.mark.skipif(sys.platform != "linux" and not settings.REDIS_URL, reason="It needs either.")
def test_a_write_in_another_process_is_pushed(console, tmp_path):
    async def watch(hub):
        async with console() as until:
            await asyncio.to_thread(hub.run, "add_server", "skyblock")
            return await until("servers", lambda html: "skyblock" in html)

    with Hub.on_test_database(tmp_path) as hub:
        assert "It has never connected" in asyncio.run(watch(hub))
