"""A Typewriter folder as its server changes it, and a link to it that needs no socket."""

import asyncio
import json
import shutil
from pathlib import Path

from puzzles.client.link import frames
from puzzles.client.link.content import Content
from puzzles.client.link.faults import Troubles
from puzzles.client.link.figures import Figures
from puzzles.client.link.folder import LocalFolder
from puzzles.content.drafts import store_entries
from puzzles.content.models import Entry
from puzzles.content.publishing import publish_draft
from puzzles.link.claims import Claim
from puzzles.link.differences import Comparison, settle_conflicts
from puzzles.link.models import Link
from puzzles.link.sockets import Conversation
from puzzles.play.servers import register_server
from stats.database import writing

DOOR = Path(__file__).parents[1] / "samples" / "door"
ARTIFACT = "assets/artifacts/5b1f0c1e-8a47-4d2b-9c36-0e7d2a64f913.json"
STEVE, ALEX = "aaaaaaaa-0000-4000-8000-000000000001", "bbbbbbbb-0000-4000-8000-000000000002"
NEWCOMER = "cccccccc-0000-4000-8000-000000000003"


class ServerFolder:
    def __init__(self, root, sample=DOOR):
        self.root, self.path = root, root / "plugins" / "Typewriter"
        shutil.copytree(sample, self.path) if sample else self.path.mkdir(parents=True)

    def files(self):
        """Each file's bytes, and when it was written."""
        found = (file for file in self.path.rglob("*") if file.is_file())
        return {
            file.relative_to(self.path).as_posix(): (file.read_bytes(), file.stat().st_mtime_ns)
            for file in found
        }

    def read(self, path):
        return json.loads((self.path / path).read_bytes())

    def save(self, path, content):
        (self.path / path).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        (self.path / path).write_text(text, encoding="utf-8")

    def pages(self):
        return {file.stem: json.loads(file.read_bytes()) for file in self.path.glob("pages/*.json")}

    def entry(self, key):
        entries = (entry for page in self.pages().values() for entry in page["entries"])
        return next((entry for entry in entries if entry["id"] == key), None)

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


class Linked(ServerFolder):
    """The agent's parts and the hub's, joined by calls, so that a test can stop between steps."""

    def __init__(self, root, sample=DOOR):
        super().__init__(root, sample)
        self.server_name, self.rcon = root.name, False

    def connect(self):
        """Start both sides afresh."""
        self.hub = Conversation(Claim.take(register_server(self.server_name, actor="test")))
        self.troubles, folder = Troubles(), LocalFolder(self.path)
        self.content, self.figures = Content(folder), Figures(folder, self.troubles)
        self.figures.meet(self.hub.welcome().read)
        return self

    @property
    def link(self):
        return Link.objects.get(server__name=self.server_name)

    def survey(self):
        asyncio.run(self.content.scan())
        files, staging = self.content.digests, self.content.staging
        survey = frames.Survey(files=files, staging=staging, rcon=self.rcon)
        if need := (orders := self.hub.answer(survey)).need:
            survey.contents = {path: self.content.files[path].data for path in need}
            orders = self.hub.answer(survey)
        return orders

    def write(self, writes):
        return asyncio.run(self.content.write(writes))

    def sync(self):
        """Go on until nothing is left to do, and return the frames of figures that were sent."""
        if (orders := self.survey()).writes:
            assert self.write(orders.writes)
            orders = self.survey()
            assert orders.writes == []
        sent = []

        async def send(frame):
            sent.append(frames.REQUESTS.validate_json(frame.model_dump_json()))

        asyncio.run(self.figures.send_changes(orders.artifacts, send))
        for frame in sent:
            self.hub.answer(frame)
        return sent

    def conflicts(self):
        return {each.key: each for each in Comparison(self.link).conflicts}

    def settle(self, *, for_hub):
        marks = [each.mark for each in self.conflicts().values()]
        settle_conflicts(self.link, marks, for_hub=for_hub, actor="test")


def drafted(key, server=None):
    """The draft's row for an entry, or None."""
    rows = Entry.objects.live().filter(key=key)
    rows = rows.filter(page__servers__name=server) if server else rows
    return rows.get() if rows else None


def edit_draft(key, server=None, *, deleted=False, enabled=True, **fields):
    row = drafted(key, server)
    row.data, row.deleted, row.enabled = row.data | fields, deleted, enabled
    with writing():
        store_entries([row], actor="test")


def publish():
    return publish_draft(actor="test")
