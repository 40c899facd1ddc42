import gc
import logging
import os
import signal
import socket
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from ipaddress import ip_address
from typing import Any

import uvicorn
from django.conf import settings
from django.db import connections
from django.urls import reverse

from panel import celery
from panel.accounts.invitations import invite_first_owner
from panel.management.hub_command import HubCommand
from puzzles.content.actions.publishing import redescribe_leaderboards
from puzzles.examples.demo import demo as run_demo
from puzzles.play.protocol.framing import MOST_FRAME_BYTES
from stats.core.errors import RefusedError
from stats.core.signals import stopping

logger = logging.getLogger(__name__)


class Command(HubCommand):
    help = "Runs the hub, with Celery's worker and beat inside it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument(
            "--demo", action="store_true", help="publish the example temple, with simulated players"
        )
        parser.add_argument(
            "--no-celery", action="store_true", help="the worker and beat run elsewhere, on Redis"
        )

    def handle(self, *, host: str, port: int, demo: bool, no_celery: bool, **options: Any) -> None:
        if no_celery and not settings.REDIS_URL:
            raise RefusedError("--no-celery needs PUZZLEHUB_REDIS_URL, to reach the worker.")
        with ExitStack() as stack:
            listener = stack.enter_context(_listen(host, port))
            bound = ip_address(listener.getsockname()[0])
            if not bound.is_loopback and not settings.PUBLIC_URL:
                settings.ALLOWED_HOSTS = ["*"]
            elif not bound.is_unspecified:
                settings.ALLOWED_HOSTS += [host, _as_host(str(bound))]
            server = _server()
            # uvicorn raises a signal again once it has stopped; that must not skip our own stop.
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, server.handle_exit)
            stack.callback(stopping.send, sender=type(self))
            if not no_celery:
                stack.enter_context(celery.embedded())
            loopback = "127.0.0.1" if listener.family == socket.AF_INET else "::1"
            shown = _as_host(loopback if bound.is_unspecified else str(bound))
            address = f"http://{shown}:{listener.getsockname()[1]}"
            if demo:
                stack.enter_context(run_demo(address))
                self.stdout.write("Simulated players are playing the example temple.")
            _redescribe()
            self._greet(settings.PUBLIC_URL or address)
            _tune_interpreter()
            server.run([listener])
        self.stdout.write("Puzzlehub has stopped.")

    def _greet(self, address: str) -> None:
        lines = [f"Puzzlehub is at {address}/ and keeps its data in {settings.DATA_FOLDER}"]
        if token := invite_first_owner():
            path = reverse("invitation", args=[token]).removeprefix(
                settings.FORCE_SCRIPT_NAME or ""
            )
            lines.append(f"Create the owner account with this one-time link: {address}{path}")
        connections.close_all()
        self.stdout.write("\n".join([*lines, "Stop it with Ctrl-C."]))
        self.stdout.flush()


def _redescribe() -> None:
    try:
        redescribe_leaderboards()
    except Exception:
        # A release that cannot be read, or a full disk, must not keep the hub from starting.
        logger.exception("The puzzles' public descriptions could not be brought up to date.")


def _tune_interpreter() -> None:
    # Play makes short-lived objects by the million. With the default thresholds the collector
    # would keep walking Django and every session, for longer than a game tick.
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 1, 200)
    # The writer gives up the GIL at each query, and would otherwise wait 5 ms to have it back.
    sys.setswitchinterval(0.001)


def _as_host(address: str) -> str:
    return f"[{address}]" if ":" in address else address


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError, UnicodeError) as cause:
        number = getattr(cause, "errno", None)
        reason = os.strerror(number) if number and number > 0 else str(cause).rstrip(".")
        raise RefusedError(
            f"Cannot listen on {host} port {port}: {reason}. Choose another with --host or --port."
        ) from cause


def _server() -> uvicorn.Server:
    config = uvicorn.Config(
        "panel.asgi:application",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=MOST_FRAME_BYTES,
        ws_ping_interval=10,
        ws_ping_timeout=20,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=5,
    )
    config.load()
    return uvicorn.Server(config)
