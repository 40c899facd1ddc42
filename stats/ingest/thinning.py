"""Dropping the pending reports of open runs that newer reports have outdated.

Each click reports its run, and counting a report takes dozens of times as long as dropping it.
The projector's transactions are too short to hold two reports of one run, so this comes first.
"""

from stats.core.sql import update
from stats.core.transactions import writing
from stats.ingest import outcomes
from stats.models import Outcome


def thin_out(last: int) -> None:
    """Up to an outcome's id. Counting what is left gives the same rows."""
    # A run belongs to the release of its first report, so one report under each release stays.
    seen: set[tuple[str, int]] = set()
    rows = []
    # Read outside the lock: if another projector counts some meanwhile, their rows are just gone.
    for pk, (_, joins, reports) in reversed(list(outcomes.pending(last).items())):
        kept = [
            each
            for each in reports
            if (each.id, each.release) not in seen or each.result.ending != "open"
        ]
        seen.update((each.id, each.release) for each in reports)
        if len(kept) < len(reports):
            rows.append((pk, *outcomes.encoded(joins, kept)))
    if not rows:
        return
    with writing():
        if oldest := outcomes.oldest():
            update(Outcome, ("size", "contents"), rows)
            # Or a reader who waits for an earlier one would go on without its dropped reports.
            update(Outcome, ("completes",), [(last, oldest.incomplete)])
