"""Changing who is on the staff, in which role, and within which limits."""

from collections.abc import Sequence

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone

from panel.accounts.models import Invitation, RecoveryLink, Role, User
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing


def account_named(name: str) -> User | None:
    """In any capitals. SQLite would fold only A to Z, and the staff are few."""
    alike = [each for each in User.objects.all() if each.username.casefold() == name.casefold()]
    return min(alike, key=lambda each: each.username != name, default=None)


def change_role(user: User, role: str, *, actor: Actor) -> None:
    if role not in Role.values:
        raise RefusedError(f"There is no role called {role!r}.")
    with writing():
        user.refresh_from_db()
        if role == user.role:
            return
        _step_down(user)
        audit(actor, "change_role", user.username, before={"role": user.role}, after={"role": role})
        user.role = role
        user.save(update_fields=["role"])


def limit_editor(user: User, chapters: Sequence[str], texts_only: bool, *, actor: Actor) -> None:
    """With no chapters and not only texts, the editor may change the whole draft again."""
    with writing():
        user.refresh_from_db()
        if user.role != Role.EDITOR:
            raise RefusedError(f"Only an editor can be limited, and {user} is not one.")
        before = {"chapters": user.chapters, "texts_only": user.texts_only}
        user.chapters, user.texts_only = list(chapters), texts_only
        after = {"chapters": user.chapters, "texts_only": user.texts_only}
        if before != after:
            user.save(update_fields=list(after))
            audit(actor, "limit_editor", user.username, before=before, after=after)


def deactivate_account(user: User, *, actor: Actor) -> None:
    """Shut an account out. Its sessions and tokens end for good, even if it is let back in."""
    sessions = [
        session.pk
        for session in Session.objects.filter(expire_date__gt=timezone.now())
        if session.get_decoded().get(SESSION_KEY) == str(user.pk)
    ]
    with writing():
        user.refresh_from_db()
        if not user.is_active:
            return
        _step_down(user)
        user.is_active = False
        user.save(update_fields=["is_active"])
        user.api_tokens.all().delete()
        RecoveryLink.objects.filter(user=user).delete()
        Session.objects.filter(pk__in=sessions).delete()
        audit(actor, "deactivate_account", user.username)


def reactivate_account(user: User, *, actor: Actor) -> None:
    with writing():
        if User.objects.filter(pk=user.pk, is_active=False).update(is_active=True):
            audit(actor, "reactivate_account", user.username)


def _step_down(user: User) -> None:
    if user.role != Role.OWNER or not user.is_active:
        return
    if not User.objects.filter(role=Role.OWNER, is_active=True).exclude(pk=user.pk).exists():
        raise RefusedError(f"{user.username} is the only owner. Make someone else an owner first.")
    # Links that they made and kept would be a way back to the role.
    Invitation.objects.filter(invited_by=user.username).delete()
    RecoveryLink.objects.filter(issued_by=user.username).delete()
