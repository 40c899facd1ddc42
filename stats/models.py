from django.db import models
from django.utils import timezone

from stats.database import JSONTextField


class Player(models.Model):
    uuid = models.UUIDField(primary_key=True)
    name = models.CharField(max_length=64, blank=True)
    folded_name = models.CharField(max_length=200, blank=True, db_index=True)
    seen_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name or str(self.uuid)[:8]


class Leaderboard(models.Model):
    """What the public may know of an entry. It is written at each publish."""

    entry_id = models.CharField(primary_key=True, max_length=200)
    kind = models.CharField(max_length=100, blank=True)
    title = models.TextField(blank=True)
    #: False for an entry that has left the release, or that only an import has named.
    published = models.BooleanField(default=False)
    listed = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.title or self.entry_id


class Run(models.Model):
    """One session, kept up to date while it is played."""

    class Ending(models.TextChoices):
        OPEN = "open"
        SOLVED = "solved"
        ABANDONED = "abandoned"
        EXPIRED = "expired"
        CARRIED = "carried", "Solved by the group"

    id = models.UUIDField(primary_key=True)
    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, related_name="runs")
    player = models.ForeignKey(Player, models.CASCADE, related_name="runs")
    server = models.CharField(max_length=64)
    release = models.PositiveIntegerField()
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=16, choices=Ending)
    time_ms = models.BigIntegerField()
    attempts = models.BigIntegerField()
    mistakes = models.BigIntegerField()
    timeouts = models.BigIntegerField()
    progress = models.IntegerField()
    failed_steps = JSONTextField()

    def __str__(self) -> str:
        return f"{self.player_id} on {self.leaderboard_id}: {self.ending}"


class Totals(models.Model):
    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT)
    player = models.ForeignKey(Player, models.CASCADE)
    solves = models.BigIntegerField(default=0)
    best_time_ms = models.BigIntegerField(null=True)
    attempts = models.BigIntegerField(default=0)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.player_id} on {self.leaderboard_id}"


class ImportedTotal(Totals):
    """The most that one source, a server or an artifact, has ever reported."""

    source = models.CharField(max_length=200)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("source", "leaderboard", "player"), name="one_total_per_source"
            ),
        )


class Standing(Totals):
    """A player's runs and imported totals on one leaderboard, added up."""

    #: When the latest solve was counted; of two equal rows, the earlier ranks higher.
    reached_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("leaderboard", "player"), name="one_standing"),
        )


class AuditRecord(models.Model):
    """Who changed what. Names are text, so that a record outlives what it names."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.CharField(max_length=150)
    action = models.CharField(max_length=64)
    subject = models.TextField()
    before = JSONTextField(null=True)
    after = JSONTextField(null=True)

    def __str__(self) -> str:
        return f"{self.actor}: {self.action} {self.subject}"
