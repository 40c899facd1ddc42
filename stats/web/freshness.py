"""How recent the figures on a public page are."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from stats.models import Source, TotalsSource
from stats.rankings import visible

#: A link reports about twice a minute, so this is several reports missed.
SILENCE = timedelta(minutes=3)


@dataclass(frozen=True)
class Freshness:
    #: Those that give the page totals.
    sources: list[TotalsSource]
    #: Whether it has hosted play too, which shows as it happens.
    is_hosted: bool

    @classmethod
    def of_network(cls) -> "Freshness":
        hosted = Source.objects.filter(imported=False).exists()
        return cls(list(visible.totals_sources()), hosted)

    @property
    def linked(self) -> list[TotalsSource]:
        return [source for source in self.sources if source.checked_at]

    @property
    def silent(self) -> list[TotalsSource]:
        """The linked servers that have not been heard from."""
        limit = timezone.now() - SILENCE
        return [each for each in self.sources if each.checked_at and each.checked_at < limit]

    @property
    def is_live(self) -> bool:
        """Whether a solve made now would show. It would not if all that there is was imported."""
        return not self.silent and bool(self.is_hosted or self.linked or not self.sources)

    @property
    def as_of(self) -> datetime | None:
        """When the linked server that is furthest behind was read, or else the latest import."""
        checks = [source.checked_at for source in self.sources if source.checked_at]
        imports = [source.changed_at for source in self.sources if source.changed_at]
        return min(checks) if checks else max(imports, default=None)
