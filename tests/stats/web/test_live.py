import asyncio
import json

import pytest
from channels.db import database_sync_to_async

from stats.web import live, panels
from tests.stats.plays import ALEX, listed, play


# Joining a group on Redis ends at any moment, and brings a render of its own.
@pytest.mark.once
def test_a_thousand_pages_cost_one_render_and_each_is_owed_only_the_newest(
    transactional_db, monkeypatch
):
    listed("vault", unlisted=["secret"])
    rendered, render = [], panels.render_live
    monkeypatch.setattr(panels, "render_live", lambda t: rendered.append(t) or render(t))
    for constant, value in {"_PAUSE": 0, "SLOW_TIMER": 10**9, "_REST_PER_WORK": 0}.items():
        monkeypatch.setattr(live, constant, value)

    async def visit():
        broadcaster = live.LiveBroadcaster()
        pages = [broadcaster.admit("entry=vault") for _ in range(1000)]
        secret = broadcaster.admit("entry=secret")
        for page in [*pages, secret]:
            await page.is_owed.wait()
            page.is_owed.clear()
        await database_sync_to_async(play)(ALEX)
        await asyncio.gather(*(page.is_owed.wait() for page in pages))
        return {page.frames for page in pages}, secret.frames

    (frames,), secret = asyncio.run(visit())
    assert "22222222" in dict(map(json.loads, frames))["rows"]
    assert secret == {live.GONE}
    assert rendered.count("entry=vault") == 2


@pytest.mark.parametrize(("limit", "topics"), [("MOST_WATCHERS", "aaa"), ("MOST_TOPICS", "abc")])
def test_a_full_gallery_admits_nobody_until_someone_leaves(monkeypatch, limit, topics):
    monkeypatch.setattr(live, limit, 2)

    async def visit():
        broadcaster = live.LiveBroadcaster()
        first, second, third = map(broadcaster.admit, topics)
        broadcaster.dismiss(first)
        fourth = broadcaster.admit(topics[2])
        broadcaster.dismiss(second)
        broadcaster.dismiss(fourth)
        return third, fourth.topic

    assert asyncio.run(visit()) == (None, topics[2])


def test_readers_own_views_leave_room_for_the_tops_of_boards(monkeypatch):
    monkeypatch.setattr(live, "MOST_PERSONAL", 1)
    monkeypatch.setattr(live.LiveBroadcaster, "_follow", lambda _: asyncio.sleep(0))

    async def visit():
        broadcaster = live.LiveBroadcaster()
        topics = "around=a", "around=a", "around=b", "after=00", "board=fastest"
        return [bool(broadcaster.admit(f"entry=vault&{topic}")) for topic in topics]

    assert asyncio.run(visit()) == [True, True, False, False, True]


def test_a_topic_that_cannot_be_rendered_leaves_the_others_their_updates(monkeypatch, caplog):
    monkeypatch.setattr(panels, "render_live", lambda topic: {"rows": {"entry=vault": "1"}[topic]})
    broadcaster = live.LiveBroadcaster()
    broadcaster._render(["entry=broken", "entry=vault"])
    assert broadcaster._frames == {"entry=broken": set(), "entry=vault": {'["rows", "1"]'}}
    assert "entry=broken" in caplog.text
