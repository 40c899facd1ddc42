"""Imported totals, their growth and their sources."""

from django.db import models

from stats.core.database import UNCHECKED, JSONTextField
from stats.models.leaderboards import Leaderboard
from stats.models.players import Player

#: No best time of this length or more is flagged in totals.
SUSPECT_MS = 1000


class Totals(models.Model):
    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, **UNCHECKED)
    player = models.ForeignKey(Player, models.CASCADE, **UNCHECKED)
    solves = models.BigIntegerField(default=0)
    best_time_ms = models.BigIntegerField(null=True)
    attempts = models.BigIntegerField(default=0)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.player_id} on {self.leaderboard_id}"


class ImportedTotal(Totals):
    """The most that one source, a server or an artifact, has reported since it was last wiped."""

    pk = models.CompositePrimaryKey("player", "leaderboard", "source")
    source = models.CharField(max_length=200)
    #: The best time of the first import, for which there is no date.
    undated_time_ms = models.BigIntegerField(null=True)
    #: A best time that looked impossible, and that staff found to be fair.
    fair_time_ms = models.BigIntegerField(null=True)

    class Meta:
        indexes = (
            models.Index(
                fields=("best_time_ms",),
                condition=models.Q(best_time_ms__lt=SUSPECT_MS),
                name="suspect_totals",
            ),
        )


class Growth(Totals):
    """What an imported total had gained when it was read again. It has a time if that fell."""

    class Cause(models.TextChoices):
        PLAYED = ""
        #: An export put it there, so it is counted already.
        CARRIED = "carried"
        #: The row began again from nothing. Its figures here are below zero.
        WIPED = "wiped"

    source = models.CharField(max_length=200)
    at = models.DateTimeField()
    cause = models.CharField(max_length=16, choices=Cause, blank=True, db_default="", default="")
    #: The source whose file had taken the place of this one's.
    copy_of = models.ForeignKey(
        "TotalsSource", models.DO_NOTHING, null=True, related_name="+", **UNCHECKED
    )

    class Meta:
        indexes = (
            models.Index(fields=("player",), name="growth_by_player"),
            models.Index(fields=("leaderboard", "at"), name="growth_by_date"),
        )


class TotalsSource(models.Model):
    """A linked server, or an imported artifact, whose totals the hub has."""

    #: The server's name, or else the artifact's id.
    source = models.CharField(max_length=200, unique=True)
    is_named = models.BooleanField(default=True)
    #: The ids of the artifacts that its totals came from.
    artifacts = JSONTextField(default=list)
    #: When its first totals came, and when they last grew.
    first_read_at = models.DateTimeField(null=True)
    changed_at = models.DateTimeField(null=True)
    #: When a link last read its files. None if it is not linked.
    checked_at = models.DateTimeField(null=True)
    #: Staff have said that it is no copy, whatever it has in common with other sources.
    separate = models.BooleanField(default=False)
    #: Its totals are still kept up to date, but count nowhere.
    removed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.source if self.is_named else f"Imported file {self.source[:8]}"


class Overlap(models.Model):
    """Two sources with one artifact id, and the evidence that one is a copy of the other."""

    earlier = models.ForeignKey(TotalsSource, models.CASCADE, related_name="+")
    later = models.ForeignKey(TotalsSource, models.CASCADE, related_name="overlaps")
    #: How often both have a solve by one player of one puzzle, and how often with the same time.
    common = models.IntegerField(default=0)
    alike = models.IntegerField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("earlier", "later"), name="one_overlap"),)

    def __str__(self) -> str:
        return f"{self.later} and {self.earlier}"

    @property
    def is_copy(self) -> bool:
        """Times agree to the millisecond by chance, but nowhere near one time in ten."""
        return 10 * self.alike >= self.common > 0
