"""Telling every hub process that some rows have changed.

A wake-up carries no data and may be lost: a listener reads the rows itself, and also polls.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from asgiref.sync import async_to_sync
from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

#: Group membership expires, so a listener renews it this often, in seconds.
_RENEWAL = 60
_PATIENCE = 2
_loops: dict[str, asyncio.AbstractEventLoop] = {}


def wake(topic: str) -> None:
    """Wake a topic's listeners once the current transaction commits. Safe from any thread."""
    transaction.on_commit(lambda: _wake_now(topic), robust=True)


def wake_others(topic: str) -> None:
    """As ``wake``, for a caller that has no need to wake its own process."""
    if not isinstance(get_channel_layer(), InMemoryChannelLayer):
        wake(topic)


async def listen(topic: str, on_wake: Callable[[], None]) -> None:
    """Call ``on_wake`` at each wake-up, until cancelled. One listener a process is enough."""
    _loops["serving"] = asyncio.get_running_loop()
    layer = get_channel_layer()
    while layer:
        try:
            channel = await layer.new_channel()
            await layer.group_add(topic, channel)
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_RENEWAL):
                        while await layer.receive(channel):
                            on_wake()
            finally:
                await layer.group_discard(topic, channel)
        except Exception as cause:  # noqa: BLE001 - polling covers for any fault of the layer
            logger.warning("Cannot listen for %s wake-ups: %s", topic, cause)
            await asyncio.sleep(_PATIENCE)


def _wake_now(topic: str) -> None:
    loop = _loops.get("serving")
    if loop and loop.is_running():
        # The in-process layer may only be used from the loop that it lives on.
        asyncio.run_coroutine_threadsafe(_send(topic), loop)
    elif not isinstance(get_channel_layer(), InMemoryChannelLayer):
        async_to_sync(_send)(topic)


async def _send(topic: str) -> None:
    try:
        if layer := get_channel_layer():
            await asyncio.wait_for(layer.group_send(topic, {"type": "wake"}), _PATIENCE)
    except Exception as cause:  # noqa: BLE001 - polling covers for any fault of the layer
        logger.debug("A %s wake-up was lost: %s", topic, cause)
