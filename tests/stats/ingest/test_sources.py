from stats.ingest import sources
from stats.models import TotalsSource
from tests.stats.plays import on


def test_a_check_is_noted_until_the_server_is_unlinked(db):
    for day in (9, 10):
        with on(2026, 3, day):
            sources.note_checked("survival")
    assert TotalsSource.objects.get().checked_at.day == 10
    sources.note_unlinked("survival")
    assert TotalsSource.objects.get().checked_at is None
