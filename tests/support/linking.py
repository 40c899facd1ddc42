"""A stand-in Paper server with a link to it, which a test takes forward step by step."""

import asyncio
import queue
from concurrent.futures import Future

from puzzles.client.link import frames
from puzzles.client.link.agent import Agent
from puzzles.client.link.faults import Troubles
from puzzles.client.link.server_log import ServerLog
from puzzles.content.actions.drafts import store_entries
from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Entry
from puzzles.link import claims, status
from puzzles.link.claims import Claim
from puzzles.link.connections import console_of, folder_of
from puzzles.link.conversation import Conversation
from puzzles.link.credentials import Credentials
from puzzles.link.differences import Comparison, settle_conflicts
from puzzles.link.models import Connection, Link
from puzzles.servers.actions import add_server, server_named
from stats.core.transactions import writing
from tests.support.hosting import API_KEY, PASSWORD, RCON_PASSWORD
from tests.support.paper import DOOR, PaperServer


def connection_to(server, host, console="none", **secrets):
    """As the owner would enter it, and not yet saved."""
    addresses = {"rcon": host.rcon_address, "panel": host.panel_address}
    usual = {"password": PASSWORD, "console": RCON_PASSWORD if console == "rcon" else API_KEY}
    secrets |= {"console": secrets.pop("console_secret")} if "console_secret" in secrets else {}
    return Connection(
        host="127.0.0.1",
        port=host.port,
        user=host.user(server),
        host_key=host.fingerprint,
        folder="plugins/Typewriter",
        console=console,
        console_address=addresses[console](server) if console in addresses else "",
        sealed=Credentials(**usual | secrets).seal(),
    )


def status_of(name):
    return next(each.status for each in status.servers() if each.server.name == name)


class Linked(PaperServer):
    """The real agent, over the host's SFTP. The hub's side runs in the test's own thread."""

    def __init__(self, root, host, sample=DOOR, **options):
        super().__init__(root, sample, **options)
        self.server_name, self.host, self.agent = root.name, host, None
        self.console, self.secrets = "none", {}
        self._questions, self._figures = queue.SimpleQueue(), []

    def connect(self, console=None, **secrets):
        """Start both sides afresh."""
        if console:
            self.console, self.secrets = console, secrets
        if not server_named(self.server_name):
            add_server(self.server_name, actor="test")
        self.hub = Conversation(Claim.take(server_named(self.server_name)))
        if self.agent:
            self._run(self.agent.folder.close())
        connection = connection_to(self, self.host, self.console, **self.secrets)
        credentials = Credentials.unseal(connection.sealed)
        log = ServerLog(folder := folder_of(connection, credentials))
        console = console_of(connection, credentials, log)
        self.troubles = Troubles()
        self.agent = Agent(folder, log, console, poll=0, troubles=self.troubles)
        self.agent.figures.meet(self.hub.welcome().read)
        return self

    @property
    def link(self):
        return Link.objects.get(server__name=self.server_name)

    @property
    def status(self):
        claims.beat([self.hub.claim])
        return status_of(self.server_name)

    def survey(self):
        """The hub's orders, which are not carried out."""
        self._run(self.agent.survey())
        return self._run(self.agent.report(self._run(self.agent.survey()), self._ask))

    def write(self, writes):
        return self._run(self.agent.content.write(writes))

    def round(self):
        return self._run(self.agent.round(self._ask))

    def sync(self):
        """Go on until nothing is left to do, and return the frames of figures that were sent."""
        self._figures = []
        assert any(not self.round() and not self.round() for _ in range(20)), "It never settles."
        return self._figures

    async def _ask(self, frame):
        self._questions.put((frame, answer := Future()))
        return await asyncio.wrap_future(answer)

    def _run(self, step):
        done = asyncio.run_coroutine_threadsafe(step, self.host.loop)
        done.add_done_callback(lambda _: self._questions.put(None))
        while question := self._questions.get():
            frame = frames.REQUESTS.validate_json(question[0].model_dump_json())
            if isinstance(frame, frames.Totals | frames.Facts | frames.Names | frames.Read):
                self._figures.append(frame)
            try:
                question[1].set_result(self.hub.answer(frame))
            except Exception as fault:  # noqa: BLE001 - the agent raises it again
                question[1].set_exception(fault)
        return done.result()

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
