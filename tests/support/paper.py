"""A stand-in for a Paper server with Typewriter 0.9 and its Puzzle extension.

It follows their source, quirks included: the game plays ``pages/`` as last loaded, and the panel
has a copy of its own, which every stop and reload writes to ``staging/`` whether edited or not.
"""

import json
import re
import shutil
import threading
from copy import deepcopy
from itertools import count
from pathlib import Path
from uuid import NAMESPACE_OID, uuid3

from tests.support.worlds import SavedWorld

DOOR = Path(__file__).parents[1] / "samples" / "door"
ARTIFACT = "assets/artifacts/5b1f0c1e-8a47-4d2b-9c36-0e7d2a64f913.json"
STEVE, ALEX = "aaaaaaaa-0000-4000-8000-000000000001", "bbbbbbbb-0000-4000-8000-000000000002"
NEWCOMER = "cccccccc-0000-4000-8000-000000000003"
UNKNOWN = "Unknown or incomplete command, see below for error"
ITEMS = ("diamond", "emerald", "gold_ingot", "cake")
WORD = r"[A-Za-z0-9_.+-]+"


def entry_in(pages, key):
    entries = (entry for page in pages.values() for entry in page["entries"])
    return next((entry for entry in entries if entry["id"] == key), None)


class Files:
    """The server's folder, as its owner changes it by hand."""

    def __init__(self, root, sample=DOOR):
        self.root, self.path = root, root / "plugins" / "Typewriter"
        shutil.copytree(sample, self.path) if sample else self.path.mkdir(parents=True)
        self.worlds = {}

    def world(self, name="world", **options):
        """What is built there reaches the disk with its ``save``, or the console's save-all."""
        if name not in self.worlds:
            self.worlds[name] = SavedWorld(self.root, name, **options)
        return self.worlds[name]

    def files(self):
        """The bytes of each file that is not the panel's, and when it was written."""
        found = {file.relative_to(self.path).as_posix(): file for file in self.path.rglob("*")}
        return {
            path: (file.read_bytes(), file.stat().st_mtime_ns)
            for path, file in found.items()
            if file.is_file() and not path.startswith("staging/")
        }

    def read(self, path):
        return json.loads((self.path / path).read_bytes())

    def save(self, path, content):
        (self.path / path).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        (self.path / path).write_text(text, encoding="utf-8")

    def pages(self, folder="pages"):
        files = self.path.glob(f"{folder}/*.json")
        return {file.stem: json.loads(file.read_bytes()) for file in files}

    def entry(self, key, folder="pages"):
        return entry_in(self.pages(folder), key)

    def edit(self, key, **fields):
        self._change(lambda entry: [entry | fields] if entry["id"] == key else [entry])

    def delete(self, key):
        self._change(lambda entry: [] if entry["id"] == key else [entry])

    def add(self, page, entry, kind="sequence"):
        content = self.pages().get(page) or {"name": page, "type": kind, "entries": []}
        self.save(f"pages/{page}.json", content | {"entries": [*content["entries"], entry]})

    def play(self, player, solves, attempts, time_ms, puzzle="DoorLevers"):
        """Save the artifact with these totals for a player."""
        exists = (self.path / ARTIFACT).exists()
        content = self.read(ARTIFACT) if exists else {"schemaVersion": 2, "stats": {}}
        figures = {"attempts": attempts, "solves": solves, "bestTimeMs": time_ms}
        content["stats"].setdefault(player, {})[puzzle] = figures
        self.save(ARTIFACT, content)

    def name(self, **players):
        listed = [{"name": name, "uuid": uuid} for name, uuid in players.items()]
        (self.root / "usercache.json").write_text(json.dumps(listed))

    def _change(self, change):
        for key, page in self.pages().items():
            entries = [new for entry in page["entries"] for new in change(entry)]
            if entries != page["entries"]:
                self.save(f"pages/{key}.json", page | {"entries": entries})


class Panel:
    """Typewriter's web panel. Each edit is followed by its autosave, unless told otherwise."""

    def __init__(self, server):
        self._server, self._backups = server, count(1)
        self.pages, self.has_staging, self.autosaves = {}, False, True

    def entry(self, key):
        return entry_in(self.pages, key)

    def edit(self, key, **fields):
        self.entry(key).update(fields)
        self._edited()

    def add(self, page, entry, kind="sequence"):
        new = {"id": page, "name": page, "type": kind, "entries": [], "version": "0.9.0"}
        self.pages.setdefault(page, new)["entries"].append(deepcopy(entry))
        self._edited()

    def delete(self, key):
        for page in self.pages.values():
            page["entries"] = [entry for entry in page["entries"] if entry["id"] != key]
        self._edited()

    def delete_page(self, key):
        del self.pages[key]
        self._edited()

    def publish(self):
        """Whatever else is in pages/ goes to backup/, be it a page or not."""
        server = self._server
        assert self.has_staging, "Typewriter publishes only what it has staged."
        with server.lock:
            for stray in self._write("pages"):
                kept = server.path / f"backup/2026-01-01_00-00-{next(self._backups):02}"
                kept.mkdir(parents=True)
                stray.rename(kept / stray.name)
            shutil.rmtree(server.path / "staging", ignore_errors=True)
            server.load()

    def load(self):
        self.has_staging = (self._server.path / "staging").exists()
        pages = self._server.pages("staging" if self.has_staging else "pages")
        self.pages = {key: page | {"id": key} for key, page in pages.items()}

    def save(self):
        if self.pages:
            with self._server.lock:
                for stray in self._write("staging"):
                    stray.unlink()
            self.has_staging = True

    def _edited(self):
        self.has_staging = True
        if self.autosaves:
            self.save()

    def _write(self, folder):
        """In place, on one line. Returns the folder's other files."""
        for key, page in self.pages.items():
            text = json.dumps(page, ensure_ascii=False, separators=(",", ":"))
            self._server.save(f"{folder}/{key}.json", text)
        return [
            file for file in (self._server.path / folder).iterdir() if file.stem not in self.pages
        ]


