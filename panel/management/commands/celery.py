from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from panel.celery import app
from panel.management.hub_command import HubCommand
from stats.core import time_zone
from stats.core.errors import RefusedError

OPTIONS = {"worker": ["--pool=threads", "--concurrency=4"], "beat": []}


class Command(HubCommand):
    help = "Runs a Celery worker, or beat, for hubs that serve with --no-celery."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("role", choices=OPTIONS, help="run any number of workers, and one beat")

    def handle(self, *, role: str, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise RefusedError(f"A separate {role} needs PUZZLEHUB_REDIS_URL.")
        self.stdout.write(f"Celery's {role} is running. Stop it with Ctrl-C.")
        self.stdout.flush()
        with time_zone.following():
            app.start(["--quiet", role, *OPTIONS[role]])
