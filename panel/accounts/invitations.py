"""One-time links that create an account."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.forms import BaseUserCreationForm
from django.utils import timezone

from panel.accounts.models import Invitation, Role, User
from panel.accounts.staff import account_named
from puzzles.servers.actions import hash_token
from stats.core.audit import Actor, actor_name, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing

LIFETIME = timedelta(days=7)


def invite_first_owner() -> str | None:
    """A new token for the first owner, in place of any earlier one. None once there is an owner."""
    with writing():
        Invitation.objects.filter(invited_by="").delete()
        if _has_owner():
            return None
        token = secrets.token_urlsafe(32)
        Invitation.objects.create(
            token_hash=hash_token(token), role=Role.OWNER, expires_at=timezone.now() + LIFETIME
        )
    return token


def invite(
    role: str,
    note: str = "",
    *,
    actor: Actor,
    chapters: Sequence[str] = (),
    texts_only: bool = False,
) -> str:
    """Return the link's token, which is not stored and cannot be shown again."""
    token = secrets.token_urlsafe(32)
    with writing():
        Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
        invitation = Invitation.objects.create(
            token_hash=hash_token(token),
            role=Role(role),
            chapters=list(chapters),
            texts_only=texts_only,
            note=note,
            invited_by=actor_name(actor),
            expires_at=timezone.now() + LIFETIME,
        )
        limits = {"may edit": str(invitation.limits)} if invitation.limits else {}
        audit(actor, "invite", note or str(invitation), after={"role": role} | limits)
    return token


def withdraw_invitation(invitation: Invitation, *, actor: Actor) -> None:
    with writing():
        if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            raise RefusedError("That invitation has been used or withdrawn already.")
        subject = invitation.note or str(invitation)
        audit(actor, "withdraw_invitation", subject, before={"role": invitation.role})


def open_invitation(token: str) -> Invitation | None:
    found = Invitation.objects.filter(token_hash=hash_token(token), expires_at__gt=timezone.now())
    return (found.exclude(invited_by="") if _has_owner() else found).first()


def accept_invitation(token: str, form: "BaseUserCreationForm[User]") -> User:
    user = form.save(commit=False)  # Hashing the password is slow, so it comes before the lock.
    with writing():
        invitation = open_invitation(token)
        if invitation is None:
            raise RefusedError("This link has just been used.")
        if account_named(user.username):
            raise RefusedError("That name has just been taken.")
        user.role = invitation.role
        user.chapters, user.texts_only = invitation.chapters, invitation.texts_only
        user.save()
        invitation.delete()
        after = {"role": user.role, "invited_by": invitation.invited_by}
        audit(user, "create_account", user.username, after=after)
    return user


def _has_owner() -> bool:
    return User.objects.filter(role=Role.OWNER, is_active=True).exists()
