"""What the hub knows of each linked server. An *item* is an entry, a page's header or a snippet."""

from django.db import models
from django.utils import timezone

from puzzles.client.link.frames import FEATURE
from puzzles.formats.typewriter import limits
from stats.database import JSONTextField


class LinkQuerySet(models.QuerySet["Link"]):
    def current(self) -> "LinkQuerySet":
        """Not those of servers that have since connected for hosted play."""
        return self.filter(server__stream__features=[FEATURE]).select_related("server__stream")


class Link(models.Model):
    server = models.OneToOneField("play.GameServer", models.CASCADE, primary_key=True)
    #: Raised by whatever may change what is to be written.
    version = models.PositiveIntegerField(default=0)
    adopted_at = models.DateTimeField(null=True)

    #: The release at first contact, until a publish changes something for the server.
    dormant_since = models.PositiveIntegerField(null=True)
    #: Items of which the server knows better than release ``held_at``, or any before it.
    held = JSONTextField(default=list)
    held_at = models.PositiveIntegerField(default=0)
    #: For each snippet, the hub's values that are not for this server, such as another's own.
    apart = JSONTextField(default=dict)
    #: The release that staff have said to write, even if it leaves the server no page.
    allowed_release = models.PositiveIntegerField(default=0)
    #: The digest, or None for a removal, of each file that the agent has been told to write.
    sent = JSONTextField(default=dict)
    #: What the hub's writes replaced, of items that Typewriter has not reloaded.
    replaced = JSONTextField(default=dict)

    written_at = models.DateTimeField(null=True)
    #: Counts the times that files were written; ``reloaded`` and ``reload_asked`` follow it.
    writes = models.PositiveIntegerField(default=0)
    reloaded = models.PositiveIntegerField(default=0)
    reload_asked = models.PositiveIntegerField(default=0)
    reloads_at_once = models.BooleanField(default=True)

    rcon = models.BooleanField(default=False)
    staging = models.BooleanField(default=False)
    #: What is wrong, as the agent says it.
    troubles = JSONTextField(default=list)
    #: What keeps the hub from writing, other than ``staging``.
    obstacles = JSONTextField(default=list)

    #: The ids of its Puzzle Artifacts.
    artifacts = JSONTextField(default=list)
    #: The digest of each statistics file that has been read whole.
    read = JSONTextField(default=dict)
    read_at = models.DateTimeField(null=True)

    objects = LinkQuerySet.as_manager()

    def __str__(self) -> str:
        return self.server.name

    @property
    def actor(self) -> str:
        """The author of what comes from the server."""
        return f"server {self.server.name}"

    @property
    def reload_due(self) -> bool:
        return self.reloaded < self.writes

    def holds(self, release: int) -> set[str]:
        """A later release was published from a draft that had the server's edits."""
        return set(self.held) if release <= self.held_at else set()

    def hold(self, items: set[str], release: int) -> None:
        self.held, self.held_at = sorted(self.holds(release) | items), release

    def save_changed(self) -> None:
        self.version += 1
        self.save()


class ServerFile(models.Model):
    """A page or snippets.yml as it was last read: the base of the next three-way merge."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="files")
    path = models.CharField(max_length=limits.PATH_LENGTH)
    digest = models.CharField(max_length=64)
    content = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("link", "path"), name="one_server_file"),)

    def __str__(self) -> str:
        return self.path


class Conflict(models.Model):
    """An item that changed on both sides. Each keeps its own until staff choose."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="conflicts")
    item = models.CharField(max_length=600)
    #: What the server had before; None is nothing.
    base = JSONTextField(null=True)
    found_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=("link", "item"), name="one_conflict"),)

    def __str__(self) -> str:
        return self.item


class Arrival(models.Model):
    """An entry as a linked server last had it."""

    entry = models.OneToOneField("content.Entry", models.CASCADE, primary_key=True)
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"arrival of {self.entry_id}"


class CarriedTotal(models.Model):
    """The part of a server's totals that an export put there, and that is counted already."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="carried")
    player = models.ForeignKey(
        "stats.Player", models.CASCADE, db_constraint=False, related_name="+"
    )
    entry = models.CharField(max_length=limits.ID_LENGTH)
    attempts = models.BigIntegerField()
    solves = models.BigIntegerField()
    best_time_ms = models.BigIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("link", "player", "entry"), name="one_carried_total"),
        )

    def __str__(self) -> str:
        return f"{self.player_id} on {self.entry}"


class Reset(models.Model):
    """A reset for the server's console. It is handed over once, as a repeat could pay twice."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="resets")
    player = models.ForeignKey("stats.Player", models.CASCADE, related_name="+")
    puzzle = models.CharField(max_length=limits.ID_LENGTH)
    asked_at = models.DateTimeField(default=timezone.now)
    handed_over = models.BooleanField(default=False)
    answer = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"reset of {self.puzzle}"
