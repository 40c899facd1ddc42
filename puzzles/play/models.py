"""Play names entries and players by value, so that it outlives a draft and needs no joins."""

from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from stats.database import JSONTextField

HEARTBEAT = timedelta(seconds=5)


class GameServerQuerySet(models.QuerySet["GameServer"]):
    def real(self) -> Self:
        return self.filter(is_example=False)


class GameServer(models.Model):
    #: ``puzzles.play.servers`` also refuses one that differs from another only by case. That is
    #: no constraint, since older databases may hold such pairs.
    name = models.CharField(max_length=64, unique=True)
    #: Blank until a token is issued, and again once it is revoked.
    token_hash = models.CharField(max_length=64, blank=True, db_index=True)
    #: It is there to run the example temple, and may well never connect.
    is_example = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = GameServerQuerySet.as_manager()

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Stream(models.Model):
    """Where a game server's conversation with the hub stands, as of the last commit."""

    server = models.OneToOneField(GameServer, models.CASCADE, primary_key=True)
    #: The server's name for its current run.
    name = models.CharField(max_length=200, blank=True)
    #: Raised by each hello. A commit under an older one is refused.
    epoch = models.BigIntegerField(default=0)
    ack = models.BigIntegerField(default=0)
    applied = models.BigIntegerField(default=0)
    last_effect = models.BigIntegerField(default=0)
    #: The last bulletin that its play has heard.
    cursor = models.BigIntegerField(default=0)
    release = models.PositiveIntegerField(default=0)
    features = JSONTextField(default=list)
    #: See ``puzzles.play.clock``.
    clock = models.BigIntegerField(default=0)
    clock_at = models.BigIntegerField(null=True)
    clock_offset = models.BigIntegerField(default=0)
    connected = models.BooleanField(default=False)
    #: Whether its sessions were closed for want of a socket.
    lapsed = models.BooleanField(default=False)
    players = models.PositiveIntegerField(default=0)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"stream {self.name}"

    @property
    def online(self) -> bool:
        """A hub that was killed cannot clear ``connected``, so the heartbeat decides."""
        return self.connected and timezone.now() - self.seen_at < 3 * HEARTBEAT


class Pulse(models.Model):
    """One row, which says since when some hub process has been there to accept sockets."""

    up_since = models.DateTimeField()
    seen_at = models.DateTimeField()
    #: When a task last came from beat to a worker.
    worked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"up since {self.up_since}"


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
    """The players whom one turn changed; see ``puzzles.play.journal``."""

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


class Keepsake(models.Model):
    """What a player keeps from an area; see ``puzzles.rules.areas.keepsakes``."""

    player = models.UUIDField()
    name = models.TextField()
    value = JSONTextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("player", "name"), name="one_keepsake"),)

    def __str__(self) -> str:
        return f"{self.name} of {self.player}"


class TerrainColumn(models.Model):
    """What a game server last reported of one chunk's blocks."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    world = models.CharField(max_length=200)
    x = models.IntegerField()
    z = models.IntegerField()
    contents = JSONTextField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("server", "world", "x", "z"), name="one_column"),
        )

    def __str__(self) -> str:
        return f"{self.world} {self.x} {self.z}"


class ItemFrame(models.Model):
    """Apart from its chunk's blocks, since a click turns it."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    world = models.CharField(max_length=200)
    x = models.IntegerField()
    y = models.IntegerField()
    z = models.IntegerField()
    #: Blank for an empty frame.
    item = models.CharField(max_length=200, blank=True)
    rotation = models.PositiveSmallIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("server", "world", "x", "y", "z"), name="one_frame"),
        )

    def __str__(self) -> str:
        return f"frame at {self.world} {self.x} {self.y} {self.z}"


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


class Bulletin(models.Model):
    """Notices for every game server's play, but that of their origin."""

    origin = models.BigIntegerField(null=True)
    #: A list of ``puzzles.rules.notices.Notice``, as JSON.
    notices = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"bulletin {self.pk}"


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
    #: Blank for a solo solve.
    group = models.CharField(max_length=2000, blank=True)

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

    #: A ``puzzles.rules.ledger.GroupRecord``.
    record = JSONTextField()


class GroupSolve(GroupPuzzle):
    solved_at = models.DateTimeField(default=timezone.now)
