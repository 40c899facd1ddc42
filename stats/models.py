"""Runs, imported totals and strikes are the truth. Standings, places and buckets are derived.

The projector writes most of these tables many times a second, so they have few indexes and their
references are not checked by the database: only ``ingest`` and ``actions`` write them.
"""

from typing import Any, ClassVar

from django.db import models
from django.urls import reverse
from django.utils import timezone

from stats.core.database import JSONTextField

_UNCHECKED: dict[str, Any] = {"db_index": False, "db_constraint": False}
#: No best time of this length or more is flagged in totals.
SUSPECT_MS = 1000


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
        "self", models.CASCADE, null=True, related_name="aliases", **_UNCHECKED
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

    def __str__(self) -> str:
        return self.title or self.entry_id

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.entry_id])


class Source(models.Model):
    """A server, or an artifact, from which a leaderboard has solves."""

    leaderboard = models.ForeignKey(
        Leaderboard, models.PROTECT, related_name="sources", **_UNCHECKED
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


def struck_since(date: str) -> models.Exists:
    """Whether a row of a player's on a leaderboard, with its date in this column, is struck out."""
    theirs = models.Q(player=None) | models.Q(player=models.OuterRef("player"))
    strikes = Strike.objects.filter(theirs, leaderboard=models.OuterRef("leaderboard"))
    return models.Exists(strikes.filter(at__gte=models.OuterRef(date)))


class Outcome(models.Model):
    """What was played in one commit, until the projector has counted it."""

    at = models.DateTimeField()
    #: How many joins and reports of runs it holds.
    size = models.IntegerField()
    #: JSON; see ``stats.ingest.outcomes``.
    contents = models.TextField()
    #: A word has a row of its own, with its run's id here, so that it cannot be played twice.
    word = models.UUIDField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("word",), condition=models.Q(word__isnull=False), name="one_pending_word"
            ),
        )

    def __str__(self) -> str:
        return f"{self.size} at {self.at}"


class _RunQuerySet(models.QuerySet["Run"]):
    def counted(self) -> "_RunQuerySet":
        return self.filter(~struck_since("ended_at"), voided=False)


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
    #: Which of ``stats.ingest.results`` it has.
    game = models.CharField(max_length=8, choices=Game, db_default="puzzle", default=Game.PUZZLE)
    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, related_name="runs", **_UNCHECKED)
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
    #: These four are an area's. A tainted run overlapped another, and sets no record.
    steps = models.BigIntegerField(null=True)
    actions = models.BigIntegerField(null=True)
    bonuses = models.IntegerField(null=True)
    tainted = models.BooleanField(db_default=False, default=False)
    #: These two are the word game's, where each word is a run. A cracked code is one with no word.
    word = models.TextField(blank=True, db_default="", default="")
    hundredths = models.IntegerField(null=True)
    #: Solved faster than a person can. It counts until it is voided.
    flagged = models.BooleanField(db_default=False, default=False)
    voided = models.BooleanField(db_default=False, default=False)

    objects = _RunQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=("leaderboard", "release"), name="runs_by_release"),
            models.Index(
                fields=("leaderboard", "ended_at"),
                condition=models.Q(ended_at__isnull=False),
                name="runs_by_end",
            ),
            models.Index(fields=("ended_at",), condition=models.Q(flagged=True), name="flagged"),
        )

    def __str__(self) -> str:
        return f"{self.player_id} on {self.leaderboard_id}: {self.ending}"


class Totals(models.Model):
    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, **_UNCHECKED)
    player = models.ForeignKey(Player, models.CASCADE, **_UNCHECKED)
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
        "TotalsSource", models.DO_NOTHING, null=True, related_name="+", **_UNCHECKED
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


class Strike(models.Model):
    """What was recorded on a leaderboard up to a moment does not count."""

    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, related_name="strikes")
    #: The UUID that played it. None is everyone: the board was cleared.
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="strikes")
    at = models.DateTimeField()
    #: The chains that had this puzzle then, whose solves in the feed were made of these.
    chains = models.ManyToManyField(Leaderboard, related_name="+")

    def __str__(self) -> str:
        return f"{self.player_id or 'everyone'} on {self.leaderboard_id}"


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

    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, **_UNCHECKED)
    period = models.CharField(max_length=10)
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
    run = models.ForeignKey(Run, models.DO_NOTHING, null=True, related_name="+", **_UNCHECKED)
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

    def __str__(self) -> str:
        return f"{self.player_id} solved {self.leaderboard_id}"

    @property
    def solver(self) -> Player:
        return self.player.merged_into or self.player


class SiteSettings(models.Model):
    """One row. A blank colour leaves the default."""

    name = models.CharField(max_length=60, default="Puzzlehub")
    accent_light = models.CharField("accent colour on light pages", max_length=7, blank=True)
    accent_dark = models.CharField("accent colour on dark pages", max_length=7, blank=True)

    def __str__(self) -> str:
        return self.name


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
