"""Best times in imported totals that no person could have set."""

from typing import NamedTuple
from uuid import UUID

from stats.actions.moderation import player_subject
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.models import SUSPECT_MS, ImportedTotal, Leaderboard, Player, TotalsSource
from stats.rankings.records import too_fast
from stats.totals import counting

_SLICE = 500


class SuspectTime(NamedTuple):
    player: Player
    leaderboard: Leaderboard
    time_ms: int
    sources: list[TotalsSource]


def waiting(entry: str | None = None) -> list[SuspectTime]:
    """Those that count and that nobody has found to be fair, fastest first."""
    brief = ImportedTotal.objects.filter(best_time_ms__lt=SUSPECT_MS).exclude(fair_time_ms=None)
    fair = set(brief.values_list("player", "leaderboard", "fair_time_ms"))
    rows = too_fast().select_related("player", "leaderboard").order_by("best_time_ms", "player")
    if entry is not None:
        rows = rows.filter(leaderboard=entry)
    found = {
        key: SuspectTime(row.player, row.leaderboard, key[2], [])
        for row in rows
        if (key := (row.player_id, row.leaderboard_id, row.best_time_ms or 0)) not in fair
    }
    players, entries = sorted({key[0] for key in found}), {key[1] for key in found}
    sources = TotalsSource.objects.in_bulk(field_name="source")
    for start in range(0, len(players), _SLICE):
        for gain in counting.gains(players[start : start + _SLICE], entries, derive=False):
            if suspect := found.get((gain.player, gain.entry, gain.own.time_ms or 0)):
                suspect.sources.append(sources[gain.source])
    return [suspect for suspect in found.values() if suspect.sources]


def mark_fair(player: UUID, entry: str, time_ms: int, *, actor: Actor) -> None:
    """Take a best time off the list. A faster one is flagged again."""
    with writing():
        rows = ImportedTotal.objects.filter(player=player, leaderboard=entry, best_time_ms=time_ms)
        if (row := rows.select_related("player", "leaderboard").first()) is None:
            raise RefusedError("That is no longer the player's best time.")
        rows.update(fair_time_ms=time_ms)
        subject = f"best time of {player_subject(row.player)} on {row.leaderboard}"
        audit(actor, "clear flag", subject, after={"time_ms": time_ms})
