"""The two console commands that the agent sends. The hub cannot make it send any other."""

import asyncio
import re
import struct
from urllib.parse import urlsplit

from puzzles.client.link.faults import OutageError, SetupError, one_line, reason

RELOAD = "tw reload"
_USUAL_PORT = 25575
_LOGIN, _COMMAND, _LOGIN_ANSWER = 3, 2, 2
_HEAD = struct.Struct("<iii")
_LONGEST_PACKET = 65_536
#: A reload holds the game's main thread, and its answer, for this many seconds at most.
_PATIENCE = 60
_CONNECT_PATIENCE = 5
#: Bedrock players' names begin with a dot or a star. No space, line break or selector gets by.
_WORD = re.compile(r"[A-Za-z0-9_.*+-]{1,200}")


def reset_command(player: str, puzzle: str) -> str:
    for word in (player, puzzle):
        if not _WORD.fullmatch(word):
            raise ValueError(f"{word!r:.60} cannot be one word of a console command.")
    return f"typewriter puzzle admin reset {player} {puzzle}"


class Rcon:
    def __init__(self, address: str, password: str) -> None:
        try:
            url = urlsplit(f"//{address}")
            host, self._port = url.hostname, url.port or _USUAL_PORT
        except ValueError:
            host = None
        if not host or "@" in address or "/" in address:
            raise SetupError(f"--rcon takes HOST or HOST:PORT, such as localhost:{_USUAL_PORT}.")
        if not password:
            raise SetupError("Set PUZZLEHUB_RCON_PASSWORD to rcon.password of server.properties.")
        self._host, self._password = host, password

    async def run(self, command: str | None) -> str:
        """Sign in, run a command if there is one, and return the console's answer."""
        where = f"{self._host}:{self._port}"
        try:
            async with asyncio.timeout(_CONNECT_PATIENCE) as limit:
                reader, writer = await asyncio.open_connection(self._host, self._port)
                try:
                    writer.write(_packet(1, _LOGIN, self._password))
                    while (answer := await _read(reader))[1] != _LOGIN_ANSWER:
                        pass
                    if answer[0] == -1:
                        raise OutageError(f"RCON at {where} refused the password.")
                    if command is None:
                        return ""
                    limit.reschedule(asyncio.get_running_loop().time() + _PATIENCE)
                    writer.write(_packet(2, _COMMAND, command))
                    return one_line(re.sub("§.", "", (await _read(reader))[2]))
                finally:
                    writer.close()
        except (OSError, EOFError, ValueError) as cause:
            why = "it hung up" if isinstance(cause, EOFError) else reason(cause)
            raise OutageError(f"Cannot reach RCON at {where}: {why}.") from cause


def _packet(number: int, kind: int, text: str) -> bytes:
    body = text.encode() + b"\0\0"
    return _HEAD.pack(len(body) + 8, number, kind) + body


async def _read(reader: asyncio.StreamReader) -> tuple[int, int, str]:
    size, number, kind = _HEAD.unpack(await reader.readexactly(_HEAD.size))
    if not 8 <= size <= _LONGEST_PACKET:
        raise ValueError("what answers there is not RCON")
    return number, kind, (await reader.readexactly(size - 8)).decode(errors="replace").rstrip("\0")
