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

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    @property
    def topics(self) -> list[str]:
        chosen = {
            "records": self.records,
            "first solves": self.first_solves,
            "outages": self.outages,
        }
        return [topic for topic, is_chosen in chosen.items() if is_chosen]
