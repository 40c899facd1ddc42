"""The audit log."""

from django.db import models
from django.utils import timezone

from stats.core.database import JSONTextField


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
