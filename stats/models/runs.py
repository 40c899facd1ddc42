"""What hosted play records."""

from django.db import models
from django.db.models import OuterRef
from django.db.models.functions import Least

from stats.core.database import UNCHECKED, JSONTextField
from stats.models.leaderboards import Leaderboard, Strike, struck_since
from stats.models.players import Player

#: The runs that have ended with no attempt, and so count on no leaderboard.
UNTRIED = models.Q(
    ~models.Q(ending="solved"),
    game="puzzle",
    attempts=0,
    mistakes=0,
    voided=False,
    ended_at__isnull=False,
)


class Outcome(models.Model):
    """What was played in one commit, until the projector has counted it."""

    at = models.DateTimeField()
    #: How many joins and reports of runs it holds.
    size = models.IntegerField()
    #: JSON; see ``stats.ingest.outcomes``.
    contents = models.TextField()
    #: A word has a row of its own, with its run's id here, so that it cannot be played twice.
    word = models.UUIDField(null=True)
    #: Outcomes from this id on have lost reports to newer ones, and are not whole until it is
    #: counted; see ``stats.ingest.thinning``.
    completes = models.BigIntegerField(null=True)

    class Meta:
        indexes = (
            models.Index(
                fields=("completes",),
                condition=models.Q(completes__isnull=False),
                name="completing_outcomes",
            ),
        )
        constraints = (
            models.UniqueConstraint(
                fields=("word",), condition=models.Q(word__isnull=False), name="one_pending_word"
            ),
        )

    def __str__(self) -> str:
        return f"{self.size} at {self.at}"


class RunQuerySet(models.QuerySet["Run"]):
    def counted(self) -> "RunQuerySet":
        return self.unstruck().filter(voided=False)

    def unstruck(self) -> "RunQuerySet":
        return self.filter(~struck_since("ended_at"), ~contains_struck_solve())


class Run(models.Model):
    """One session, kept up to date while it is played."""

    class Ending(models.TextChoices):
        OPEN = "open"
        SOLVED = "solved"
        ABANDONED = "abandoned"
        EXPIRED = "expired"
        CARRIED = "carried", "Solved by the group"

    class Game(models.TextChoices):
        PUZZLE = "puzzle"
        AREA = "area"
        WORD = "word"

    id = models.UUIDField(primary_key=True)
    #: Which of ``stats.rankings.results`` it has.
    game = models.CharField(max_length=8, choices=Game, db_default="puzzle", default=Game.PUZZLE)
    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, related_name="runs", **UNCHECKED)
    #: The UUID that played it, whatever has been merged since.
    player = models.ForeignKey(Player, models.CASCADE, related_name="runs", db_constraint=False)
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
    #: These five are an area's. A tainted run overlapped another, and sets no record.
    steps = models.BigIntegerField(null=True)
    actions = models.BigIntegerField(null=True)
    bonuses = models.IntegerField(null=True)
    #: Those that a win has confirmed, if any. For a win from before they were kept, all that its
    #: player had confirmed in the area.
    bonus_ids = JSONTextField(null=True)
    tainted = models.BooleanField(db_default=False, default=False)
    #: These two are the word game's, where each word is a run. A cracked code is one with no word.
    word = models.TextField(blank=True, db_default="", default="")
    hundredths = models.IntegerField(null=True)
    #: Solved faster than a person can. It counts until it is voided.
    flagged = models.BooleanField(db_default=False, default=False)
    voided = models.BooleanField(db_default=False, default=False)
    #: For a chain's run that staff did not void by itself: the void run that it contains.
    voided_with = models.UUIDField(null=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=("leaderboard", "release"), name="runs_by_release"),
            models.Index(
                fields=("leaderboard", "ended_at"),
                condition=models.Q(ended_at__isnull=False),
                name="runs_by_end",
            ),
            models.Index(fields=("ended_at",), condition=models.Q(flagged=True), name="flagged"),
            models.Index(fields=("ended_at",), condition=models.Q(voided=True), name="voided_runs"),
            models.Index(fields=("ended_at",), condition=UNTRIED, name="untried_runs"),
        )

    def __str__(self) -> str:
        return f"{self.player_id} on {self.leaderboard_id}: {self.ending}"


def contains_struck_solve(start: str = "started_at", end: str = "ended_at") -> models.Exists:
    """Whether a row is a chain's, and its player has a struck solve between these two columns.

    PostgreSQL makes a cheap join of it only while it has no subquery, and stands in no ``OR``.
    """
    strikes = Strike.objects.filter(
        models.Q(player=None) | models.Q(player=OuterRef("player")),
        chains=OuterRef("leaderboard"),
        covers_chain_runs=True,
        leaderboard__runs__player=OuterRef("player"),
        leaderboard__runs__ending=Run.Ending.SOLVED,
        leaderboard__runs__ended_at__gte=OuterRef(start),
        leaderboard__runs__ended_at__lte=Least("at", OuterRef(end)),
    )
    return models.Exists(strikes)


class UntriedCount(models.Model):
    """A player's ``UNTRIED`` runs at a puzzle under one release, once their own rows have gone."""

    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, related_name="+", **UNCHECKED)
    release = models.PositiveIntegerField()
    #: The UUID that played them, whatever has been merged since.
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_constraint=False)
    #: The date of the last strike before them, or 0. So a strike covers all of a row or none.
    after_strike = models.BigIntegerField()
    last_at = models.DateTimeField()
    starts = models.BigIntegerField()
    abandons = models.BigIntegerField()
    expiries = models.BigIntegerField()
    timeouts = models.BigIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("leaderboard", "release", "player", "after_strike"), name="one_count"
            ),
        )

    def __str__(self) -> str:
        return f"{self.starts} by {self.player_id} on {self.leaderboard_id}"
