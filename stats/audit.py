"""The record that every staff write leaves, and the error with which one is refused."""

from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser

from stats.models import AuditRecord

#: A signed-in user, or the name of something else that acts, such as a linked server.
Actor = AbstractBaseUser | str
COMMAND_LINE = "command line"


class RefusedError(Exception):
    """A write that was not made. Its text names the cause, in words fit to show the user."""


def actor_name(actor: Actor) -> str:
    return actor if isinstance(actor, str) else actor.get_username()


def audit(
    actor: Actor, action: str, subject: str, *, before: Any = None, after: Any = None
) -> None:
    AuditRecord.objects.create(
        actor=actor_name(actor), action=action, subject=subject, before=before, after=after
    )
