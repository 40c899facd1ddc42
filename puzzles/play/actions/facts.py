"""Staff setting a fact."""

from puzzles.content.queries.published import published
from puzzles.play.models import Fact
from puzzles.play.runtime.clock import hub_date
from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.rules.entries.facts import StoredFact, Written, clamp
from puzzles.rules.entries.fields import INT_MAX, INT_MIN
from puzzles.rules.notices import FactChanged
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing


def set_fact(fact: str, group: str, value: int, *, actor: Actor) -> None:
    """``group`` is a player's UUID, unless the fact is shared. Play takes the value up at once."""
    if value != clamp(value):
        raise RefusedError(f"A fact holds a whole number from {INT_MIN} to {INT_MAX}.")
    if fact not in published(StoredFact) and not Fact.objects.filter(entry=fact).exists():
        raise RefusedError(f"No published fact that can be set has the id {fact}.")
    with writing():
        store = DatabaseStore()
        earlier = store.fact(fact, group)
        store.set_fact(fact, group, Written(value, hub_date()))
        store.announce(FactChanged(fact, group))
        store.flush()
        before, after = {"value": earlier.value if earlier else 0}, {"value": value}
        audit(actor, "set_fact", f"{fact} of {group}", before=before, after=after)
