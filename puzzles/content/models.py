from datetime import datetime
from typing import Any, Self

from django.db import models
from django.utils import dateformat, timezone

from puzzles.rules.catalog import KEY_LENGTH, blueprint_of
from stats.core.database import JSONTextField


class PageQuerySet(models.QuerySet["Page"]):
    def live(self) -> Self:
        return self.filter(deleted=False)


class Page(models.Model):
    """A page of the draft. Two pages may share a key if they run on different servers."""

    class Type(models.TextChoices):
        SEQUENCE = "sequence"
        STATIC = "static"
        MANIFEST = "manifest"
        CINEMATIC = "cinematic"

    #: Typewriter's id for the page, and so its file's name.
    key = models.CharField(max_length=KEY_LENGTH, db_index=True)
    name = models.TextField()
    type = models.CharField(max_length=16, choices=Type)
    chapter = models.TextField(blank=True)
    priority = models.IntegerField(default=0)
    #: The file's other keys, such as ``version``.
    extra = JSONTextField(default=dict)
    everywhere = models.BooleanField(default=True)
    #: Where it runs, unless it runs everywhere.
    servers = models.ManyToManyField("servers.GameServer", related_name="pages", blank=True)
    deleted = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)

    objects = PageQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class PageRevision(models.Model):
    """The settings of a page that one save changed, with their new values."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="revisions")
    settings = JSONTextField()
    author = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"page {self.page_id} by {self.author}"


class EntryQuerySet(models.QuerySet["Entry"]):
    def live(self) -> Self:
        return self.filter(deleted=False, page__deleted=False)


class Entry(models.Model):
    """An entry of the draft. It is stored as it was given, valid or not."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="entries")
    #: Typewriter's id for the entry; always equal to ``data["id"]``.
    key = models.CharField(max_length=KEY_LENGTH, db_index=True)
    position = models.PositiveIntegerField()
    data = JSONTextField()
    #: An entry that is switched off is neither validated, played nor exported.
    enabled = models.BooleanField(default=True)
    deleted = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=0)

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ("position", "pk")
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        name = str(self.data.get("name") or self.blueprint)[:KEY_LENGTH]
        # It goes into audit records, whose text cannot hold every character that JSON can.
        return f"{''.join(filter(str.isprintable, name))} ({self.key})"

    @property
    def blueprint(self) -> str:
        return blueprint_of(self.data)


class Revision(models.Model):
    """An entry as one save left it."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="revisions")
    version = models.PositiveIntegerField()
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    data = JSONTextField()
    enabled = models.BooleanField()
    deleted = models.BooleanField()
    #: Its place on its page, noted only if the next save moved it to another.
    position = models.PositiveIntegerField(null=True)
    author = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("entry", "version"), name="one_revision"),)

    def __str__(self) -> str:
        return f"{self.entry_id} v{self.version}"


class Snippet(models.Model):
    """An editable text, under its dotted key in snippets.yml. Other extensions' are kept too."""

    key = models.CharField(max_length=500, unique=True)
    value = JSONTextField()

    def __str__(self) -> str:
        return self.key


class SnippetRevision(models.Model):
    """A snippet as one save left it. It outlasts the snippet's row, so it goes by the key."""

    key = models.CharField(max_length=500, db_index=True)
    #: None if the save took it out of the draft, which resets one of the hub's own.
    value = JSONTextField(null=True)
    #: Blank for a text that is older than this table, if the audit log did not name its author.
    author = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.key} by {self.author}"


