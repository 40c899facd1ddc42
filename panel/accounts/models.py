from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.TextChoices):
    OWNER = "owner"
    PUBLISHER = "publisher"
    EDITOR = "editor"
    MODERATOR = "moderator"
    VIEWER = "viewer"


class User(AbstractUser):
    role = models.CharField(max_length=16, choices=Role, default=Role.VIEWER)

    def save(self, *args: Any, **kwargs: Any) -> None:
        # ``createsuperuser`` is the way back in for an owner who is locked out.
        if self._state.adding and self.is_superuser:
            self.role = Role.OWNER
        super().save(*args, **kwargs)


class Invitation(models.Model):
    """A link that creates one account."""

    token_hash = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=16, choices=Role)
    #: Blank on the link that ``serve`` prints for the first owner.
    invited_by = models.CharField(max_length=150, blank=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"invitation as {self.role}"
