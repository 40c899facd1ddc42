"""The links to an entry that were removed when it was deleted."""

import json
from datetime import timedelta

from django.db.models import Max

from puzzles.content.models import Entry, Revision
from stats.core.sql import look_up

#: An editor removes them in the same save, unless that is too large or must be tried again.
_WITH_THE_DELETION = timedelta(minutes=1)


def versions_that_linked(entry: Entry) -> list[Revision]:
    """Other entries as they were just before they lost a link to this deleted one, newest first."""
    last_live = entry.revisions.filter(deleted=False).aggregate(at=Max("version", default=0))["at"]
    deletion = entry.revisions.filter(version=last_live + 1).first()
    if deletion is None:
        return []
    period = deletion.created_at, deletion.created_at + _WITH_THE_DELETION
    saves = Revision.objects.filter(author=deletion.author, created_at__range=period)
    after = {(save.entry_id, save.version - 1): save for save in saves.exclude(entry=entry)}
    ids = [row[2] for row in look_up(Revision, ("entry", "version"), list(after), ("id",))]

    def mentions(revision: Revision) -> int:
        return json.dumps(revision.data).count(json.dumps(entry.key))

    earlier = sorted(Revision.objects.in_bulk(ids).values(), key=lambda row: -row.pk)
    return [row for row in earlier if mentions(row) > mentions(after[row.entry_id, row.version])]