class Release(models.Model):
    """All that the servers play, whole. The one with the highest number is live."""

    number = models.PositiveIntegerField(primary_key=True)
    #: Before the content, since every commit of play reads it and SQLite reads a row in order.
    digest = models.CharField(max_length=64)
    #: A ``Snapshot``, with the names that servers had then; see ``Renaming``.
    content = JSONTextField()
    author = models.CharField(max_length=150)
    note = models.TextField(blank=True)
    #: For a trial, the one server that got the draft; the rest kept what they had.
    trial_server = models.CharField(max_length=64, blank=True)
    #: For a trial, the ``Snapshot`` of that draft.
    trial_draft = JSONTextField(null=True)
    #: For a trial, the ``Snapshot`` that the other servers kept. Version 1.0 stored none.
    trial_base = JSONTextField(null=True)
    #: If only a part of the draft was published, the ``Selection`` of pages and snippets.
    selection = JSONTextField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"release {self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A release cannot be changed.")
        super().save(*args, **kwargs)


class Renaming(models.Model):
    """A server's new name, or its removal. Releases up to then are read through it."""

    #: The release that was live; 0 if none was.
    last_release = models.PositiveIntegerField(db_index=True)
    old = models.CharField(max_length=64)
    #: Blank for a removal.
    new = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"{self.old} became {self.new}" if self.new else f"{self.old} was removed"


class ScheduleQuerySet(models.QuerySet["Schedule"]):
    def brief(self) -> Self:
        return self.defer("before", "after")

    def unfinished(self) -> Self:
        return self.filter(state__in=(Schedule.State.WAITING, Schedule.State.LIVE))

    def holding(self) -> Self:
        return self.filter(held__isnull=False)

    def in_trouble(self) -> Self:
        return self.exclude(problem="")


class Schedule(models.Model):
    """A publish that was reviewed, and that the hub makes at its start and undoes at its end."""

    class State(models.TextChoices):
        WAITING = "waiting"
        #: It has an end, which has not come.
        LIVE = "live"
        #: It had no end.
        PUBLISHED = "published"
        ENDED = "ended"
        #: Its end came before the hub could publish it.
        MISSED = "missed"
        CANCELLED = "cancelled"

    #: The names of what was chosen.
    title = models.TextField()
    note = models.TextField(blank=True)
    #: Whose power to publish it uses.
    author = models.CharField(max_length=150)
    #: A ``Selection``.
    selection = JSONTextField()
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True)
    #: The one whose dates it has. That of the round before, until ``round`` has a row of its own.
    competition = models.ForeignKey(
        "competitions.Competition", models.SET_NULL, "schedules", null=True
    )
    round = models.PositiveIntegerField(default=1)
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    #: Its next step makes the changes that lead from the one ``Snapshot`` to the other.
    before = JSONTextField(null=True)
    after = JSONTextField(null=True)
    #: The ``Part`` of the draft that other publishes leave out.
    held = JSONTextField(null=True)
    #: Why a step was not made. It is not tried again until staff say so, or move its date.
    problem = models.TextField(blank=True)
    #: Grows with each change, so that no step is made twice.
    version = models.PositiveIntegerField(default=1)

    objects = ScheduleQuerySet.as_manager()

    class Meta:
        ordering = ("starts_at", "pk")

    def __str__(self) -> str:
        return self.title

    @property
    def status(self) -> str:
        """Where it stands, as a sentence with the site's times."""
        start, end = _shown(self.starts_at), self.ends_at and _shown(self.ends_at)
        until = f", and comes off on {end}" if end else ""
        if self.problem and self.state == self.State.WAITING:
            return f"It was due on {start}, and has not gone live."
        if self.problem and self.state == self.State.LIVE:
            return f"It was due to come off on {end}, and is still live."
        sentences: dict[str, str] = {
            self.State.WAITING: f"It goes live on {start}{until}.",
            self.State.LIVE: f"It is live, and comes off on {end}.",
            self.State.PUBLISHED: f"It went live on {start}.",
            self.State.ENDED: f"It came off on {end}.",
            self.State.MISSED: f"It was due from {start} to {end}, and never went live.",
            self.State.CANCELLED: "It was cancelled.",
        }
        return sentences[self.state]


def _shown(moment: datetime) -> str:
    return dateformat.format(timezone.localtime(moment), "j M Y \\a\\t H:i")
