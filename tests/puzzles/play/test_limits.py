"""One server can neither fill the hub's memory nor take the others' share of a commit."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from puzzles.play.protocol import framing
from puzzles.play.protocol.framing import Close, Hello
from puzzles.play.runtime import scheduler, server_connection
from puzzles.rules.engine import presence
from puzzles.rules.events import BadEventError
from puzzles.servers.models import GameServer
from tests.support.entries import NEAR_LEVERS, levers
from tests.support.game import Game


def connected():
    board = scheduler.CommitScheduler()
    return board, board.connect(GameServer(pk=1), Hello(1, "first"))


def test_large_batches_wait_on_their_socket_and_go_one_to_a_commit():
    async def flood():
        board, line = connected()
        frame = {"type": "events", "seq": 1, "at": 0, "more": "x" * server_connection.MOST_TEXT}
        large = framing.Arrival(json.dumps(frame), 0)
        for _ in range(4):
            await board.submit(line, large)
        fifth = asyncio.create_task(board.submit(line, large))
        await asyncio.sleep(0)
        assert not fifth.done()
        assert len(line.job().arrivals) == 1
        await fifth
        assert len(line.inbox) == 4

    asyncio.run(flood())


@pytest.mark.parametrize(
    ("waiting", "taken"),
    [((20,) * 5, [13] * 5), ((20,) * 4 + (1, 3), [15] * 4 + [1, 3]), ((2,) * 99, [1] * 99)],
)
def test_the_sockets_in_a_commit_share_its_size_and_each_gets_a_batch(waiting, taken):
    size, lines = server_connection.MOST_TEXT // 16, [connected()[1] for _ in waiting]
    for line, count in zip(lines, waiting, strict=True):
        line.inbox += [framing.Arrival("x" * size, 0)] * count
        line.waiting_text = size * count
    assert [len(job.arrivals) for job in server_connection.jobs_for(lines)] == taken


def test_a_server_that_does_not_read_is_cut_off_and_its_frames_are_freed():
    _, line = connected()
    for _ in range(3):
        assert not line.closed
        job = line.job()
        job.frames = ["x" * (server_connection.MOST_UNSENT // 2 + 1)]
        line.finish(job)
    assert line.closed
    assert line.outgoing.get_nowait().close == Close.RETRY
    assert line.outgoing.empty()


def test_a_server_that_fails_commits_is_kept_apart_however_late_it_returns(monkeypatch):
    clock, commits = SimpleNamespace(now=100), []
    monkeypatch.setattr(scheduler, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(scheduler.watch, "_look", lambda _: None)
    monkeypatch.setattr(scheduler.notice_batches, "head", lambda: 0)

    def commit(jobs, **_):
        commits.append([job.server.pk for job in jobs])
        raise ValueError

    async def play():
        board, line = connected()
        async with board.running():
            assert (await line.outgoing.get()).close == Close.RETRY
            clock.now += 2 * scheduler.QUARANTINE
            for line in [board.connect(GameServer(pk=pk), Hello(1, "first")) for pk in (1, 2)]:
                await line.outgoing.get()

    monkeypatch.setattr(scheduler.writer, "commit", commit)
    asyncio.run(play())
    assert commits == [[1], [2], [1]]


def test_a_full_server_refuses_a_new_player_but_not_a_repeated_join(monkeypatch):
    monkeypatch.setattr(presence, "MOST_PLAYERS", 1)
    game = Game(levers())
    game.join("Steve", NEAR_LEVERS)
    game.join("Steve", NEAR_LEVERS)
    with pytest.raises(BadEventError, match="1 players at most"):
        game.join("Alex", NEAR_LEVERS)
