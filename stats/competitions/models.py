"""A competition's terms and its placings are the truth. Its entrants are derived from play."""

from datetime import datetime
from typing import NamedTuple, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from stats.core.database import UNCHECKED, JSONTextField
from stats.models import Player

SLUG_LENGTH, TITLE_LENGTH = 60, 100


class Entry(NamedTuple):
    """A puzzle, chain or area of a competition. It is kept, so that the result outlives it."""

    id: str
    title: str
    #: As ``Leaderboard.kind``.
    kind: str = ""


class Prize(NamedTuple):
    from_rank: int
    to_rank: int
    #: A console command, which the public must never see.
    command: str
    #: What the public is told of it.
    label: str = ""


class CompetitionQuerySet(models.QuerySet["Competition"]):
    def public(self) -> Self:
        return self.exclude(state=Competition.State.CANCELLED)

    def live(self) -> Self:
        """Those whose standings follow play and moderation."""
        return self.public().filter(frozen_at=None)


class Competition(models.Model):
    """One round. A competition that repeats has a row for each, and they share a ``series``."""

    class State(models.TextChoices):
        SCHEDULED = "scheduled"
        RUNNING = "running"
        CLOSING = "closing", "Waiting for the last figures"
        REVIEW = "review", "In review"
        FINAL = "final"
        CANCELLED = "cancelled"

    class Ranking(models.TextChoices):
        MOST_PUZZLES = "most_puzzles", "Most puzzles"
        FASTEST_TOTAL = "fastest_total", "Fastest total"
        MOST_SOLVES = "most_solves", "Most solves"

    class Repeat(models.TextChoices):
        NONE = "none", "Once"
        WEEK = "week", "Every week"
        MONTH = "month", "Every month"

    class Payment(models.TextChoices):
        #: The result is frozen as soon as nothing is left to review.
        AUTOMATIC = "automatic", "By themselves"
        CONFIRMED = "confirmed", "When staff confirm the result"

    #: It has room for a round's number.
    slug = models.SlugField(max_length=SLUG_LENGTH + 20, unique=True)
    title = models.CharField(max_length=TITLE_LENGTH)
    description = models.TextField(blank=True)
    #: Lists of the fields of ``Entry`` and of ``Prize``. Read ``entries`` and ``prizes``.
    stored_entries = JSONTextField(default=list)
    stored_prizes = JSONTextField(default=list)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    ranking = models.CharField(max_length=16, choices=Ranking, default=Ranking.MOST_PUZZLES)
    payment = models.CharField(max_length=16, choices=Payment, default=Payment.AUTOMATIC)
    #: Builders and the disqualified, who are not ranked.
    excluded_players = models.ManyToManyField(Player, related_name="+", blank=True)

    repeat = models.CharField(max_length=8, choices=Repeat, default=Repeat.NONE)
    #: The slug of its first round.
    series = models.CharField(max_length=SLUG_LENGTH, db_index=True)
    round = models.PositiveIntegerField(default=1)
    #: The dates that staff last chose. Later rounds follow from them, so that the 31st stays so.
    pattern_starts_at = models.DateTimeField()
    pattern_ends_at = models.DateTimeField()

    state = models.CharField(max_length=16, choices=State, default=State.SCHEDULED)
    #: From then on nothing changes its standings. It is final once they are all placings.
    frozen_at = models.DateTimeField(null=True)
    #: Raised when all its entrants must be worked out afresh or, once it is over, deleted.
    recounts_due = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    objects = CompetitionQuerySet.as_manager()

    class Meta:
        ordering = ("-starts_at", "-pk")
        indexes = (models.Index(fields=("state",), name="competitions_by_state"),)

    def __str__(self) -> str:
        return self.title if self.round == 1 else f"{self.title}, round {self.round}"

    def get_absolute_url(self) -> str:
        return reverse("competition", args=[self.slug])

    @property
    def entries(self) -> list[Entry]:
        return [Entry(*each) for each in self.stored_entries]

    @property
    def prizes(self) -> list[Prize]:
        return [Prize(*each) for each in self.stored_prizes]

    @property
    def is_final(self) -> bool:
        return self.state == self.State.FINAL

    @property
    def has_begun(self) -> bool:
        """By the clock, which may be ahead of ``state``. So is ``has_ended``."""
        return self.starts_at <= timezone.now()

    @property
    def has_ended(self) -> bool:
        return self.ends_at <= timezone.now()

    def prizes_for(self, rank: int) -> list[Prize]:
        return [prize for prize in self.prizes if prize.from_rank <= rank <= prize.to_rank]


