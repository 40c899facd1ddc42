"""What an import keeps so that an export can give it back. A blank server is none in particular."""

from django.db import models

from puzzles.formats.typewriter import limits


class KeptFile(models.Model):
    """A file that the hub does not use itself, or the part of one that it does not."""

    class Kind(models.TextChoices):
        ASSET = "asset"
        #: For its comments, and its server's own values of other extensions' snippets.
        SNIPPETS = "snippets"
        #: ``ArtifactFile.rest``, under the artifact's id.
        ARTIFACT = "artifact"

    kind = models.CharField(max_length=16, choices=Kind)
    server = models.CharField(max_length=64, blank=True)
    name = models.CharField(max_length=limits.PATH_LENGTH)
    #: Compressed with zlib.
    packed = models.BinaryField()
    size = models.BigIntegerField()
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("kind", "server", "name"), name="one_kept_file"),
        )

    def __str__(self) -> str:
        return self.name


class ImportedFact(models.Model):
    """The newest value that one server's facts.json has held, live or not."""

    server = models.CharField(max_length=64, blank=True)
    entry = models.CharField(max_length=limits.ID_LENGTH)
    group = models.CharField(max_length=limits.GROUP_LENGTH, db_index=True)
    value = models.IntegerField()
    #: As in the file.
    last_update = models.BigIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("server", "entry", "group"), name="one_imported_fact"),
        )

    def __str__(self) -> str:
        return f"{self.entry}[{self.group}] = {self.value}"


class ExportedArtifact(models.Model):
    """An artifact that this hub wrote. Importing it would count its totals a second time."""

    server = models.CharField(max_length=64, blank=True)
    digest = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return self.digest
