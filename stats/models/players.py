"""Players, and those who have been erased."""

from django.db import models
from django.urls import reverse

from stats.core.database import UNCHECKED


class Player(models.Model):
    uuid = models.UUIDField(primary_key=True)
    name = models.CharField(max_length=64, blank=True, db_default="", default="")
    folded_name = models.CharField(max_length=200, blank=True, db_default="", default="")
    seen_at = models.DateTimeField(null=True)
    #: When a game server's usercache last had them under that name.
    named_at = models.DateTimeField(null=True)
    hidden = models.BooleanField(db_default=False, default=False)
    #: Whom this UUID's play counts for. That player is never merged themselves.
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="aliases", **UNCHECKED
    )

    class Meta:
        indexes = (
            models.Index(fields=("folded_name",), name="players_by_name"),
            models.Index(
                fields=("merged_into",),
                condition=models.Q(merged_into__isnull=False),
                name="merged_players",
            ),
        )

    def __str__(self) -> str:
        return self.name or str(self.uuid)[:8]

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.uuid])


class Erasure(models.Model):
    """A player of whom nothing may be recorded, known only by a hash of their UUID."""

    digest = models.BinaryField(primary_key=True)

    def __str__(self) -> str:
        return self.digest.hex()
