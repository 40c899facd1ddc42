"""A rented host for stand-in Paper servers, on loopback: SFTP, the panel's API, and RCON.

It answers as Pterodactyl's Wings and panel do in their source.
"""

import asyncio
import json
import os
import re
import shutil
import socketserver
import struct
import threading
import time
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import asyncssh

PASSWORD, RCON_PASSWORD, API_KEY = "correct horse", "battery staple", "ptlc_stapleBattery"


class Host(ExitStack):
    """``sftp`` is "wings", or another host's kind: "openssh", or "plain" with no atomic rename."""

    def __init__(self, sftp="wings"):
        super().__init__()
        self.sftp, self.port, self.password, self.may_write = sftp, 0, PASSWORD, True
        self.host_key = asyncssh.generate_private_key("ssh-ed25519")
        self.user_key = asyncssh.generate_private_key("ssh-ed25519")
        #: Every password that it was sent, and how often anyone has signed in.
        self.passwords, self.sign_ins = [], 0
        #: Called with each change that it is asked for, and the path, before it makes it.
        self.before_change = lambda verb, path: None
        #: The path, start and length of each read that it has answered.
        self.reads = []
        self.servers, self._rcons, self._connections, self._panel = {}, {}, [], None
        self.loop = asyncio.new_event_loop()

    def __enter__(self):
        super().__enter__()
        thread = threading.Thread(target=self.loop.run_forever)
        thread.start()
        self.callback(self.loop.close)
        self.callback(thread.join)
        self.callback(self.loop.call_soon_threadsafe, self.loop.stop)
        self.start()
        self.callback(lambda: asyncio.run_coroutine_threadsafe(_drain(), self.loop).result())
        self.callback(self.stop)
        return self

    @property
    def address(self):
        return f"sftp://127.0.0.1:{self.port}"

    @property
    def fingerprint(self):
        return self.host_key.get_fingerprint()

    @property
    def sessions(self):
        return [each.get_extra_info("username") for each in self._connections]

    def id_of(self, server):
        known = {each: key for key, each in self.servers.items()}
        key = known.get(server) or f"1a2b{len(self.servers):04x}"
        self.servers[key] = server
        return key

    def user(self, server):
        return f"steve.{self.id_of(server)}"

    def panel_address(self, server):
        self._panel = self._panel or self._serve(
            ThreadingHTTPServer, _PanelRequest, self, states={}
        )
        return f"http://127.0.0.1:{self._panel.server_address[1]}/server/{self.id_of(server)}"

    def rcon_address(self, server):
        if server not in self._rcons:
            self._rcons[server] = self._serve(socketserver.ThreadingTCPServer, _Rcon, server)
        return f"127.0.0.1:{self._rcons[server].server_address[1]}"

    def start(self):
        """Of SFTP alone, as is ``stop``."""
        asyncio.run_coroutine_threadsafe(self._listen(), self.loop).result()

    def stop(self):
        asyncio.run_coroutine_threadsafe(self._close(), self.loop).result()

    def cut(self):
        """From ``before_change``: the connection is lost before that change is made."""
        for connection in list(self._connections):
            connection.abort()
        raise asyncssh.SFTPConnectionLost("Cut")

    def _serve(self, kind, handler, subject, **state):
        server = kind(("127.0.0.1", 0), handler)
        vars(server).update(state, subject=subject, daemon_threads=True)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        self.callback(server.server_close)
        self.callback(server.shutdown)
        return server

    async def _listen(self):
        files = _WingsFiles if self.sftp == "wings" else _Files
        self._server = await asyncssh.listen(
            "127.0.0.1",
            self.port,
            server_factory=lambda: _SignIn(self),
            server_host_keys=[self.host_key],
            sftp_factory=lambda channel: files(channel, self),
            config=None,
        )
        self.port = self._server.get_port()

    async def _close(self):
        self._server.close()
        for connection in list(self._connections):
            connection.abort()
            await connection.wait_closed()


async def _drain():
    if others := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in others:
            task.cancel()
        await asyncio.wait(others)


class _SignIn(asyncssh.SSHServer):
    def __init__(self, host):
        self._host = host

    def connection_made(self, connection):
        self._connection = connection
        self._host._connections.append(connection)

    def connection_lost(self, cause):
        self._host._connections.remove(self._connection)

    def auth_completed(self):
        self._host.sign_ins += 1

    def password_auth_supported(self):
        return True

    def validate_password(self, username, password):
        self._host.passwords.append(password)
        return self._knows(username) and password == self._host.password

    def public_key_auth_supported(self):
        return True

    def validate_public_key(self, username, key):
        return self._knows(username) and key.public_data == self._host.user_key.public_data

    def _knows(self, username):
        return username.rpartition(".")[2] in self._host.servers


