"""What a rented game server offers, on loopback: SFTP with no shell, and RCON."""

import asyncio
import socketserver
import struct
import threading
from contextlib import suppress

import asyncssh

PASSWORD = "correct horse"


class SftpHost:
    """Serves a game server's folder as the root. ``plain`` has no atomic rename."""

    def __init__(self, root, *, plain=False):
        self.root, self.plain, self.port = root, plain, 0
        self.host_key = asyncssh.generate_private_key("ssh-ed25519")
        self.user_key = asyncssh.generate_private_key("ssh-ed25519")
        self._connections = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)

    @property
    def address(self):
        return f"sftp://steve.1a2b@127.0.0.1:{self.port}/plugins/Typewriter"

    def __enter__(self):
        self._thread.start()
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def start(self):
        asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()

    def stop(self):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()

    async def _listen(self):
        host = self

        class Door(asyncssh.SSHServer):
            def connection_made(self, connection):
                host._connections.append(connection)

            def password_auth_supported(self):
                return True

            def validate_password(self, username, password):
                return password == PASSWORD

            def public_key_auth_supported(self):
                return True

            def validate_public_key(self, username, key):
                return key.public_data == host.user_key.public_data

        class Files(asyncssh.SFTPServer):
            def posix_rename(self, old, new):
                if host.plain:
                    raise asyncssh.SFTPOpUnsupported("No such request")
                super().posix_rename(old, new)

        self._server = await asyncssh.listen(
            "127.0.0.1",
            self.port,
            server_factory=Door,
            server_host_keys=[self.host_key],
            sftp_factory=lambda channel: Files(channel, chroot=bytes(self.root)),
            config=None,
        )
        self.port = self._server.get_port()

    async def _close(self):
        self._server.close()
        while self._connections:
            (connection := self._connections.pop()).abort()
            await connection.wait_closed()


class MockRcon(socketserver.ThreadingTCPServer):
    """Answers as Minecraft does, and keeps the commands that it was sent."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _RconSession)
        self.address, self.commands = f"127.0.0.1:{self.server_address[1]}", []
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _RconSession(socketserver.StreamRequestHandler):
    def handle(self):
        admitted = False
        with suppress(struct.error, OSError):
            while True:
                size, number, kind = struct.unpack("<iii", self.rfile.read(12))
                text = self.rfile.read(size - 8)[:-2].decode()
                if kind == 3:
                    admitted = text == PASSWORD
                    self._answer(number if admitted else -1, 2, "")
                elif admitted:
                    self.server.commands.append(text)
                    self._answer(number, 0, f"§aRan {text}\n")

    def _answer(self, number, kind, text):
        body = text.encode() + b"\0\0"
        self.wfile.write(struct.pack("<iii", len(body) + 8, number, kind) + body)
