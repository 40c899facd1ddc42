"""Play names entries and players by value, so that it outlives a draft and needs no joins."""

from typing import Self

from django.db import models
from django.utils import timezone

from puzzles.rules.texts.rewards import summary_of
from puzzles.servers.models import GameServer
from stats.core.database import JSONTextField


class HubHeartbeat(models.Model):
    """One row, which says since when some hub process has been there to accept sockets."""

    up_since = models.DateTimeField()
    seen_at = models.DateTimeField()
    #: When a task last came from beat to a worker.
    worked_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "play_pulse"

    def __str__(self) -> str:
        return f"up since {self.up_since}"


class CommitTurn(models.Model):  # noqa: DJ008 - it has no rows
    """On PostgreSQL, hub processes that have clashed take turns by locking this table."""


class Presence(models.Model):
    """A player on a game server. Their state is in its ``JournalPage`` rows."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    player = models.UUIDField(db_index=True)
    #: When the first of their lifespans ends, on the server's clock.
    lifespan_at = models.BigIntegerField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("server", "player"), name="one_presence"),)
        indexes = (
            models.Index(
                fields=("server", "lifespan_at"),
                condition=models.Q(lifespan_at__isnull=False),
                name="lifespans",
            ),
        )

    def __str__(self) -> str:
        return f"{self.player} on {self.server_id}"


class JournalPage(models.Model):
    """The players whom one turn changed; see ``puzzles.play.storage.journal``."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    #: Its place in the ring.
    slot = models.PositiveSmallIntegerField()
    number = models.BigIntegerField()
    #: Each ``puzzles.rules.state.Player`` by their UUID, as JSON.
    states = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("server", "slot"), name="one_page"),)

    def __str__(self) -> str:
        return f"page {self.number} of {self.server_id}"


class PendingDelay(models.Model):
    id = models.UUIDField(primary_key=True)
    server = models.ForeignKey(GameServer, models.CASCADE)
    player = models.UUIDField(db_index=True)
    #: A ``puzzles.rules.state.Delay``, as JSON.
    state = models.TextField()

    def __str__(self) -> str:
        return str(self.id)


class AreaRecord(models.Model):
    """The state of an area on a game server."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    area = models.CharField(max_length=200)
    #: A ``puzzles.rules.areas.state.AreaState``, as JSON.
    state = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("server", "area"), name="one_area_record"),)

    def __str__(self) -> str:
        return f"{self.area} on {self.server_id}"


class PlayerAreaData(models.Model):
    """What a player keeps from an area; see ``puzzles.rules.areas.player_data``."""

    player = models.UUIDField()
    name = models.TextField()
    value = JSONTextField()

    class Meta:
        db_table = "play_keepsake"
        constraints = (models.UniqueConstraint(fields=("player", "name"), name="one_keepsake"),)

    def __str__(self) -> str:
        return f"{self.name} of {self.player}"


class SentEffect(models.Model):
    """A numbered effect that its server has not yet applied: the outbox."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    number = models.BigIntegerField()
    effect = JSONTextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("server", "number"), name="one_effect"),)

    def __str__(self) -> str:
        return f"effect {self.number}"


class HeldReward(models.Model):
    """An effect that waits for its player's next join, on any server."""

    player = models.UUIDField(db_index=True)
    effect = JSONTextField()

    def __str__(self) -> str:
        return f"{self.effect['type']} for {self.player}"


class WithheldReward(models.Model):
    """An effect that may have been applied already. It waits for staff to release or discard it."""

    class Cause(models.TextChoices):
        RESTORE = "restore", "A backup was restored"
        SERVER_GONE = "server_gone", "Its server was removed or linked"

    player = models.UUIDField(db_index=True)
    effect = JSONTextField()
    cause = models.CharField(max_length=16, choices=Cause, default=Cause.RESTORE)
    withheld_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.effect['type']} for {self.player}"

    @property
    def summary(self) -> str:
        return summary_of(self.effect)


class PrizePaymentQuerySet(models.QuerySet["PrizePayment"]):
    def unconfirmed(self) -> Self:
        """Those of which their server may yet say what became."""
        State, Doubt = PrizePayment.State, PrizePayment.Doubt  # noqa: N806 - they are classes
        is_overdue = models.Q(state=State.UNSURE, doubt=Doubt.NO_ANSWER)
        return self.filter(models.Q(state=State.SENT) | is_overdue)


