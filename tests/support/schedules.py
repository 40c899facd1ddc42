"""Letting time pass for scheduled publishes."""

from datetime import timedelta

from django.db.models import F

from panel.tasks import publish_on_schedule
from puzzles.content.models import Schedule


def pass_days(days):
    """Move every schedule into the past, and then run the task once."""
    step = timedelta(days)
    Schedule.objects.update(starts_at=F("starts_at") - step, ends_at=F("ends_at") - step)
    publish_on_schedule()
