"""A real hub process, and a game server's socket to it."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
from django.conf import settings
from django.db import connection
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.forking import Forked

ROOT = Path(__file__).parents[2]
MANAGE = (sys.executable, str(ROOT / "manage.py"))
#: Far longer than anything takes, so that a busy machine fails no test.
PATIENCE = 60


def eventually(check):
    """Wait until ``check`` returns something true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert time.monotonic() < deadline, "The awaited state never came."
        time.sleep(0.05)
    return result


class Hub(ExitStack):
    #: Whether to save the time of the imports by forking. Under pytest, most hubs do.
    forks = False

    def __init__(self, folder, program=MANAGE, **variables):
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data, self.program = folder, folder / "data", list(program)
        ours = ("PUZZLEHUB_", "DJANGO_", "CELERY_", "PYTHONDONTWRITEBYTECODE")
        self.env = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
        self.env |= {"PUZZLEHUB_DATA": str(self.data)} | variables
        self.process, self.port = None, 0
        #: Set by a test that makes the hub log a traceback on purpose.
        self.may_fail = False
        self.callback(self._finish)

    @classmethod
    def on_test_database(cls, folder, **variables):
        name = connection.settings_dict["NAME"]
        url = f"sqlite:///{name}"
        if connection.vendor == "postgresql":
            url = f"{os.environ['PUZZLEHUB_DATABASE_URL'].rpartition('/')[0]}/{name}"
        shared = {
            "PUZZLEHUB_DATABASE_URL": url,
            "PUZZLEHUB_REDIS_URL": settings.REDIS_URL,
            "PUZZLEHUB_SECRET_KEY": str(settings.SECRET_KEY),
        }
        return cls(folder, **shared | variables)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        log = self.folder / "serve.log"
        return log.read_text() if log.exists() else ""

    def launch(self, *arguments):
        """Start a command that keeps running, and wait until it says so."""
        earlier = len(self.output)
        log = self.folder / "serve.log"
        self.process = self._spawn(arguments, log, log)
        eventually(lambda: "Ctrl-C" in self.output[earlier:] or self.process.poll() is not None)
        assert self.process.poll() is None, self.output

    def start(self, *options):
        """Serve, on the same port as last time if this is a restart."""
        self.launch("serve", "--port", str(self.port), *options)
        self.port = self.port or int(re.search(r"http://[\d.]+:(\d+)", self.output)[1])
        assert self.get("/healthz").status_code == 200
        return self

    def stop(self):
        """Press Ctrl-C, and return the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def run(self, *arguments, status=0):
        with tempfile.TemporaryDirectory() as folder:
            out, err = Path(folder, "out"), Path(folder, "err")
            process = self._spawn(arguments, out, err)
            try:
                code = process.wait()
            finally:
                process.kill()
            done = subprocess.CompletedProcess(arguments, code, out.read_text(), err.read_text())
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def get(self, path, **options):
        # To verify, it would read every authority's certificate for each plain request.
        plain = {"timeout": PATIENCE, "trust_env": False, "verify": False}
        return httpx.get(self.url + path, **plain | options)

    def socket(self, path, **options):
        url = f"ws://127.0.0.1:{self.port}{path}"
        unlimited = {"max_size": None, "max_queue": None, "proxy": None, "close_timeout": 1}
        return self.enter_context(connect(url, open_timeout=PATIENCE, **unlimited | options))

    def wire(self, token, **hello):
        return Wire(self, token).hello(**hello)

    def _spawn(self, arguments, out, err):
        arguments, place = list(map(str, arguments)), {"env": self.env, "cwd": self.folder}
        if self.forks and self.program == list(MANAGE):
            return Forked(arguments, stdout=out, stderr=err, **place)
        with out.open("a") as stdout, err.open("a") as stderr:
            streams = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": stderr}
            return subprocess.Popen([*self.program, *arguments], **streams, **place)

    def _finish(self):
        if self.process and self.process.poll() is None:
            self.kill()
        assert self.may_fail or "Traceback" not in self.output, self.output


class Wire:
    """A game server that speaks the protocol frame by frame, and does nothing by itself."""

    def __init__(self, hub, token):
        self.hub, self.token = hub, token
        self.stream, self.seq, self.applied = "first", 0, 0
        #: Added to the real time in each batch's ``at``.
        self.skew = 0
        self.errors, self.socket = [], None

    def open(self):
        headers = {"Authorization": f"Bearer {self.token}"}
        self.socket = self.hub.socket("/ws/game/", additional_headers=headers)
        return self

    def hello(self, **fields):
        """Open a socket, and wait for the welcome."""
        self.stream = fields.get("stream", self.stream)
        usual = {"protocol": 1, "stream": self.stream, "applied": self.applied, "features": []}
        self.open().write({"type": "hello", **usual | fields})
        self.welcome = self.read()
        assert self.welcome["type"] == "welcome", self.welcome
        return self

    def batch(self, *events, **fields):
        """The next batch, not yet sent."""
        self.seq += 1
        now = time.time_ns() // 1_000_000 + self.skew
        usual = {"seq": self.seq, "at": now, "applied": self.applied, "events": list(events)}
        return {"type": "events", **usual | fields}

    def send(self, *events, **fields):
        """Send a batch, and return every effect up to its acknowledgement."""
        return self.answer_to(self.batch(*events, **fields))

    def answer_to(self, batch):
        self.write(batch)
        effects = []
        while True:
            frame = self.read()
            if frame["type"] == "error":
                self.errors.append(frame)
                continue
            effects += frame["effects"]
            if frame["ack"] >= batch["seq"]:
                return effects

    def await_effect(self, **matching):
        """Wait for an unprompted effect, and return all that came up to its frame."""
        effects = []
        while not any(matching.items() <= effect.items() for effect in effects):
            effects += self.read().get("effects", [])
        return effects

    def write(self, frame):
        self.socket.send(frame if isinstance(frame, str | bytes) else json.dumps(frame))

    def read(self):
        return json.loads(self.socket.recv(PATIENCE))

    def close_code(self):
        """Wait for the hub to hang up. What it said first is in ``errors``."""
        try:
            while True:
                if (frame := self.read())["type"] == "error":
                    self.errors.append(frame)
        except ConnectionClosed as closed:
            return closed.rcvd.code
