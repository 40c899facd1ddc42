"""What the hub knows of each linked server. An *item* is an entry, a page's header or a snippet."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import models
from django.utils import timezone

from puzzles.client.link.faults import Kind
from puzzles.client.link.frames import STAGING, is_page
from puzzles.formats.typewriter import limits
from puzzles.servers.models import LINK
from stats.core.database import JSONTextField

#: How the name of an author that is a server begins.
ACTOR = "server "
#: Parts of items: for each item some of its fields, or None for the whole of it.
Parts = dict[str, list[str] | None]


def joined(parts: Parts, more: Mapping[str, Collection[str] | None]) -> Parts:
    both = dict(parts)
    for item, fields in more.items():
        known = both.get(item, [])
        both[item] = None if known is None or fields is None else sorted({*known, *fields})
    return both


class LinkQuerySet(models.QuerySet["Link"]):
    def current(self) -> "LinkQuerySet":
        """Not those of servers that have since connected for hosted play."""
        return self.filter(server__stream__features=[LINK]).select_related("server__stream")

    def light(self) -> "LinkQuerySet":
        """Without the columns that grow with the server's pages."""
        return self.defer("held", "apart", "replaced", "undone")


class Link(models.Model):
    server = models.OneToOneField("servers.GameServer", models.CASCADE, primary_key=True)
    #: Raised by whatever may change what is to be written.
    version = models.PositiveIntegerField(default=0)
    #: The version for which that was last worked out.
    planned_version = models.PositiveIntegerField(default=0)
    adopted_at = models.DateTimeField(null=True)

    #: The release at first contact, until a publish changes something for the server.
    dormant_since = models.PositiveIntegerField(null=True)
    #: The ``Parts`` of which the server knows better than release ``held_at``.
    held = JSONTextField(default=dict)
    held_at = models.PositiveIntegerField(default=0)
    #: For each snippet, the hub's values that are not for this server, such as another's own.
    apart = JSONTextField(default=dict)
    #: The release that staff have said to write, even if it leaves the server no page.
    allowed_release = models.PositiveIntegerField(default=0)
    #: The digest, or None for a removal, of each file that the agent has been told to write.
    sent = JSONTextField(default=dict)
    #: For each item, the earlier values that Typewriter's panel may still have, the oldest first.
    replaced = JSONTextField(default=dict)
    #: Whether ``replaced`` has been given the versions from before the link.
    history_read = models.BooleanField(default=False)
    #: Held items as they were before the panel put them back, until they are written again.
    undone = JSONTextField(default=dict)
    #: The names of what the panel last put back or dropped, until staff dismiss them.
    put_back = JSONTextField(default=list)
    put_back_at = models.DateTimeField(null=True)
    #: Whether it has pages or edits that the live release lacks.
    is_ahead = models.BooleanField(default=False)
    #: Whether the live release has changes for it that wait for a publish, or for staff's word.
    is_waiting = models.BooleanField(default=False)

    written_at = models.DateTimeField(null=True)
    #: Counts the changes that need a reload; ``reloaded`` and ``reload_asked`` follow it.
    writes = models.PositiveIntegerField(default=0)
    reloaded = models.PositiveIntegerField(default=0)
    reload_asked = models.PositiveIntegerField(default=0)
    reloads_at_once = models.BooleanField(default=True)

    #: These are as the agent last reported them.
    agent = models.PositiveIntegerField(default=1)
    has_console = models.BooleanField(default=False)
    has_log = models.BooleanField(default=False)
    staging = models.BooleanField(default=False)
    stopped = models.BooleanField(default=False)
    minecraft = models.CharField(max_length=20, blank=True)
    #: What is wrong: pairs of a ``Kind`` and a text.
    troubles = JSONTextField(default=list)
    #: Since when its files have been out of the agent's reach.
    down_since = models.DateTimeField(null=True)
    #: What keeps the hub from writing.
    obstacles = JSONTextField(default=list)
    #: The paths of the files that are read as Windows-1252.
    not_unicode = JSONTextField(default=list)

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
        return ACTOR + self.server.name

    @property
    def reload_due(self) -> bool:
        return self.reloaded < self.writes

    @property
    def is_writing(self) -> bool:
        """Whether the agent has been told to change a file that the game loads."""
        return not all(is_page(path, STAGING) for path in self.sent)

    def trouble(self, *kinds: Kind) -> str:
        return next((str(text) for kind, text in self.troubles if kind in kinds), "")

    def hold(self, parts: Mapping[str, Collection[str] | None]) -> None:
        self.held = joined(self.held, parts)

    def own(self, items: dict[str, Any]) -> dict[str, Any]:
        """The server's items, had its panel put none of its own edits back."""
        return {item: value for item, value in (items | self.undone).items() if value is not None}

    def save_changed(self) -> None:
        self.version += 1
        self.save()


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def current(self) -> "ConnectionQuerySet":
        return self.filter(link__server__stream__features=[LINK])


class Connection(models.Model):
    """How the hub reaches a server whose link it runs itself."""

    class Console(models.TextChoices):
        PANEL = "panel"
        RCON = "rcon"
        NONE = "none"

    link = models.OneToOneField(Link, models.CASCADE, primary_key=True)
    #: Raised to have the link start afresh.
    version = models.PositiveIntegerField(default=0)
    host = models.CharField(max_length=253)
    port = models.PositiveIntegerField()
    user = models.CharField(max_length=200)
    host_key = models.CharField(max_length=100)
    folder = models.CharField(max_length=limits.PATH_LENGTH)
    console = models.CharField(max_length=8, choices=Console)
    #: ``host:port`` for RCON, or the server's page in the host's panel.
    console_address = models.CharField(max_length=500, blank=True)
    #: Its passwords and keys, encrypted; see ``puzzles.link.credentials``.
    sealed = models.TextField()

    objects = ConnectionQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.user}@{self.host}:{self.port}"


class ServerFile(models.Model):
    """A page, a staged page or snippets.yml as it was last read: the base of the next merge."""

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
    #: Those in dispute; None if it is the whole item, as when one side has deleted it.
    fields = JSONTextField(null=True)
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


class Command(models.Model):
    """A reset, or a fact to set, for the server's console. Both need the player online there.

    One that may have run is never sent again, as a repeat could pay twice.
    """

    class State(models.TextChoices):
        WAITING = "waiting"
        #: Handed to the agent, which has not said what came of it.
        SENT = "sent"
        DONE = "done"
        FAILED = "failed"
        UNSURE = "unsure"
        CANCELLED = "cancelled"

    link = models.ForeignKey(Link, models.CASCADE, related_name="commands")
    player = models.ForeignKey("stats.Player", models.CASCADE, related_name="+")
    #: The puzzle to reset, or the fact to set.
    entry = models.CharField(max_length=limits.ID_LENGTH)
    #: None for a reset.
    value = models.IntegerField(null=True)
    #: The fact is everyone's, and the player only serves to name it.
    is_global = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    asked_at = models.DateTimeField(default=timezone.now)
    tries = models.PositiveIntegerField(default=0)
    #: When it is next tried; once it has been sent, when that was.
    due_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True)

    def __str__(self) -> str:
        if self.value is None:
            return f"reset {self.entry}"
        return f"set {self.entry} to {self.value}"
