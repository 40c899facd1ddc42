"""Has a released hub make the data that every later one must open.

    manage.py shell -c 'from tests.releases.making import make; make("NUMBER", "COMMIT")'

It drives that commit through its commands and its socket, and stops it in the middle of play.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from tests.support import areas, entries, events, words
from tests.support.hub import ROOT, Hub, eventually
from tests.support.paper import ALEX, STEVE, Files

SAMPLES = ROOT / "tests" / "samples" / "releases"
FEATURES = ["words"]
DELAY = 3600
ROOM = 100
IN_ROOM, OUT_OF_ROOM = ((x + ROOM, y, z) for x, y, z in (areas.INSIDE, areas.OUTSIDE))
PAGES = {
    "manifest": [
        entries.levers(fact="opened", onComplete="reward"),
        entries.lock(solveOnce=True, onComplete="prize"),
        entries.chain("lock", "door", onChainComplete="finished"),
        areas.area(
            areas.part("gem", "BONUS", (ROOM + 1, 64, 1)), east=ROOM, victory=areas.ANY_TIME
        ),
        words.word_game(),
    ],
    "sequence": [
        entries.give(),
        entries.give("prize", "DIAMOND"),
        entries.give("late", "APPLE"),
        entries.delay("wait", DELAY, "late"),
        entries.say("finished"),
    ],
    "static": [entries.fact()],
}


def make(number, commit):
    with TemporaryDirectory() as name:
        scratch, kept = Path(name), SAMPLES / number
        program = sys.executable, str(_check_out(commit, scratch / "source") / "manage.py")
        kept.mkdir(parents=True, exist_ok=True)
        with Hub(scratch / "hub", program, PUZZLEHUB_SECRET_KEY="not kept") as hub:
            tokens = {n: hub.run("add_server", n).stdout.split()[-1] for n in ("hosted", "paper")}
            hosted = Files(scratch / "hosted", sample=None)
            for kind, listed in PAGES.items():
                for entry in listed:
                    hosted.add(kind, entry, kind)
            hub.run("import_typewriter", hosted.path, "--server", "hosted", "--publish")
            hub.start()
            _link(hub, Hub(scratch / "agent", program, PUZZLEHUB_TOKEN=tokens["paper"]))
            state = _play(hub, hub.wire(tokens["hosted"], features=FEATURES))
            hub.run("backup", kept / "backup.zip")
            hub.kill()
        with closing(sqlite3.connect(hub.data / "puzzlehub.sqlite3")) as database:
            database.execute("VACUUM")
        with ZipFile(kept / "data.zip", "w", ZIP_DEFLATED, compresslevel=9) as archive:
            archive.write(hub.data / "puzzlehub.sqlite3", "puzzlehub.sqlite3")
        (kept / "game.json").write_text(json.dumps(state | {"tokens": tokens}, indent=2) + "\n")


def paper_server(root):
    server = Files(root)
    server.name(Steve=STEVE, Alex=ALEX)
    return server


def _check_out(commit, folder):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    words.built_in_words()
    shutil.copytree(ROOT / "puzzles/words/built_in", folder / "puzzles/words/built_in")
    return folder


def _link(hub, agent):
    server = paper_server(agent.folder / "paper")
    with agent:
        agent.launch("link", str(server.path), "--hub", hub.url)
        eventually(lambda: _count(hub, "stats_player WHERE name = 'Steve'"))
        hub.run("publish")
        server.play(STEVE, 3, 10, 5000)
        eventually(lambda: _count(hub, "stats_growth"))
        agent.stop()


def _count(hub, rows):
    with closing(sqlite3.connect(hub.data / "puzzlehub.sqlite3")) as database:
        return database.execute(f"SELECT COUNT(*) FROM {rows}").fetchone()[0]


def _play(hub, wire):
    """Returns what the game server itself would remember."""
    clock = iter(range(0, 10**9, 1000))

    def send(*sent):
        return wire.send(*sent, at=next(clock))

    # Noor solves and leaves before her reward is given.
    send(events.join("Noor", entries.NEAR_LEVERS))
    paid = send(*events.clicks("Noor", entries.LEVERS), events.event("quit", "Noor"))
    wire.applied = events.of_type(paid, "give_item")[0]["id"]
    send({"type": "undelivered", "id": wire.applied})

    # Kai is in a chain, past its lock and two levers into its door.
    send(events.join("Kai", entries.NEAR_DIGITS), events.event("trigger", "Kai", entry="tour"))
    send(*events.clicks("Kai", [entries.DIGITS[digit] for digit in (2, 0, 3)]))
    send(events.move("Kai", entries.NEAR_LEVERS))
    send(*events.clicks("Kai", entries.LEVERS[:2]))

    send(events.join("Ren", OUT_OF_ROOM), events.move("Ren", IN_ROOM))
    send(events.click("Ren", (ROOM + 1, 64, 1)))

    # Ari waits out a delay, has spelt a word, and has guessed wrong at a fortress.
    send(events.join("Ari", entries.FAR), events.event("trigger", "Ari", entry="wait"))
    asked = send(words.strike("Ari", words.row("cat", start=(500, 64, 500))))
    send(*map(words.taken, events.of_type(asked, "take_blocks")))
    send(words.arrive("Ari", "nether", "fortress"))
    with closing(sqlite3.connect(hub.data / "puzzlehub.sqlite3")) as database:
        (code,) = database.execute("SELECT code FROM words_structure").fetchone()
    asked = send(words.strike("Ari", words.row(str(code + 1 if code < 999 else 998))))
    last = send(*map(words.taken, events.of_type(asked, "take_blocks")))
    wire.applied = max(effect.get("id", 0) for effect in last) or wire.applied

    # The server never applies Sam's reward.
    send(events.join("Sam", entries.NEAR_LEVERS))
    send(*events.clicks("Sam", entries.LEVERS))
    assert wire.errors == []
    return {"seq": wire.seq, "applied": wire.applied, "at": next(clock), "code": code}
