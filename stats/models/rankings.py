"""What is derived from runs and totals: standings, ranks and the feed."""

from typing import ClassVar

from django.db import models
from django.utils import timezone

from stats.core.database import UNCHECKED, JSONTextField
from stats.models.leaderboards import Leaderboard
from stats.models.players import Player
from stats.models.runs import Run
from stats.models.totals import Totals


class Recount(models.Model):
    """Standings that are still to be worked out afresh; see ``stats.rankings.recounts``."""

    #: The leaderboards' ids. With none, it is all that players with imported totals have.
    entries = JSONTextField(default=list)
    #: The hex digits of a UUID. The players below it are done.
    resume_at = models.CharField(max_length=32, default="0" * 32)

    def __str__(self) -> str:
        return ", ".join(self.entries) or "imported totals"


class _WholeStandings(models.Manager["Standing"]):
    def get_queryset(self) -> models.QuerySet["Standing"]:
        return super().get_queryset().filter(period="", server="")


class Standing(Totals):
    """A player's runs and imported totals on one leaderboard, added up within one scope."""

    pk = models.CompositePrimaryKey("player", "leaderboard", "period", "server")
    #: Blank for all time.
    period = models.CharField(max_length=10, blank=True)
    #: Blank for the whole network.
    server = models.CharField(max_length=200, blank=True)
    #: The dates of the latest solve and of the best time, in epoch milliseconds; 0 if unknown.
    reached_date = models.BigIntegerField(default=0)
    best_date = models.BigIntegerField(default=0)
    #: The rest are an area's or the word game's; see ``Scores``.
    entries = models.BigIntegerField(db_default=0, default=0)
    time_spent_ms = models.BigIntegerField(db_default=0, default=0)
    steps = models.BigIntegerField(db_default=0, default=0)
    actions = models.BigIntegerField(db_default=0, default=0)
    fewest_steps = models.BigIntegerField(null=True)
    fewest_actions = models.BigIntegerField(null=True)
    most_bonuses = models.IntegerField(null=True)
    words = models.BigIntegerField(db_default=0, default=0)
    codes = models.IntegerField(db_default=0, default=0)
    hundredths = models.BigIntegerField(db_default=0, default=0)
    best_hundredths = models.IntegerField(db_default=0, default=0)
    best_word = models.TextField(blank=True, db_default="", default="")

    in_every_scope: ClassVar[models.Manager["Standing"]] = models.Manager()
    #: Those of all time and the whole network.
    objects: ClassVar[_WholeStandings] = _WholeStandings()


class RankedPeriod(models.Model):
    """A day, week or month for which a leaderboard has standings; see ``period_rankings``."""

    class State(models.TextChoices):
        RANKING = "ranking"
        READY = "ready"
        #: Play is no longer added to it.
        DROPPING = "dropping"

    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, **UNCHECKED)
    period = models.CharField(max_length=10)
    #: The one in which its days were told apart. In any other, its standings are wrong.
    time_zone = models.CharField(
        max_length=64, db_default="", default=timezone.get_default_timezone_name
    )
    state = models.CharField(max_length=8, choices=State, default=State.RANKING)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("leaderboard", "period"), name="one_period"),
        )

    def __str__(self) -> str:
        return f"{self.leaderboard_id} in {self.period}"


class RankKey(models.Model):
    """A row of a ranking; see ``stats.rankings.rank_keys``."""

    key = models.BinaryField(primary_key=True)

    class Meta:
        db_table = "stats_place"

    def __str__(self) -> str:
        return self.key.hex()


class Bucket(models.Model):
    """How many places of a ranking lie from ``start`` up to the next bucket's."""

    start = models.BinaryField(primary_key=True)
    size = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.size} from {self.start.hex()}"


class Solve(models.Model):
    """The feed. Ids commit in order, so a reader follows it with a cursor."""

    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, db_constraint=False)
    #: The UUID that solved it, whatever has been merged since.
    player = models.ForeignKey(Player, models.CASCADE, db_constraint=False)
    #: None for solves seen as the growth of an imported total.
    run = models.ForeignKey(Run, models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    server = models.CharField(max_length=200)
    at = models.DateTimeField()
    count = models.BigIntegerField(default=1)
    time_ms = models.BigIntegerField(null=True)
    #: In the word game, as on its run.
    word = models.TextField(blank=True, db_default="", default="")
    hundredths = models.IntegerField(null=True)
    #: These three say how things stood when it was recorded. Nobody had solved the puzzle before:
    is_first = models.BooleanField(default=False)
    is_record = models.BooleanField(default=False)
    is_personal_best = models.BooleanField(default=False)

    class Meta:
        indexes = (
            models.Index(
                fields=("leaderboard",), condition=models.Q(is_record=True), name="marked_records"
            ),
        )

    def __str__(self) -> str:
        return f"{self.player_id} solved {self.leaderboard_id}"

    @property
    def solver(self) -> Player:
        return self.player.merged_into or self.player
