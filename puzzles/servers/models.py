"""Tables that were first released elsewhere keep the names that they had there."""

from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from puzzles.rules.space import Block, Box
from stats.core.database import JSONTextField

#: The one feature of a linked server's stream.
LINK = "link"
HEARTBEAT = timedelta(seconds=5)


class GameServerQuerySet(models.QuerySet["GameServer"]):
    def real(self) -> Self:
        return self.filter(is_example=False)

    def linked(self) -> Self:
        return self.filter(stream__features=[LINK])


class GameServer(models.Model):
    #: ``puzzles.servers.actions`` also refuses one that differs from another only by case. That is
    #: no constraint, since older databases may hold such pairs.
    name = models.CharField(max_length=64, unique=True)
    #: Blank until a token is issued, and again once it is revoked.
    token_hash = models.CharField(max_length=64, blank=True, db_index=True)
    #: It is there to run the example temple, and may well never connect.
    is_example = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = GameServerQuerySet.as_manager()

    class Meta:
        db_table = "play_gameserver"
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
    #: How many events of the batch after ``ack`` are committed, if it takes several turns.
    events_done = models.PositiveIntegerField(default=0)
    applied = models.BigIntegerField(default=0)
    last_effect = models.BigIntegerField(default=0)
    #: The last notice batch that its play has heard.
    cursor = models.BigIntegerField(default=0)
    release = models.PositiveIntegerField(default=0)
    features = JSONTextField(default=list)
    #: See ``puzzles.play.runtime.clock``.
    clock = models.BigIntegerField(default=0)
    clock_at = models.BigIntegerField(null=True)
    clock_offset = models.BigIntegerField(default=0)
    #: The hub's date up to which it has played all of this server's batches.
    delivered_date = models.BigIntegerField(db_default=0, default=0)
    connected = models.BooleanField(default=False)
    #: Whether its runs were counted as abandoned for want of a socket.
    lapsed = models.BooleanField(default=False)
    #: It comes from a backup, and its server has not yet shown whether batches are missing.
    restored = models.BooleanField(default=False)
    #: Batches are missing, so its players may have left; see ``puzzles.play.runtime.roll_call``.
    calls_roll = models.BooleanField(default=False)
    players = models.PositiveIntegerField(default=0)
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "play_stream"

    def __str__(self) -> str:
        return f"stream {self.name}"

    @property
    def is_linked(self) -> bool:
        return bool(self.features == [LINK])

    @property
    def online(self) -> bool:
        """A hub that was killed cannot clear ``connected``, so the heartbeat decides."""
        return self.connected and timezone.now() - self.seen_at < 3 * HEARTBEAT


class TerrainColumn(models.Model):
    """What a game server last reported of one chunk's blocks."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    world = models.CharField(max_length=200)
    x = models.IntegerField()
    z = models.IntegerField()
    contents = JSONTextField()

    class Meta:
        db_table = "play_terraincolumn"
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
        db_table = "play_itemframe"
        constraints = (
            models.UniqueConstraint(fields=("server", "world", "x", "y", "z"), name="one_frame"),
        )

    def __str__(self) -> str:
        return f"frame at {self.world} {self.x} {self.y} {self.z}"


class World(models.Model):
    """A world that was found in a server's folder."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    #: Bukkit's name for it.
    name = models.CharField(max_length=200)
    #: With dashes, in lower case. Blank if it is not known.
    uuid = models.CharField(max_length=36, blank=True)
    #: The server's main world. Only a whole list of a server's worlds has one.
    is_first = models.BooleanField(default=False)
    #: Its x, y and z, if they are known.
    spawn = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ("-is_first", "name")
        constraints = (models.UniqueConstraint(fields=("server", "name"), name="one_world"),)

    def __str__(self) -> str:
        return self.name