class PaperServer(Files):
    """Running, and restarted before, as any real one is: so it has a ``staging/``."""

    def __init__(self, root, sample=DOOR, *, logs=True):
        super().__init__(root, sample)
        self.panel, self.lock, self._logs = Panel(self), threading.RLock(), logs
        #: The pages that the game plays; None while Typewriter is not loaded.
        self.playing, self.is_running = None, False
        #: With this, ``tw reload`` only unloads, until the test calls ``load``.
        self.reloads_slowly = False
        #: The UUID of each player who is on, by name.
        self.online = {}
        self.commands, self.facts, self.resets, self.given = [], {}, [], []
        self.start()
        self.restart()

    def plays(self, key):
        return entry_in(self.playing or {}, key)

    def start(self):
        (self.root / "logs" / "latest.log").unlink(missing_ok=True)
        self.is_running = True
        self.log("Starting minecraft server version 1.21.4")
        self.load()

    def stop(self):
        self.log("Stopping server")
        self.unload()
        self.kill()

    def kill(self):
        self.playing, self.is_running = None, False
        self.online.clear()

    def restart(self):
        self.stop()
        self.start()

    def reload(self):
        with self.lock:
            self.unload()
            self.load()

    def unload(self):
        self.playing = None
        self.panel.save()

    def load(self):
        """One page that cannot be read leaves Typewriter with none, and with no commands."""
        with self.lock:
            try:
                self.playing = self.pages()
            except ValueError:
                self.log("[Typewriter] com.google.gson.JsonSyntaxException", "WARN")
                return
            entries = sum(len(page["entries"]) for page in self.playing.values())
            self.log(f"[Typewriter] Loaded {entries} entries from {len(self.playing)} pages.")
            self.panel.load()

    def join(self, name, uuid=None):
        self.online[name] = uuid or uuid3(NAMESPACE_OID, name)
        self.log(f"{name}[/127.0.0.1:50000] logged in with entity id 7 at ([world]0.5, 64.0, 0.5)")

    def leave(self, name):
        del self.online[name]
        self.log(f"{name} left the game")

    def log(self, message, level="INFO"):
        if self._logs:
            (self.root / "logs").mkdir(exist_ok=True)
            with (self.root / "logs" / "latest.log").open("a", encoding="utf-8") as log:
                log.writelines(f"[12:00:00] [Server thread/{level}]: {message}\n")

    def run(self, command, say):
        """A console command. RCON gets only what is said before it returns."""
        with self.lock:
            self.commands.append(command)
            words = re.sub("^typewriter ", "tw ", command)
            if command in ("save-all", "save-all flush"):
                say("Saving the game (this may take a moment!)")
                for world in self.worlds.values():
                    world.save()
                say("Saved the game")
            elif command == "minecraft:list uuids":
                players = ", ".join(f"{name} ({uuid})" for name, uuid in self.online.items())
                say(f"There are {len(self.online)} of a max of 500 players online: {players}")
            elif found := re.fullmatch(r"(?:minecraft:)?give (\S+) (\w+) (\d+)", command):
                say(self._give(*found.groups()))
            elif command.startswith("crate "):
                self.given.append(command)  # A plugin that works in the background, and is silent.
            elif self.playing is None:
                say(f"{UNKNOWN}\n{command}<--[HERE]")
            elif words == "tw reload":
                say("Typewriter » Reloading configuration...")
                self.unload() if self.reloads_slowly else self.reload()
            elif words == "tw version":
                say("Typewriter » You are running typewriter version: 0.9.0")
            elif found := re.fullmatch(rf"tw facts set ({WORD}) (-?\d+) (\S+)", words):
                say(self._set_fact(*found.groups()))
            elif found := re.fullmatch(rf"tw puzzle admin reset ({WORD}) ({WORD})", words):
                say(self._reset(*found.groups()))
            else:
                say(f"{UNKNOWN}\n{command}<--[HERE]")

    def _give(self, player, item, amount):
        if item not in ITEMS:
            return f"Unknown item 'minecraft:{item}'\n...{player[-9:]} {item} {amount}<--[HERE]"
        if player not in self.online:
            return "No player was found"
        self.given.append((player, item, int(amount)))
        return f"Gave {amount} [{item.replace('_', ' ').title()}] to {player}"

    def _set_fact(self, fact, value, player):
        if not (entry := self.plays(fact)):
            return f"Could not find entry {fact}"
        if player not in self.online:
            return "No player was found"
        self.facts[fact, player] = int(value)
        name = entry["name"].replace("_", " ").title()
        return f"Typewriter » Fact {name} set to {value} for {player}."

    def _reset(self, player, puzzle):
        if player not in self.online:
            return f"Player not found: {player}"
        if not self.plays(puzzle):
            return f"Puzzle not found: {puzzle}"
        self.resets.append((player, puzzle))
        return f"Reset puzzle {puzzle} for {player}"
