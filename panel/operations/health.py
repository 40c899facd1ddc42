"""What an owner should be told before it costs them anything."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from puzzles.play.models import HubHeartbeat
from stats.models import Outcome

LOW_DISK = 500 * 1024 * 1024
SILENCE = timedelta(minutes=1)


def free_disk() -> int:
    return shutil.disk_usage(settings.DATA_FOLDER).free


def worker_silence() -> timedelta:
    """How long the hub has been up with no task coming from beat to a worker."""
    heartbeat = HubHeartbeat.objects.first()
    if heartbeat is None:
        return timedelta()
    return timezone.now() - max(heartbeat.up_since, heartbeat.worked_at or heartbeat.up_since)


def warnings() -> list[str]:
    found = []
    if worker_silence() > SILENCE:
        found.append(
            "Celery's beat or worker has stopped. Until it is back, lifespans do not expire by "
            "themselves, scheduled publishes wait, and nothing is backed up."
        )
    if Outcome.objects.filter(at__lt=timezone.now() - SILENCE).exists():
        found.append(
            "Leaderboards are over a minute behind play. Nothing is lost. If this lasts, the "
            "hub's log says why."
        )
    if (free := free_disk()) < LOW_DISK:
        found.append(
            f"The data folder's disk has {filesizeformat(free)} left. When it is full, play pauses."
        )
    return found
