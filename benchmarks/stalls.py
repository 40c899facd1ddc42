"""How long a bystander server waits for its acknowledgements, beside each kind of heavy work.

    python -m benchmarks.stalls [--seconds 8] [--only WORD]

A real hub, on loopback. The bystander is a process of its own, and sends a batch every tick.
Meanwhile another server, or a member of staff, repeats one heavy act with a short pause between.
"""

# ruff: noqa: PLC0415 - Django can be imported only once the data folder is chosen
import argparse
import asyncio
import json
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count, cycle, islice, product
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from unittest import mock

import django
import httpx
from rich.console import Console
from rich.table import Table
from websockets.asyncio.client import connect

from tests.support.entries import FAR, LEVERS, NEAR_LEVERS, at, entry, levers, say
from tests.support.events import click, event, join, move, uuid_of

TICK, PAUSE = 0.05, 0.2
FEATURES = ["guards", "world", "items", "values"]
PLATES, BESIDE = [(1, 64, 3), (3, 64, 3)], (1.5, 64, 1.5)
Act = Callable[[], object]


def stand_by(port: int, token: str, stop, pipe) -> None:
    """Twenty players walk about and one clicks. Sends back when each batch was due and answered."""
    due, answered = [], []

    async def listen(socket) -> None:
        async for text in socket:
            frame = json.loads(text)
            assert frame["type"] != "error", frame
            answered.extend([time.monotonic()] * (frame["ack"] - len(answered)))

    async def play() -> None:
        url, headers = f"ws://127.0.0.1:{port}/ws/game/", {"Authorization": f"Bearer {token}"}
        async with connect(url, additional_headers=headers, proxy=None) as socket:
            hello = {"type": "hello", "protocol": 1, "stream": "a", "features": FEATURES}
            await socket.send(json.dumps(hello))
            listener, began = asyncio.create_task(listen(socket)), time.monotonic()
            names = [f"Walker{number}" for number in range(20)]
            events = [join(name, NEAR_LEVERS) for name in names]
            while not stop.is_set():
                seq = len(due) + 1
                due.append(began + seq * TICK)
                await asyncio.sleep(due[-1] - time.monotonic())
                batch = {"type": "events", "seq": seq, "at": 50 * seq, "events": events}
                await socket.send(json.dumps(batch))
                events = [move(name, (10 + seq % 5, 64, -7)) for name in names[seq % 4 :: 4]]
                events.append(click(names[0], LEVERS[2 * (seq % 2)]))
            while len(answered) < len(due) and not listener.done():  # noqa: ASYNC110
                await asyncio.sleep(TICK)

    asyncio.run(play())
    pipe.send(list(zip(due, answered, strict=True)))


def content() -> dict[str, list[dict]]:
    """Each server's entries."""
    senders = [
        {"id": f"l{n}", "kind": "LASER_SENDER", "position": at(n, 65, 0), "direction": "SOUTH"}
        for n in range(250)
    ]
    room = {"from": at(0, 64, 0), "to": at(255, 70, 255), "components": senders}
    grid = {"pattern": [{"material": "STONE"}] * 128**2, "columns": 128, "amount": 128**2}
    return {
        "bystander": [levers()],
        "plate": [entry("plate", "puzzle_coop_pressure", plates=[at(*each) for each in PLATES])],
        "lasers": [entry("lasers", "puzzle_area", **room)],
        "pattern": [entry("pattern", "puzzle_pattern", gridOrigin=at(0, 64, 0), **grid)],
        "loop": [say("loop", triggers=["loop"])],
    }


