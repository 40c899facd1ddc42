"""The linked servers and imported artifacts that give totals, and staff's changes to them."""

from django.utils import timezone

from stats.database import writing
from stats.models import TotalsSource


def note_checked(source: str) -> None:
    """A link has just read this server's statistics files, and the hub has all that they hold."""
    with writing():
        TotalsSource.objects.update_or_create(
            source=source, defaults={"checked_at": timezone.now()}
        )


def note_unlinked(source: str) -> None:
    """No link reads this server any more, so boards stop saying that it has not been heard from."""
    with writing():
        TotalsSource.objects.filter(source=source).update(checked_at=None)
