"""The linked servers and imported artifacts that give totals, and staff's changes to them."""

from collections.abc import Collection, Mapping
from datetime import datetime

from django.utils import timezone

from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.sql import select
from stats.core.transactions import writing
from stats.core.wakeups import CHANGED, wake
from stats.models import TotalsSource
from stats.rankings import recounts
from stats.totals import copies
from stats.totals.histories import Change, Score


def note_checked(source: str) -> None:
    """A link has just read this server's statistics files, and the hub has all that they hold."""
    with writing():
        TotalsSource.objects.update_or_create(
            source=source, defaults={"checked_at": timezone.now()}
        )
        wake(CHANGED)


def note_unlinked(source: str) -> None:
    """No link reads this server any more, so boards stop saying that it has not been heard from."""
    with writing():
        TotalsSource.objects.filter(source=source).update(checked_at=None)
        wake(CHANGED)


def note_changes(
    source: str,
    artifact: str,
    changes: Collection[Change],
    reported: Mapping[tuple[str, str], Score],
    now: datetime,
    *,
    is_import: bool,
) -> TotalsSource:
    """Bring the source's row up to date, and find out whether it is a copy of another."""
    had_totals = any(at for (at,) in select(TotalsSource, ("first_read_at",), source=source))
    origin = _note_read(source, artifact, now)
    is_watched = bool(origin.checked_at) or not is_import
    is_copied = copies.note_copied_growth(origin, changes, reported, now, is_watched=is_watched)
    # A server's growth says nothing of where its first totals came from, unless it is them.
    is_file = not origin.is_named or (is_copied and not had_totals)
    brought = [each[:2] for each in changes if each.is_new and (is_file or not each.is_dated)]
    if (brought or is_copied) and copies.compare(origin, brought) and had_totals:
        recounts.begin()
    return origin


def note_carried(source: str, artifact: str, now: datetime) -> None:
    """A linked server has been given an export, which may be copied from there in its turn."""
    if copies.compare(_note_read(source, artifact, now), []):
        recounts.begin()


def notes_on(name: str) -> list[str]:
    """What whoever reads a source in should know of how it counts."""
    if (source := TotalsSource.objects.filter(source=name).first()) is None:
        return []
    where = "in the console, under Sources."
    if source.removed:
        return [f"Staff removed the totals of {source}, so they do not count. Restore them {where}"]
    if not source.separate and (originals := copies.originals_of(source)):
        return [
            f"{source} has figures that the hub has from {originals[0]} too, and they count once. "
            f"If they are separate play, say so {where}"
        ]
    return []


def remove_source(name: str, *, actor: Actor) -> None:
    """Stop a source's totals from counting, whatever is read from it later."""
    _change(name, "removed", True, actor, "remove source", "is removed already")


def restore_source(name: str, *, actor: Actor) -> None:
    _change(name, "removed", False, actor, "restore source", "is not removed")


def separate_source(name: str, *, actor: Actor) -> None:
    """Count all that a source has, even what it has in common with those known before it."""
    _change(name, "separate", True, actor, "separate source", "is counted as separate already")


def rejoin_source(name: str, *, actor: Actor) -> None:
    _change(name, "separate", False, actor, "rejoin source", "is not counted as separate")


def _note_read(source: str, artifact: str, now: datetime) -> TotalsSource:
    new = TotalsSource(source=source, is_named=source not in (artifact, "imported"))
    origin = TotalsSource.objects.filter(source=source).first() or new
    origin.first_read_at, origin.changed_at = origin.first_read_at or now, now
    if artifact and artifact not in origin.artifacts:
        origin.artifacts.append(artifact)
    origin.save()
    return origin


def _change(name: str, field: str, value: bool, actor: Actor, action: str, refusal: str) -> None:
    with writing():
        if (source := TotalsSource.objects.filter(source=name).first()) is None:
            raise RefusedError(f"The hub has no totals from {name}.")
        if getattr(source, field) == value:
            raise RefusedError(f"{source} {refusal}.")
        setattr(source, field, value)
        source.save()
        recounts.begin()
        audit(actor, action, name)
