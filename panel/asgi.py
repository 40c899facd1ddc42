"""The ASGI application: pages, sockets, and the scheduler that lives as long as they do."""

import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "panel.settings")
pages: Any = get_asgi_application()

from channels.routing import ProtocolTypeRouter  # noqa: E402 - these need the apps loaded
from django.conf import settings  # noqa: E402

import panel.celery  # noqa: E402, F401 - so that tasks queued by views find their broker
from panel.middleware.asgi import Message, Receive, Send  # noqa: E402
from panel.middleware.bodies import limit_body  # noqa: E402
from panel.middleware.rates import limit_rate  # noqa: E402
from panel.middleware.readers import limit_unread  # noqa: E402
from panel.operations.link_process import links_running  # noqa: E402
from panel.operations.locks import hub_running  # noqa: E402
from panel.routing import socket_router  # noqa: E402
from puzzles.play.runtime.scheduler import CommitScheduler  # noqa: E402
from stats.core import time_zone, wakeups  # noqa: E402
from stats.ingest import projector  # noqa: E402

scheduler = CommitScheduler()
sockets: Any = socket_router(scheduler)


async def lifespan(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    with hub_running(), time_zone.following(), projector.running():
        async with wakeups.relaying(), scheduler.running(), links_running():
            await send({"type": "lifespan.startup.complete"})
            await receive()
    await send({"type": "lifespan.shutdown.complete"})


_router: Any = ProtocolTypeRouter(
    {
        "http": limit_rate(limit_body(pages)),
        "websocket": limit_rate(limit_unread(sockets)),
        "lifespan": lifespan,
    }
)


async def application(scope: Message, receive: Receive, send: Send) -> None:
    """Route a request, whether or not a proxy has taken the public path's prefix off it."""
    if (prefix := settings.FORCE_SCRIPT_NAME) and "path" in scope:
        path = (
            scope["path"]
            if f"{scope['path']}/".startswith(f"{prefix}/")
            else prefix + scope["path"]
        )
        scope = {**scope, "root_path": prefix, "path": path}
    await _router(scope, receive, send)
