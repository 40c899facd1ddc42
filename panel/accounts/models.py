from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from panel.accounts.limits import Limits


class Role(models.TextChoices):
    OWNER = "owner"
    PUBLISHER = "publisher"
    EDITOR = "editor"
    MODERATOR = "moderator"
    VIEWER = "viewer"


class Limited(models.Model):
    """What an editor is held to. Other roles keep these values, and are not bound by them."""

    role: "models.CharField[str, str]"
    #: With none, every chapter. A chapter includes those inside it.
    chapters = models.JSONField(default=list, blank=True)
    texts_only = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def limits(self) -> Limits | None:
        if self.role == Role.EDITOR and (self.chapters or self.texts_only):
            return Limits(tuple(self.chapters), self.texts_only)
        return None


class User(AbstractUser, Limited):
    role = models.CharField(max_length=16, choices=Role, default=Role.VIEWER)

    def __str__(self) -> str:
        return self.username

    def save(self, *args: Any, **kwargs: Any) -> None:
        # ``createsuperuser`` is the way back in for an owner who is locked out.
        if self._state.adding and self.is_superuser:
            self.role = Role.OWNER
        super().save(*args, **kwargs)


class Invitation(Limited):
    """A link that creates one account."""

    token_hash = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=16, choices=Role)
    #: Whom it is meant for, so that an owner can tell open links apart.
    note = models.CharField(max_length=100, blank=True)
    #: Blank on the link that ``serve`` prints for the first owner.
    invited_by = models.CharField(max_length=150, blank=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"invitation as {self.role}"


class RecoveryLink(models.Model):
    """A link that sets one account's password, once."""

    user = models.OneToOneField(User, models.CASCADE)
    token_hash = models.CharField(max_length=64, unique=True)
    issued_by = models.CharField(max_length=150)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"recovery of {self.user}"


class ApiToken(models.Model):
    """Lets a script use the API as its user, with their role and limits at each request."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"{self.name} ({self.user})"