class Progress(NamedTuple):
    """What a player has done on one entry during a competition."""

    solves: int = 0
    best_time_ms: int | None = None


class Figures(models.Model):
    #: How many of the entries they have solved, and how often in all.
    puzzles = models.IntegerField()
    solves = models.BigIntegerField()
    #: The sum of their best times. None if no solve has a time.
    total_time_ms = models.BigIntegerField(null=True)
    #: When they reached the score that they are ranked by, in epoch milliseconds.
    reached_date = models.BigIntegerField()
    #: The fields of ``Progress`` for each of the competition's entries, in their order.
    progress = JSONTextField()

    class Meta:
        abstract = True


class Entrant(Figures):
    """A player's live standing. Their rank is that of a ``RankKey``; see ``scoring``."""

    pk = models.CompositePrimaryKey("competition", "player")
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="+", **UNCHECKED)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", **UNCHECKED)
    #: Their key, less its prefix. Empty while they have solved only a part of a chain.
    position = models.BinaryField()
    #: By entry id, chains' puzzles included, the fields of ``scoring.Solves``.
    tally = JSONTextField()

    def __str__(self) -> str:
        return f"{self.player_id} in competition {self.competition_id}"


class Placing(Figures):
    """A row of a frozen result."""

    competition = models.ForeignKey(Competition, models.CASCADE, "placings", db_index=False)
    rank = models.PositiveIntegerField()
    #: None, with no name, once they have been erased.
    player = models.ForeignKey(Player, models.SET_NULL, "placings", null=True)
    name = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ("rank",)
        constraints = (models.UniqueConstraint(fields=("competition", "rank"), name="one_placing"),)

    def __str__(self) -> str:
        return f"{self.rank}. {self.name}"


class ServerWindow(models.Model):
    """Which of a server's figures a competition takes; see ``windows``."""

    competition = models.ForeignKey(Competition, models.CASCADE, "windows", db_index=False)
    server = models.CharField(max_length=200)
    #: Staff have left it out, as they might a builders' server.
    excluded = models.BooleanField(default=False)
    #: When the hub first had its totals as they stood after the start.
    opened_at = models.DateTimeField(null=True)
    #: When the hub had its last figures, or staff stopped waiting for them.
    closed_at = models.DateTimeField(null=True)
    given_up = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("competition", "server"), name="one_window"),
        )

    def __str__(self) -> str:
        return f"{self.server} in competition {self.competition_id}"


class DatedSolve(models.Model):
    """When a linked server says that a player last solved a puzzle, kept near a start or an end."""

    competition = models.ForeignKey(Competition, models.CASCADE, "+")
    server = models.CharField(max_length=200)
    player = models.ForeignKey(Player, models.CASCADE, "+")
    entry = models.CharField(max_length=200)
    #: The date of the ``Growth`` that holds that solve.
    read_at = models.DateTimeField()
    solved_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.player_id} solved {self.entry} at {self.solved_at}"


class TrialPeriod(models.Model):
    """While one server tried out its own version of an entry. Play there was a builder's test."""

    server = models.CharField(max_length=64)
    entry = models.CharField(max_length=200, db_index=True)
    since = models.DateTimeField()
    until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.entry} on {self.server}"

    def holds(self, moment: datetime) -> bool:
        return self.since <= moment and (self.until is None or moment < self.until)
