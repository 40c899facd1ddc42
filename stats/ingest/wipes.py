"""Noticing that a linked server's file was wiped of figures that staff have struck out."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from uuid import UUID

from stats.models import TotalsSource
from stats.totals import counting, histories
from stats.totals.copies import date_of
from stats.totals.histories import Reading, Score


def note(source: str, reported: Mapping[tuple[str, str], Score], now: datetime) -> None:
    """Start the struck rows that have shrunk again from nothing, so that all their play counts."""
    struck, chains = counting.struck_entries(), counting.chains()
    struck.update(step for chain in struck & chains.keys() for step in chains[chain])
    rows = [(UUID(player), entry) for player, entry in reported if entry in struck]
    if not (rows and (origin := TotalsSource.objects.filter(source=source).first())):
        return
    players = {player for player, _ in rows}
    stored, strikes, wiped = histories.load(players, struck), counting.Strikes(players), {}
    for player, entry in rows:
        if readings := histories.since_wipe(stored.get(player, {}).get(entry, {}).get(source, [])):
            boards = [entry, *(chain for chain, steps in chains.items() if entry in steps)]
            until = max(strikes.until(player, board) for board in boards)
            is_struck = any(any(each.score) and date_of(origin, each) <= until for each in readings)
            if is_struck and _began_again(reported[player.hex, entry], readings):
                wiped[player.hex, entry] = readings[-1].score
    histories.wipe(source, wiped, now)


def _began_again(score: Score, readings: Sequence[Reading]) -> bool:
    """An older copy of the file shrinks too, but it has figures or a best time that are known."""
    if not any(score) or readings[-1].score.may_lead_to(score):
        return False
    return not any(
        each.score == score or (score.time_ms and each.score.time_ms == score.time_ms)
        for each in readings
    )
