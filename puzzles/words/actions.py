"""Staff's powers over the word game, in the panel and through its commands."""

from collections.abc import Sequence

from django.db.models import QuerySet

from puzzles.rules.words.word_store import Search
from puzzles.words.models import GlassingSwitch, Structure
from stats.core.audit import Actor, audit
from stats.core.slices import write_in_slices
from stats.core.transactions import writing
from stats.ingest.families import Families


def matching(structures: QuerySet[Structure], search: Search) -> QuerySet[Structure]:
    columns = ("world", "kind", "code", "discovery__player__in")
    finders = search.discoverer and Families().of(str(search.discoverer))
    wanted = zip(columns, (*search[:3], finders), strict=True)
    return structures.filter(**{column: value for column, value in wanted if value is not None})


def purge_structures(structures: QuerySet[Structure], *, actor: Actor) -> int:
    """Forget them and their guesses. Each then gets a new code, and can be won again."""
    first, ids = structures.first(), list(structures.order_by("pk").values_list("pk", flat=True))

    def purge(some: Sequence[int]) -> None:
        if some[0] == ids[0]:
            audit(actor, "purge_structures", f"{len(ids)} structures" if ids[1:] else str(first))
        Structure.objects.filter(pk__in=some).delete()

    write_in_slices(ids, purge, least=50)
    return len(ids)


def switch_glassing(server: str, enabled: bool | None, *, actor: Actor) -> None:
    """With None, the server follows the published setting again."""
    with writing():
        if enabled is None:
            GlassingSwitch.objects.filter(server=server).delete()
        else:
            GlassingSwitch.objects.update_or_create(server=server, defaults={"enabled": enabled})
        audit(actor, "switch_glassing", server, after={"enabled": enabled})
