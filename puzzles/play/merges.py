"""What a merge of two players, and its undoing, does to play.

Rows stay with the UUID that they were earned under, and ``DatabaseStore`` reads those of a whole
family as one player's. So a merge has only to settle what two UUIDs can disagree on.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.dispatch import receiver
from django.utils import timezone

from puzzles.content.queries.published import published
from puzzles.play.models import ChainProgress, Fact, FactBeforeMerge
from puzzles.play.runtime.clock import hub_date
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.facts import StoredFact, Written
from puzzles.rules.notices import FactChanged, Notice, PlayerChanged
from puzzles.servers import notice_batches
from stats.actions.moderation import player_merged, player_unmerged
from stats.core.database import to_milliseconds
from stats.ingest.families import Families

#: Of the models in ``personal_data.COLUMNS``, those whose rows count for every UUID of a family.
SHARED = (
    "play.ChainProgress",
    "play.Completion",
    "play.Fact",
    "play.GroupBoard",
    "play.GroupSolve",
    "play.HeldReward",
    "play.PendingDelay",
    "play.PlayerAreaData",
    "play.PrizePayment",
    "play.WithheldReward",
    "words.Discovery",
)
#: The rest, each with the reason.
APART = {
    "formats.ImportedFact": "It is a copy of a linked server's file.",
    "link.Command": "A linked server knows nothing of merges.",
    "play.Capture": "It asks one connected UUID for a click.",
    "play.FactBeforeMerge": "It is what an unmerge gives back.",
    "play.Presence": "Each UUID connects by itself.",
    "words.Guess": "A jackpot is claimed once for its structure, and its run is a statistic.",
}


@receiver(player_merged)
def _merge(player: UUID, **_: Any) -> None:
    family = Families().of(str(player))
    _keep_furthest_steps(family)
    _tell_play(family, _share_facts(player, family))


@receiver(player_unmerged)
def _unmerge(player: UUID, owner: UUID, **_: Any) -> None:
    """Put back each fact that the merge replaced, unless it has been written since."""
    replaced = FactBeforeMerge.objects.filter(merged=player)
    for was in replaced:
        row = Fact.objects.filter(entry=was.entry, group=was.player, updated_at=was.replaced_by)
        if was.updated_at:
            row.update(value=was.value, updated_at=was.updated_at, origin=was.origin)
        else:
            row.delete()
    _tell_play([str(player), *Families().of(str(owner))], {was.entry for was in replaced})
    replaced.delete()


def _share_facts(merged: UUID, family: tuple[str, ...]) -> set[str]:
    """Give all each fact's greatest reading but 0. A sum would break a flag or a quest's stage."""
    kinds, date, zone = published(StoredFact), hub_date(), timezone.get_default_timezone()

    def rank(row: Fact) -> tuple[object, ...]:
        written = Written(row.value, to_milliseconds(row.updated_at))
        reading = (
            kinds[row.entry][0].reading(written, date, zone) if row.entry in kinds else row.value
        )
        return reading != 0, reading, row.updated_at

    rows: dict[str, dict[str, Fact]] = defaultdict(dict)
    for row in Fact.objects.filter(group__in=family):
        rows[row.entry][row.group] = row
    for entry, by_member in rows.items():
        best = max(by_member.values(), key=rank)
        for member in family:
            own = by_member.get(member)
            if own is None or own.value != best.value:
                FactBeforeMerge.objects.create(
                    merged=merged, player=member, entry=entry, replaced_by=best.updated_at,
                    **_columns(own) if own else {},
                )  # fmt: skip
                Fact.objects.update_or_create(entry=entry, group=member, defaults=_columns(best))
    return set(rows)


def _columns(row: Fact) -> dict[str, Any]:
    return {"value": row.value, "updated_at": row.updated_at, "origin": row.origin}


def _keep_furthest_steps(family: tuple[str, ...]) -> None:
    chains = published(Chain)

    def place(step: ChainProgress) -> int:
        puzzles = chains[step.chain][0].puzzle_entry_ids if step.chain in chains else ()
        return puzzles.index(step.puzzle) if step.puzzle in puzzles else -1

    steps = ChainProgress.objects.filter(player__in=family)
    furthest = {step.chain: place(step) for step in sorted(steps, key=place)}
    steps.filter(pk__in=[step.pk for step in steps if place(step) < furthest[step.chain]]).delete()


def _tell_play(players: Iterable[str], facts: set[str]) -> None:
    notices: list[Notice] = []
    for player in players:
        notices.append(PlayerChanged(player))
        notices += (FactChanged(fact, player) for fact in sorted(facts))
    notice_batches.post(notices)