class PrizePayment(models.Model):
    """One command of a prize, for one winner. One that may have run is never sent again unasked."""

    class State(models.TextChoices):
        WAITING = "waiting"
        #: One server has it, and has not said what came of it.
        SENT = "sent"
        PAID = "paid"
        UNSURE = "unsure"
        #: The console refused it, so it did not run.
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Doubt(models.TextChoices):
        NO_ANSWER = "no_answer"
        UNCLEAR_ANSWER = "unclear_answer"
        RESTORE = "restore"
        SERVER_GONE = "server_gone"

    competition = models.ForeignKey(
        "competitions.Competition", models.CASCADE, related_name="prize_payments"
    )
    player = models.ForeignKey("stats.Player", models.CASCADE, related_name="+")
    rank = models.PositiveIntegerField()
    label = models.CharField(max_length=200, blank=True)
    #: One line, with its placeholders.
    command = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    #: Why it is unsure, while it is.
    doubt = models.CharField(max_length=16, choices=Doubt, blank=True)
    changed_at = models.DateTimeField(default=timezone.now)
    #: How often it has been sent, which tells a late answer from that to the last time.
    attempt = models.PositiveIntegerField(default=0)
    #: Where it was last sent.
    server = models.ForeignKey(GameServer, models.SET_NULL, null=True, related_name="+")
    #: Its ``SentEffect`` on a hosted server, which is deleted once that server has run it.
    effect_number = models.BigIntegerField(null=True)
    #: What a linked server's console last said to it.
    answer = models.TextField(blank=True)
    #: Who marked it as paid, or cancelled it.
    settled_by = models.CharField(max_length=150, blank=True)

    objects = PrizePaymentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.label or self.command


class Restore(models.Model):
    """A backup was restored. Prizes that were due by then may have been paid since it was made."""

    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"restore at {self.at}"


class Capture(models.Model):
    """The editor's request for the next block that a player clicks."""

    player = models.UUIDField()
    block = JSONTextField(null=True)
    asked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"capture {self.pk}"


class Fact(models.Model):
    """A fact's value for one group. A zero is kept, so that an import cannot undo a reset."""

    entry = models.CharField(max_length=200)
    group = models.CharField(max_length=2000, db_index=True)
    value = models.IntegerField()
    updated_at = models.DateTimeField()
    #: The name of the server that wrote it; blank for the panel and for imports that name none.
    origin = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("entry", "group"), name="one_fact"),)

    def __str__(self) -> str:
        return f"{self.entry}[{self.group}] = {self.value}"


class FactBeforeMerge(models.Model):
    """A player's fact as it was before a merge replaced it, for an unmerge to put back."""

    #: The UUID whose merge it was.
    merged = models.UUIDField(db_index=True)
    player = models.UUIDField()
    entry = models.CharField(max_length=200)
    value = models.IntegerField(default=0)
    #: Null if they had none.
    updated_at = models.DateTimeField(null=True)
    origin = models.CharField(max_length=64, blank=True)
    #: The ``updated_at`` of the value that took its place.
    replaced_by = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.entry}[{self.player}] was {self.value}"


class ChainProgress(models.Model):
    """The puzzle that a player has reached in a chain."""

    player = models.UUIDField()
    chain = models.CharField(max_length=200)
    puzzle = models.CharField(max_length=200)
    started_at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("player", "chain"), name="one_chain_step"),)
        verbose_name_plural = "chain progress"

    def __str__(self) -> str:
        return f"{self.player} at {self.puzzle} of {self.chain}"


class Completion(models.Model):
    """A solve that lasts: of a shared puzzle, or of one that is solved once."""

    player = models.UUIDField()
    puzzle = models.CharField(max_length=200)
    #: The group that the player was last seen in. Blank for a solo solve.
    group = models.CharField(max_length=2000, blank=True)
    #: That group has been reset since. The completion goes if the player turns out to be in it.
    reopened = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("player", "puzzle"), name="one_completion"),)
        indexes = (models.Index(fields=("puzzle", "group")),)

    def __str__(self) -> str:
        return f"{self.player} completed {self.puzzle}"


class GroupPuzzle(models.Model):
    group = models.CharField(max_length=2000)
    puzzle = models.CharField(max_length=200)

    class Meta:
        abstract = True
        constraints = (models.UniqueConstraint(fields=("group", "puzzle"), name="one_%(class)s"),)

    def __str__(self) -> str:
        return f"{self.group} on {self.puzzle}"


class GroupBoard(GroupPuzzle):
    """A group's progress on a shared puzzle."""

    #: A ``puzzles.rules.engine.shared_store.GroupRecord``.
    record = JSONTextField()


class GroupSolve(GroupPuzzle):
    solved_at = models.DateTimeField(default=timezone.now)
    #: Set by a restore. Until then, the reward of a member who was away is withheld.
    in_doubt_until = models.DateTimeField(null=True)
