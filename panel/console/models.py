from collections.abc import Iterable

from django.db import models
from django.utils import timezone

from stats.core.database import JSONTextField


class Webhook(models.Model):
    """A Discord channel. What it has yet to be told is the solves after its cursor."""

    name = models.CharField(max_length=100)
    #: Whoever has it can post to the channel, so it is never shown, audited or logged.
    url = models.CharField(max_length=500, unique=True)
    records = models.BooleanField()
    first_solves = models.BooleanField()
    competitions = models.BooleanField(default=True)
    #: The ids of the only puzzles, chains and areas that it hears of. With none, it hears of all.
    entries = JSONTextField(default=list)
    #: Whether it hears of links that stay down; and the ids of the servers that it knows to be.
    outages = models.BooleanField(default=True)
    known_down = JSONTextField(default=list)
    #: See ``stats.rankings.feed``.
    cursor = models.BigIntegerField()
    wants_test = models.BooleanField(default=True)
    #: Nothing is sent before this. None once Discord has disowned the webhook.
    due_at = models.DateTimeField(null=True, default=timezone.now)
    #: In a row.
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=200, blank=True)
    sent_at = models.DateTimeField(null=True)
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    @property
    def topics(self) -> list[str]:
        chosen = {
            "records": self.records,
            "first solves": self.first_solves,
            "competitions": self.competitions,
            "outages": self.outages,
        }
        return [topic for topic, is_chosen in chosen.items() if is_chosen]

    def covers(self, entries: Iterable[str]) -> bool:
        return not self.entries or not set(self.entries).isdisjoint(entries)


class CompetitionPost(models.Model):
    """What a webhook has been told of a competition."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posts", db_index=False)
    competition = models.ForeignKey("competitions.Competition", models.CASCADE, related_name="+")
    told_start = models.BooleanField(default=False)
    told_result = models.BooleanField(default=False)
    #: The rest is about the top ten. Its id is None until it is posted, and blank if it cannot be
    #: edited, as when a relay gives no id.
    message_id = models.CharField(max_length=32, null=True)  # noqa: DJ001
    digest = models.CharField(max_length=64, blank=True)
    looked_at = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("webhook", "competition"), name="one_post"),)

    def __str__(self) -> str:
        return f"competition {self.competition_id} on webhook {self.webhook_id}"
