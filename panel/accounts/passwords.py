"""Changing a password, and the link for someone who has forgotten theirs.

The hub sends no mail, so an owner passes the link on, or the command line prints it.
"""

import secrets
from datetime import timedelta

from axes.utils import reset as lift_lockout
from django.contrib.auth.hashers import make_password
from django.utils import timezone

from panel.accounts.models import RecoveryLink, User
from puzzles.servers.actions import hash_token
from stats.core.audit import Actor, actor_name, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing

LIFETIME = timedelta(days=1)


def change_password(password: str, *, actor: User) -> None:
    hashed = make_password(password)  # Slow, so it comes before the lock.
    with writing():
        _store(actor, hashed, "change_password")


def issue_recovery_link(user: User, *, actor: Actor) -> str:
    """Return the link's token. It replaces the account's earlier link."""
    token = secrets.token_urlsafe(32)
    link = {
        "token_hash": hash_token(token),
        "issued_by": actor_name(actor),
        "expires_at": timezone.now() + LIFETIME,
    }
    with writing():
        user.refresh_from_db()
        if not user.is_active:
            raise RefusedError(f"{user.username} is deactivated. Reactivate the account first.")
        RecoveryLink.objects.update_or_create(user=user, defaults=link)
        audit(actor, "issue_recovery_link", user.username)
    return token


def recovering_user(token: str) -> User | None:
    return User.objects.filter(
        recoverylink__token_hash=hash_token(token), recoverylink__expires_at__gt=timezone.now()
    ).first()


def recover_account(token: str, password: str) -> User:
    hashed = make_password(password)
    with writing():
        user = recovering_user(token)
        if user is None:
            raise RefusedError("This link has just been used.")
        _store(user, hashed, "recover_account")
        lift_lockout(username=user.username)
    return user


def _store(user: User, hashed: str, action: str) -> None:
    user.password = hashed
    user.save(update_fields=["password"])
    RecoveryLink.objects.filter(user=user).delete()
    audit(user, action, user.username)
