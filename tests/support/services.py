"""A PostgreSQL and a Redis of a test's own, which it may kill."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.conftest import require
from tests.support.hub import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Service:
    def __init__(self):
        self.port, self.process = free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix="puzzlehub-service-"))
        self.options = {
            "cwd": self.folder,
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.STDOUT,
        }

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.kill()
        shutil.rmtree(self.folder)

    def start(self):
        def ready():
            # A start straight after a kill can find the last run's lock still held.
            if self.process is None or self.process.poll() is not None:
                self.process = subprocess.Popen(self.command(), **self.options)
            return self.is_ready()

        eventually(ready)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self):
        program = require("redis-server", hint="apt install redis-server")
        return [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class Postgres(Service):
    """With its default durability."""

    def __init__(self):
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), reverse=True)
        self.bin = Path(require(*debian, "initdb", hint="apt install postgresql")).resolve().parent
        super().__init__()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.options |= {"user": nobody.pw_uid, "group": nobody.pw_gid}
        create = [
            self.bin / "initdb",
            "-D",
            "db",
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run(create, check=True, **self.options)

    @property
    def url(self):
        return f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    def command(self):
        return [
            self.bin / "postgres",
            "-D",
            "db",
            "-p",
            str(self.port),
            "-h",
            "127.0.0.1",
            "-k",
            "",
        ]

    def is_ready(self):
        check = [self.bin / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run(check, check=False).returncode == 0

    def kill(self):
        """Its "immediate" stop, which is a crash of every one of its processes."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