def acts(
    hub, tokens: dict[str, str], staff: httpx.Client
) -> Iterator[tuple[str, Callable[[], Act]]]:
    """Each row's label, and what prepares its act."""

    def upload(data: bytes) -> Act:
        def act() -> None:
            path = "/console/words/dictionary/upload/"
            page = staff.post(path, files={"file": ("words.txt", data)}, follow_redirects=True)
            assert "The dictionary now has" in page.text, page.text

        return act

    def long_list() -> Act:
        words = map("".join, product(ascii_lowercase, repeat=7))
        return upload("\n".join(word[::-1] for word in islice(words, 2 * 1024**2)).encode())

    def statistics() -> Act:
        def act() -> None:
            figures = {"door": {"attempts": 3, "solves": next(runs), "bestTimeMs": 900}}
            players = {uuid_of(str(number)): figures for number in range(20_000)}
            file = "puzzles.json", json.dumps({"schemaVersion": 2, "stats": players})
            staff.post("/api/v1/import/", files={"file": file}).raise_for_status()

        return act

    def batches(server: str, first: list[dict], *repeated: list[dict]) -> Act:
        wire, turns = (
            hub.wire(tokens[server], stream=str(next(runs)), features=FEATURES),
            cycle(repeated),
        )
        wire.send(*first)

        def act() -> None:
            wire.send(*next(turns))
            assert not wire.errors, wire.errors

        return act

    def to_and_from(place: tuple, back: tuple = FAR) -> list[list[dict]]:
        return [[move("Steve", place)], [move("Steve", back)]]

    runs, steve = count(), [join("Steve", FAR)]
    crowd = [join(name, BESIDE) for name in ("Steve", *(f"Player{n}" for n in range(1999)))]
    step, loops = to_and_from(PLATES[0], BESIDE), [event("trigger", "Steve", entry="loop")] * 100
    yield "Nothing", lambda: int
    yield (
        "A word list with 800 spaces before a #",
        lambda: upload(b"cat\ndog\nbird\n" + b" " * 800 + b"#\n"),
    )
    yield "A word list of 16 MB", long_list
    yield (
        "Entering and leaving an area with 250 lasers",
        lambda: batches("lasers", steve, *to_and_from((9, 64, 9))),
    )
    yield (
        "Nearing and leaving a 128 by 128 pattern",
        lambda: batches("pattern", steve, *to_and_from((0, 64, -3))),
    )
    yield "100 events that each reach a trigger loop", lambda: batches("loop", steve, loops)
    yield "A step on or off a plate, 2,000 players in range", lambda: batches("plate", crowd, *step)
    holding = [*crowd, move("Player0", PLATES[1])]
    yield "The same, when it starts or breaks their hold", lambda: batches("plate", holding, *step)
    yield "An upload of 20,000 players' statistics", statistics


def repeat(act: Act, seconds: float) -> tuple[float, float, list[float]]:
    began, took = time.monotonic(), []
    while (started := time.monotonic()) < began + seconds:
        act()
        took.append(time.monotonic() - started)
        time.sleep(PAUSE)
    return began, time.monotonic(), took


def measure(folder: Path, seconds: float, only: str) -> Table:
    from puzzles.content.actions import publishing
    from puzzles.servers.actions import add_server
    from tests.support.draft import ACTOR, draft
    from tests.support.hub import Hub
    from tests.support.staff import cookie_of, signed_in

    tokens = {}
    for name, entries in content().items():
        tokens[name] = add_server(name, actor=ACTOR)
        draft(*entries, servers=[name])
    # The pattern is past its size limit, so it stands for one that was live before there was one.
    with mock.patch.object(publishing, "validate", return_value=[]):
        publishing.publish_draft(actor=ACTOR)
    secret, context = "x" * 32, multiprocessing.get_context("spawn")
    cookies = dict([cookie_of(signed_in())["Cookie"].split("="), ("csrftoken", secret)])
    with Hub.on_test_database(folder) as hub:
        stop, (answers, pipe) = context.Event(), context.Pipe(duplex=False)
        arguments = hub.start().port, tokens["bystander"], stop, pipe
        context.Process(target=stand_by, args=arguments, daemon=True).start()
        pipe.close()
        headers = {"X-CSRFToken": secret}
        staff = httpx.Client(
            base_url=hub.url, cookies=cookies, headers=headers, timeout=120, trust_env=False
        )
        staff.get("/console/words/dictionary/")
        spans = {}
        for label, prepare in acts(hub, tokens, staff):
            if only in label:
                act = prepare()
                # Its server's start, and the statistics of its joins, are not what is measured.
                time.sleep(2)
                spans[label] = repeat(act, seconds)
        stop.set()
        batches = answers.recv()
    table = Table("Beside", "Times", "Each took", "Bystander's p50", "p99", "Worst")
    for label, (began, ended, took) in spans.items():
        waits = sorted(answered - due for due, answered in batches if began <= due < ended)
        figures = median(took), median(waits), waits[int(0.99 * len(waits))], waits[-1]
        table.add_row(label, str(len(took)), *(f"{1000 * each:,.0f} ms" for each in figures))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stalls", description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="for each row")
    parser.add_argument("--only", default="", help="only the rows whose label has this in it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="puzzlehub-") as folder:
        os.environ |= {"PUZZLEHUB_DATA": folder, "DJANGO_SETTINGS_MODULE": "panel.settings"}
        django.setup()
        from django.db import connection

        name = connection.settings_dict["NAME"]
        connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
        try:
            Console(width=120).print(measure(Path(folder, "hub"), options.seconds, options.only))
        finally:
            connection.creation.destroy_test_db(name, verbosity=0)


if __name__ == "__main__":
    main()