class _Files(asyncssh.SFTPServer):
    """The server's own folder is the root."""

    def __init__(self, channel, host):
        self._host = host
        server = host.servers[channel.get_extra_info("username").rpartition(".")[2]]
        super().__init__(channel, chroot=bytes(server.root))

    def _change(self, verb, path):
        if not self._host.may_write:
            raise asyncssh.SFTPPermissionDenied("permission denied")
        self._host.before_change(verb, os.fsdecode(path))
        return self._real(path)

    def _real(self, path):
        return Path(os.fsdecode(self.map_path(path)))

    def _make_room(self, file):
        pass

    def open(self, path, flags, attrs):
        if flags & asyncssh.FXF_WRITE:
            self._make_room(self._change("open", path))
        return super().open(path, flags, attrs)

    def read(self, file, offset, size):
        data = super().read(file, offset, size)
        self._host.reads.append((os.fsdecode(self.reverse_map_path(file.name)), offset, len(data)))
        return data

    def remove(self, path):
        self._change("remove", path).unlink()

    def rename(self, old, new):
        self._change("rename", new)
        super().rename(old, new)

    def posix_rename(self, old, new):
        if self._host.sftp == "plain":
            raise asyncssh.SFTPOpUnsupported("No such request")
        self._change("rename", new)
        super().posix_rename(old, new)


class _WingsFiles(_Files):
    def _make_room(self, file):
        file.parent.mkdir(parents=True, exist_ok=True)

    async def scandir(self, path):
        if not self._real(path).is_dir():
            raise asyncssh.SFTPFailure("failure")
        async for name in super().scandir(path):
            if name.filename not in (b".", b".."):
                yield name

    def lstat(self, path):
        return self.stat(path)

    def fsync(self, file):
        raise asyncssh.SFTPOpUnsupported("operation unsupported")

    def mkdir(self, path, attrs):
        self._change("mkdir", path).mkdir(parents=True, exist_ok=True)

    def rename(self, old, new):
        source, target = self._real(old), self._change("rename", new)
        source.lstat()
        if target.exists():
            raise asyncssh.SFTPFailure("failure")
        self._make_room(target)
        source.rename(target)

    posix_rename = rename

    def remove(self, path):
        target = self._change("remove", path)
        shutil.rmtree(target) if target.is_dir() else target.unlink(missing_ok=True)

    rmdir = remove


class _PanelRequest(BaseHTTPRequestHandler):
    def do_GET(self):
        if server := self._server_at("resources"):
            # The panel keeps this answer for 20 seconds.
            states, now = self.server.states, time.monotonic()
            if server not in states or states[server][0] < now:
                states[server] = now + 20, "running" if server.is_running else "offline"
            self._answer(
                200, {"object": "stats", "attributes": {"current_state": states[server][1]}}
            )

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if (server := self._server_at("command")) and not server.is_running:
            self._answer(502, {"errors": [{"code": "HttpException"}]})
        elif server:
            server.run(json.loads(body)["command"], server.log)
            self._answer(204)

    def _server_at(self, action):
        found = re.fullmatch(rf"/api/client/servers/(\w+)/{action}", self.path)
        if self.headers["Authorization"] != f"Bearer {API_KEY}":
            return self._answer(401, {"errors": [{"code": "AuthenticationException"}]})
        server = found and self.server.subject.servers.get(found[1])
        return server or self._answer(404, {"errors": [{"code": "NotFoundHttpException"}]})

    def _answer(self, status, body=None):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() if body else b"")

    def log_message(self, *arguments):
        pass


class _Rcon(socketserver.StreamRequestHandler):
    def handle(self):
        paper, admitted = self.server.subject, False
        with suppress(struct.error, OSError):
            while paper.is_running:
                size, number, kind = struct.unpack("<iii", self.rfile.read(12))
                text = self.rfile.read(size - 8)[:-2].decode()
                if kind == 3:
                    admitted = text == RCON_PASSWORD
                    self._answer(number if admitted else -1, 2, "")
                elif admitted:
                    paper.run(text, (said := []).append)
                    answer = "".join(f"§f{line}\n" for line in said)
                    for start in range(0, len(answer) or 1, 4096):
                        self._answer(number, 0, answer[start : start + 4096])

    def _answer(self, number, kind, text):
        body = text.encode() + b"\0\0"
        self.wfile.write(struct.pack("<iii", len(body) + 8, number, kind) + body)
