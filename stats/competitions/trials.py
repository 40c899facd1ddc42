"""Keeping when a server tried out a puzzle that the others did not have."""

from collections.abc import Set

from django.utils import timezone

from stats.competitions.models import TrialPeriod


def note(server: str, entries: Set[str]) -> None:
    """From now on these, and only these, are on trial. It needs the publish's ``writing()``."""
    now, under_way = timezone.now(), TrialPeriod.objects.filter(until=None)
    under_way.exclude(server=server, entry__in=entries).update(until=now)
    begun = entries - set(under_way.values_list("entry", flat=True))
    TrialPeriod.objects.bulk_create(
        TrialPeriod(server=server, entry=entry, since=now) for entry in sorted(begun)
    )