class WorldChunk(models.Model):
    """A chunk as it was last read from a server's files."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    world = models.CharField(max_length=200)
    x = models.IntegerField()
    z = models.IntegerField()
    #: Whatever lets its reader tell, from the files' headers, that it has not been saved since.
    stamp = models.CharField(max_length=200, blank=True)
    saved_at = models.DateTimeField(null=True)
    read_at = models.DateTimeField()
    #: ``import_world`` read it, so it cannot be read again unasked, and is never pruned.
    is_imported = models.BooleanField(default=False)
    #: Why nothing is known of its blocks, if nothing is.
    unknown = models.TextField(blank=True)
    #: A ``SavedChunk``; see ``puzzles.servers.blocks.packing``.
    contents = models.BinaryField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("server", "world", "x", "z"), name="one_world_chunk"),
        )

    def __str__(self) -> str:
        return f"{self.world} {self.x} {self.z}"


class ViewedChunk(models.Model):
    """A chunk of a linked server at which a builder has looked."""

    server = models.ForeignKey(GameServer, models.CASCADE, db_index=False)
    world = models.CharField(max_length=200)
    x = models.IntegerField()
    z = models.IntegerField()
    viewed_at = models.DateTimeField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("server", "world", "x", "z"), name="one_viewed_chunk"),
        )

    def __str__(self) -> str:
        return f"{self.world} {self.x} {self.z}"


class WorldRefresh(models.Model):
    """The last request that a linked server save its worlds, and that they be read again."""

    server = models.OneToOneField(GameServer, models.CASCADE, primary_key=True)
    asked_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    #: Whether the server saved first.
    has_saved = models.BooleanField(default=False)
    #: What fell short, as a sentence for the builder.
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"refresh of server {self.pk}"


class PlacedSchematic(models.Model):
    #: Null for every server, and for a hub that has none.
    server = models.ForeignKey(GameServer, models.CASCADE, null=True)
    name = models.CharField(max_length=200)
    world = models.CharField(max_length=200)
    #: Its lowest corner.
    x = models.IntegerField()
    y = models.IntegerField()
    z = models.IntegerField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    length = models.PositiveIntegerField()
    placed_at = models.DateTimeField(default=timezone.now)
    #: A ``Schematic``; see ``puzzles.servers.blocks.packing``.
    contents = models.BinaryField()

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    @property
    def box(self) -> Box:
        corner = Block(self.world, self.x, self.y, self.z)
        return Box.sized(corner, (self.width, self.height, self.length))


class PaintedBlock(models.Model):
    """A block that a builder painted. It is there for every server."""

    world = models.CharField(max_length=200)
    x = models.IntegerField()
    y = models.IntegerField()
    z = models.IntegerField()
    material = models.CharField(max_length=100)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("world", "x", "z", "y"), name="one_painted_block"),
        )

    def __str__(self) -> str:
        return f"{self.material} at {self.world} {self.x} {self.y} {self.z}"


class BlocksVersion(models.Model):
    """The one row that changes whenever chunks, worlds, schematics or paint do."""

    #: Random, since a count would repeat itself after a restore.
    mark = models.CharField(max_length=16)

    def __str__(self) -> str:
        return self.mark


class ExtensionFile(models.Model):
    """What one of Typewriter's extension jars says of its entries."""

    #: Null for every server, and for a hub that has none.
    server = models.ForeignKey(GameServer, models.CASCADE, null=True)
    file = models.CharField(max_length=500)
    #: Its size and date, as a link found them. Blank if it was imported.
    stamp = models.CharField(max_length=200, blank=True)
    #: These are blank, or 0, if the jar is broken.
    name = models.CharField(max_length=200, blank=True)
    version = models.CharField(max_length=200, blank=True)
    types = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, blank=True)
    #: Its ``extension.json``, packed with zlib.
    contents = models.BinaryField()
    #: Why it, or some of its types, cannot be read.
    problem = models.TextField(blank=True)

    class Meta:
        ordering = ("name", "pk")

    def __str__(self) -> str:
        return self.file

    @property
    def is_linked(self) -> bool:
        return bool(self.stamp)


class NoticeBatch(models.Model):
    """Notices for every game server's play, but that of their origin."""

    origin = models.BigIntegerField(null=True)
    #: A list of ``puzzles.rules.notices.Notice``, as JSON.
    notices = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "play_bulletin"

    def __str__(self) -> str:
        return f"notice batch {self.pk}"
