"""What the word game keeps. Erasing a player deletes each row that has them as its ``player``."""

from django.db import models
from django.utils import timezone

from puzzles.rules.words.word_store import Site


class Structure(models.Model):
    """A fortress or a bastion, with its secret code."""

    class Kind(models.TextChoices):
        FORTRESS = "fortress"
        BASTION = "bastion"

    #: Blank after an import that named no server, until one reports the structure.
    server = models.CharField(max_length=200, blank=True)
    world = models.CharField(max_length=255)
    kind = models.CharField(max_length=10, choices=Kind)
    chunk_x = models.IntegerField()
    chunk_z = models.IntegerField()
    code = models.PositiveSmallIntegerField()
    discovered_at = models.DateTimeField(default=timezone.now)
    #: Outlives the winning guess, which an import lacks and an erasure removes.
    claimed = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("world", "kind", "chunk_x", "chunk_z", "server"), name="one_code_per_site"
            ),
        )

    def __str__(self) -> str:
        return f"{self.kind} in {self.world} at {self.chunk_x * 16}, {self.chunk_z * 16}"

    @property
    def site(self) -> Site:
        kind = self.Kind(self.kind).value
        return Site(self.world, kind, self.chunk_x, self.chunk_z)  # type: ignore[arg-type]


class Discovery(models.Model):
    structure = models.OneToOneField(Structure, models.CASCADE, related_name="discovery")
    player = models.UUIDField(db_index=True)

    def __str__(self) -> str:
        return f"{self.player} found structure {self.structure_id}"


class Guess(models.Model):
    class Result(models.TextChoices):
        CORRECT = "correct"
        TOO_HIGH = "too_high"
        TOO_LOW = "too_low"
        CLAIMED = "claimed", "Cracked already"

    id = models.UUIDField(primary_key=True)
    structure = models.ForeignKey(Structure, models.CASCADE, related_name="guesses")
    player = models.UUIDField(db_index=True)
    number = models.PositiveSmallIntegerField()
    outcome = models.CharField(max_length=10, choices=Result)
    made_at = models.DateTimeField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("structure",), condition=models.Q(outcome="correct"), name="one_jackpot"
            ),
        )

    def __str__(self) -> str:
        return f"{self.number:03}"


class GlassingSwitch(models.Model):
    """Staff's choice for one server, in place of the published setting."""

    server = models.CharField(max_length=200, unique=True)
    enabled = models.BooleanField()

    def __str__(self) -> str:
        return self.server


class Vocabulary(models.Model):
    """Staff's changes to the dictionary. There is one row at most."""

    #: New with each change, so that a process knows when its copy is stale.
    stamp = models.CharField(max_length=32)
    #: The uploaded file. Blank while the built-in list is used.
    name = models.CharField(max_length=200, blank=True)
    #: Whether each word is allowed or blocked.
    exceptions = models.JSONField(default=dict)
    #: Names the ``ListPart`` rows of that file. With it go the first word of each, and their count.
    upload = models.CharField(max_length=32, blank=True)
    firsts = models.JSONField(default=list)
    words = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name or "built-in"


class ListPart(models.Model):
    """A run of an uploaded list's words, sorted, each followed by a line feed."""

    upload = models.CharField(max_length=32)
    number = models.PositiveIntegerField()
    lines = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("upload", "number"), name="one_list_part"),)

    def __str__(self) -> str:
        return f"part {self.number} of {self.upload}"
