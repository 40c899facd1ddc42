"""Leaderboards, where their figures come from, and what staff have struck out."""

from django.db import models
from django.urls import reverse

from stats.core.database import UNCHECKED, JSONTextField
from stats.models.players import Player


class Leaderboard(models.Model):
    """What the public may know of an entry. It is written at each publish."""

    entry_id = models.CharField(primary_key=True, max_length=200)
    kind = models.CharField(max_length=100, blank=True)
    title = models.TextField(blank=True)
    #: False for an entry that has left the release, or that only an import has named.
    published = models.BooleanField(default=False)
    listed = models.BooleanField(default=True)
    #: A chain's puzzles, by entry id, in order.
    steps = JSONTextField(default=list)
    #: That of its page.
    chapter = models.TextField(blank=True, db_default="", default="")
    description = models.TextField(blank=True, db_default="", default="")
    #: The drawing of its kind, as an SVG path. Without one, the kind's initials are shown.
    mark = models.TextField(blank=True, db_default="", default="")

    def __str__(self) -> str:
        return self.title or self.entry_id

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.entry_id])


class Source(models.Model):
    """A server, or an artifact, from which a leaderboard has solves."""

    leaderboard = models.ForeignKey(
        Leaderboard, models.PROTECT, related_name="sources", **UNCHECKED
    )
    name = models.CharField(max_length=200)
    #: It gave totals, not runs.
    imported = models.BooleanField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("leaderboard", "name", "imported"), name="one_source"),
        )

    def __str__(self) -> str:
        return self.name


class PendingRename(models.Model):
    """A server whose rows still have its old name in part; see ``stats.ingest.renames``."""

    old = models.CharField(max_length=200)
    new = models.CharField(max_length=200)

    def __str__(self) -> str:
        return f"{self.old} to {self.new}"


class Strike(models.Model):
    """What was recorded on a leaderboard up to a moment does not count."""

    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, related_name="strikes")
    #: The UUID that played it. None is everyone: the board was cleared.
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="strikes")
    at = models.DateTimeField()
    #: The chains that had this puzzle then, whose solves in the feed were made of these.
    chains = models.ManyToManyField(Leaderboard, related_name="+")
    #: Whether it also covers the hosted runs of those chains. An older hub's strike does not.
    covers_chain_runs = models.BooleanField(db_default=False, default=False)

    def __str__(self) -> str:
        return f"{self.player_id or 'everyone'} on {self.leaderboard_id}"


def struck_since(date: str) -> models.Exists:
    """Whether a row of a player's on a leaderboard, with its date in this column, is struck out."""
    theirs = models.Q(player=None) | models.Q(player=models.OuterRef("player"))
    strikes = Strike.objects.filter(theirs, leaderboard=models.OuterRef("leaderboard"))
    return models.Exists(strikes.filter(at__gte=models.OuterRef(date)))
