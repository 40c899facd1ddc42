"""Telling every hub process, through Channels' groups, that some rows have changed.

A message may be lost, so each listener also reads the rows now and then.
"""

import asyncio
import hashlib
import logging
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.db import connection, transaction

logger = logging.getLogger(__name__)

#: The groups that pages follow: the projector has counted play;
PLAYED = "played"
#: and staff or a link have written something, or a server's status has changed.
CHANGED = "changed"

#: Group membership expires, so a listener renews it this often, in seconds.
_RENEWAL = 60
_PATIENCE = 2
_WAKE = {"type": "wake"}
_loops: dict[str, asyncio.AbstractEventLoop] = {}


def wake(group: str) -> None:
    """Wake a group's listeners once the current transaction commits. Safe from any thread."""
    transaction.on_commit(lambda: send_now(group, _WAKE), robust=True)


def wake_others(group: str) -> None:
    """As ``wake``, for a caller that has no need to wake its own process."""
    if not _is_in_memory():
        wake(group)


def send_now(group: str, message: dict[str, Any]) -> None:
    """Safe from any thread. Without Redis, a hub in another process gets a bare wake-up."""
    loop = _loops.get("serving")
    if loop and loop.is_running():
        # The in-process layer may only be used from the loop that it lives on.
        asyncio.run_coroutine_threadsafe(_send(group, message), loop)
    elif not _is_in_memory():
        async_to_sync(_send)(group, message)
    elif sys.platform == "linux":
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as relay:
            relay.sendto(group.encode(), socket.MSG_DONTWAIT, _relay_address())


async def listen(group: str, on_wake: Callable[[], None]) -> None:
    """Call ``on_wake`` at each message, until cancelled. One listener a process is enough."""
    _loops["serving"] = asyncio.get_running_loop()
    layer = get_channel_layer()
    while layer and not _is_cancelled():
        try:
            channel = await layer.new_channel()
            await layer.group_add(group, channel)
            on_wake()  # For whatever was sent while it was no member.
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_RENEWAL):
                        while not _is_cancelled() and await layer.receive(channel):
                            on_wake()
            finally:
                await layer.group_discard(group, channel)
        except Exception as cause:  # noqa: BLE001 - the rows cover for any fault of the layer
            logger.warning("Cannot listen for %s wake-ups: %s", group, cause)
            await asyncio.sleep(_PATIENCE)


@asynccontextmanager
async def relaying() -> AsyncIterator[None]:
    """Bring the wake-ups of links' and commands' processes into the in-process layer."""
    loop = _loops["serving"] = asyncio.get_running_loop()
    with ExitStack() as stack:
        if _is_in_memory() and sys.platform == "linux":
            kind = socket.SOCK_DGRAM | socket.SOCK_NONBLOCK
            relay = stack.enter_context(socket.socket(socket.AF_UNIX, kind))
            try:
                relay.bind(_relay_address())
            except OSError as cause:
                logger.warning("Open pages will hear late of other processes' writes: %s", cause)
            loop.add_reader(relay, _pass_on, relay)
            stack.callback(loop.remove_reader, relay)
        yield


def _is_cancelled() -> bool:
    """The Redis client can lose a cancel that comes while it connects or sends."""
    task = asyncio.current_task()
    return bool(task and task.cancelling())


def _pass_on(relay: socket.socket) -> None:
    with suppress(BlockingIOError):
        send_now(relay.recv(100).decode("ascii", "replace"), _WAKE)


def _relay_address() -> str:
    """A local socket with no file, which only Linux has. All that it carries is a group's name."""
    database = [str(connection.settings_dict[key]) for key in ("HOST", "PORT", "NAME")]
    return f"\0puzzlehub-{hashlib.sha256(repr(database).encode()).hexdigest()}"


def _is_in_memory() -> bool:
    return isinstance(get_channel_layer(), InMemoryChannelLayer)


async def _send(group: str, message: dict[str, Any]) -> None:
    try:
        if layer := get_channel_layer():
            await asyncio.wait_for(layer.group_send(group, message), _PATIENCE)
    except Exception as cause:  # noqa: BLE001 - the rows cover for any fault of the layer
        logger.debug("A message to %s was lost: %s", group, cause)
