"""The record that every staff write leaves, and with which it wakes open pages."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone

from stats.core.wakeups import CHANGED, wake
from stats.models import AuditRecord

#: A signed-in user, or the name of something else that acts, such as a linked server.
Actor = AbstractBaseUser | str
COMMAND_LINE = "command line"
#: The actor of a step that the hub takes because it is due.
SCHEDULE = "schedule"
#: The draft is saved every few seconds, and changes no standings.
_EDITS = "add_entry", "edit_entry", "delete_entry", "edit_snippet"
_LONGEST_PAUSE = timedelta(minutes=5)


def actor_name(actor: Actor) -> str:
    return actor if isinstance(actor, str) else actor.get_username()


def audit_head() -> int:
    """Grows with every staff write, so whatever was read under an older one may be moderated."""
    return AuditRecord.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def moderation_head() -> int:
    """As ``audit_head``, but it stands still while staff only edit the draft."""
    changes = AuditRecord.objects.exclude(action__in=_EDITS)
    return changes.order_by("-pk").values_list("pk", flat=True).first() or 0


def audit(
    actor: Actor, action: str, subject: str, *, before: Any = None, after: Any = None
) -> None:
    AuditRecord.objects.create(
        actor=actor_name(actor), action=action, subject=subject, before=before, after=after
    )
    wake(CHANGED)


def audit_each(actor: Actor, changes: Iterable[tuple[str, str, Any, Any]]) -> None:
    """A record for each action, subject, and state before and after."""
    records = [
        AuditRecord(actor=actor_name(actor), action=action, subject=subject, before=old, after=new)
        for action, subject, old, new in changes
    ]
    if AuditRecord.objects.bulk_create(records):
        wake(CHANGED)


def continued_records(
    actor: Actor, action: str, subjects: Collection[str]
) -> dict[str, AuditRecord]:
    """The records of a moment ago that these writes carry on, if only their like have come since.

    To fold two, delete the record and audit both as one. An update would not raise ``audit_head``.
    """
    recent = AuditRecord.objects.filter(at__gte=timezone.now() - _LONGEST_PAUSE)
    other = max(recent.exclude(action=action).values_list("pk", flat=True), default=0)
    alike = recent.filter(actor=actor_name(actor), action=action, subject__in=subjects)
    return {each.subject: each for each in alike.order_by("at", "pk") if each.pk > other}
