"""The record that every staff write leaves, and with which it wakes open pages."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone

from stats.core.wakeups import CHANGED, wake
from stats.models import AuditRecord

#: A signed-in user, or the name of something else that acts, such as a linked server.
Actor = AbstractBaseUser | str
COMMAND_LINE = "command line"
_LONGEST_PAUSE = timedelta(minutes=5)


def actor_name(actor: Actor) -> str:
    return actor if isinstance(actor, str) else actor.get_username()


def audit_head() -> int:
    """Grows with every staff write, so whatever was read under an older one may be moderated."""
    return AuditRecord.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def audit(
    actor: Actor, action: str, subject: str, *, before: Any = None, after: Any = None
) -> None:
    AuditRecord.objects.create(
        actor=actor_name(actor), action=action, subject=subject, before=before, after=after
    )
    wake(CHANGED)


def continued_record(actor: Actor, action: str, subject: str) -> AuditRecord | None:
    """The record of a moment ago that this write carries on, if only its like has happened since.

    To fold the two, delete it and audit both as one. An update would not raise ``audit_head``.
    """
    recent = AuditRecord.objects.filter(at__gte=timezone.now() - _LONGEST_PAUSE).order_by(
        "at", "pk"
    )
    record = recent.filter(actor=actor_name(actor), action=action, subject=subject).last()
    if record and AuditRecord.objects.filter(pk__gt=record.pk).exclude(action=action).exists():
        return None
    return record
