"""The public site's name and colours."""

from django.db import models


class SiteSettings(models.Model):
    """One row. A blank colour leaves the default."""

    name = models.CharField(max_length=60, default="Puzzlehub")
    accent_light = models.CharField("accent colour on light pages", max_length=7, blank=True)
    accent_dark = models.CharField("accent colour on dark pages", max_length=7, blank=True)

    def __str__(self) -> str:
        return self.name
