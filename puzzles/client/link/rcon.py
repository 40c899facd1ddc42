"""A server's console, over RCON."""

import asyncio
import re
import struct
from contextlib import suppress

from puzzles.client.link.console import LONGEST_ANSWER, NotSentError
from puzzles.client.link.faults import Kind, OutageError, one_line, reason
from puzzles.client.link.server_log import plain

_LOGIN, _COMMAND, _LOGIN_ANSWER = 3, 2, 2
_HEAD = struct.Struct("<iii")
_LONGEST_PACKET = 65_536
#: A command waits for the game's main thread, for this many seconds at most.
_PATIENCE = 60
_CONNECT_PATIENCE = 5
#: Minecraft cuts an answer into pieces of this many characters, and does not mark the last.
_PIECE, _PIECE_PATIENCE = 4096, 2


class Rcon:
    has_own_answers = True

    def __init__(self, host: str, port: int, password: str) -> None:
        self._host, self._port, self._password = host, port, password

    async def check(self) -> None:
        await self._converse(None)

    async def run(self, command: str, success: re.Pattern[str]) -> str:
        return await self._converse(command)

    async def _converse(self, command: str | None) -> str:
        where = f"{self._host}:{self._port}"
        fault: type[OutageError] = NotSentError
        try:
            async with asyncio.timeout(_CONNECT_PATIENCE) as limit:
                reader, writer = await asyncio.open_connection(self._host, self._port)
                try:
                    writer.write(_packet(1, _LOGIN, self._password))
                    while (answer := await _read(reader))[1] != _LOGIN_ANSWER:
                        pass
                    if answer[0] == -1:
                        raise fault(f"RCON at {where} refused the password.", Kind.CONSOLE_ACCESS)
                    if command is None:
                        return ""
                    limit.reschedule(asyncio.get_running_loop().time() + _PATIENCE)
                    fault = OutageError
                    writer.write(_packet(2, _COMMAND, command))
                    return one_line(plain(await _read_answer(reader)), LONGEST_ANSWER)
                finally:
                    writer.close()
        except (OSError, EOFError, ValueError) as cause:
            why = "it hung up" if isinstance(cause, EOFError) else reason(cause)
            raise fault(f"Cannot reach RCON at {where}: {why}.") from cause


def _packet(number: int, kind: int, text: str) -> bytes:
    body = text.encode() + b"\0\0"
    return _HEAD.pack(len(body) + 8, number, kind) + body


async def _read_answer(reader: asyncio.StreamReader) -> str:
    answer = piece = (await _read(reader))[2]
    with suppress(TimeoutError, EOFError):
        while len(piece) >= _PIECE and len(answer) < LONGEST_ANSWER:
            piece = (await asyncio.wait_for(_read(reader), _PIECE_PATIENCE))[2]
            answer += piece
    return answer


async def _read(reader: asyncio.StreamReader) -> tuple[int, int, str]:
    size, number, kind = _HEAD.unpack(await reader.readexactly(_HEAD.size))
    if not 8 <= size <= _LONGEST_PACKET:
        raise ValueError("what answers there is not RCON")
    return number, kind, (await reader.readexactly(size - 8)).decode(errors="replace").rstrip("\0")
