"""How the owner has set the public site up."""

from django.db import models


class SiteSettings(models.Model):
    """One row. A blank colour leaves the default."""

    name = models.CharField(max_length=60, default="Puzzlehub")
    accent_light = models.CharField("accent colour on light pages", max_length=7, blank=True)
    accent_dark = models.CharField("accent colour on dark pages", max_length=7, blank=True)
    text = models.TextField(blank=True, db_default="", default="")
    server_address = models.CharField(max_length=100, blank=True, db_default="", default="")
    #: Where pictures of players' heads come from; see ``stats.web.heads``.
    avatar_address = models.CharField(max_length=300, blank=True, db_default="", default="")
    #: Blank leaves the environment's; see ``stats.core.time_zone``.
    time_zone = models.CharField(max_length=64, blank=True, db_default="", default="")
    #: A PNG that the hub has encoded itself. Without one, its digest is blank.
    logo = models.BinaryField(null=True)
    logo_digest = models.CharField(max_length=16, blank=True, db_default="", default="")
    logo_width = models.PositiveSmallIntegerField(db_default=0, default=0)
    logo_height = models.PositiveSmallIntegerField(db_default=0, default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def has_wide_logo(self) -> bool:
        """Whether it is a banner, which cannot be made out at the size of an icon."""
        return self.logo_width > 1.5 * self.logo_height
