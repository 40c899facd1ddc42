"""Reading standings, results and trophies. All of it is fit for the public.

Live standings leave hidden players out. A frozen result keeps their rank, without their name.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from msgspec.json import decode

from stats.competitions import scoring
from stats.competitions.models import Competition, Entrant, Placing, Progress
from stats.competitions.scoring import Score
from stats.core.database import to_datetime
from stats.core.sql import look_up, run, uuid_hex
from stats.ingest.families import Families
from stats.models import Player
from stats.rankings import rank_keys
from stats.rankings.definitions import player_in

PODIUM = 3
#: What a frozen result has in place of a name that may not be shown.
ERASED, HIDDEN = "Erased player", "Hidden player"
_RANK_BYTES, _UUID_BYTES, _LONGEST_CURSOR = 3, 16, 200
_SEAT = "competition", "player"
_SIZE = "SELECT MAX(rank) FROM competitions_placing WHERE competition_id = %s"
_PLACINGS = """
    SELECT rank, owner.uuid, placed.name, owner.hidden,
        puzzles, solves, total_time_ms, reached_date, progress
    FROM competitions_placing AS placed
    LEFT JOIN stats_player AS player ON player.uuid = placed.player_id
    LEFT JOIN stats_player AS owner ON owner.uuid = COALESCE(player.merged_into_id, player.uuid)
    WHERE competition_id = %s AND rank BETWEEN %s AND %s ORDER BY rank"""


class Row(NamedTuple):
    rank: int
    #: None for a player of a frozen result who has since been erased or hidden.
    uuid: UUID | None
    name: str
    puzzles: int
    solves: int
    total_time_ms: int | None
    reached_at: datetime
    #: One for each of the competition's entries, in their order.
    progress: list[Progress]


class Page(NamedTuple):
    rows: list[Row]
    #: How many players are ranked.
    size: int
    #: Cursors for the pages on either side, or blank.
    before: str = ""
    after: str = ""


class Result(NamedTuple):
    competition: Competition
    podium: list[Row]


class Trophy(NamedTuple):
    competition: Competition
    rank: int


def page(competition: Competition, *, after: str = "", before: str = "", count: int = 25) -> Page:
    """Raises ``ValueError`` for a cursor that no page gave. One outlasts the freezing."""
    cursor = _parse(before or after)
    if competition.is_final:
        rank = _rank_at(competition, cursor)
        return _frozen_page(competition, max(1, rank - count) if before else rank + 1, count)
    prefix = scoring.prefix_of(competition.pk)
    keys = rank_keys.preceding(prefix + cursor, count) if before else []
    if len(keys) < count:
        keys = rank_keys.following(prefix + (b"" if before else cursor), count)
    return _live_page(competition, keys)


def page_around(competition: Competition, player: UUID, count: int = 25) -> Page | None:
    """The page with a player in its middle, if they are ranked."""
    if competition.is_final:
        row = row_of(competition, player)
        return row and _frozen_page(competition, max(1, row.rank - count // 2), count)
    if (key := _key_of(competition, player)) is None:
        return None
    above = rank_keys.preceding(key, count // 2)
    return _live_page(competition, [*above, key, *rank_keys.following(key, count - len(above) - 1)])


def row_of(competition: Competition, player: UUID) -> Row | None:
    """The row of a player, or of the one into whom they were merged."""
    if competition.is_final:
        rank = _frozen_ranks(player).get(competition.pk, 0)
        return next(iter(_frozen_rows(competition, rank, rank)), None)
    key = _key_of(competition, player)
    return next(iter(_live_page(competition, [key]).rows), None) if key else None


def all_rows(competition: Competition) -> Iterator[Row]:
    cursor = ""
    while True:
        found = page(competition, after=cursor, count=1000)
        yield from found.rows
        if not (cursor := found.after):
            return


def rounds_of(competition: Competition) -> QuerySet[Competition]:
    """All the rounds of its series, the latest first."""
    return Competition.objects.public().filter(series=competition.series)


def past_winners(competition: Competition | None = None, count: int = 10) -> list[Result]:
    """The latest results: of a competition's other rounds, or else of all competitions."""
    final = Competition.objects.filter(state=Competition.State.FINAL).order_by("-ends_at", "-pk")
    if competition:
        if competition.round == 1 and competition.repeat == Competition.Repeat.NONE:
            return []
        final = final.filter(series=competition.series).exclude(pk=competition.pk)
    return [Result(each, _frozen_rows(each, 1, PODIUM)) for each in final[:count]]


def trophies(player: UUID) -> list[Trophy]:
    """Their places on a podium or with a prize, the latest first."""
    ranks = _frozen_ranks(player)
    final = Competition.objects.filter(pk__in=ranks, state=Competition.State.FINAL)
    return [
        Trophy(each, ranks[each.pk])
        for each in final.order_by("-ends_at", "-pk")
        if ranks[each.pk] <= PODIUM or each.prizes_for(ranks[each.pk])
    ]


def _parse(cursor: str) -> bytes:
    try:
        return bytes.fromhex(cursor if len(cursor) <= _LONGEST_CURSOR else "-")
    except ValueError:
        raise ValueError("That is not a cursor from a page of these standings.") from None


def _key_of(competition: Competition, player: UUID) -> bytes | None:
    merged = look_up(Player, ("uuid",), [(player.hex,)], ("merged_into",))
    seats = [(competition.pk, uuid_hex(owner or uuid)) for uuid, owner in merged]
    for *_, position in look_up(Entrant, _SEAT, seats, ("position",)):
        if position:
            return scoring.prefix_of(competition.pk) + bytes(position)
    return None


def _live_page(competition: Competition, keys: Sequence[bytes]) -> Page:
    end = rank_keys.end_of(scoring.prefix_of(competition.pk))
    counts = rank_keys.count_before([*keys[:1], end])
    if not keys:
        return Page([], counts[end])
    players = [player_in(key) for key in keys]
    found = look_up(Entrant, _SEAT, [(competition.pk, each) for each in players], Score._fields)
    scores = {uuid_hex(player): score for _, player, *score in found}
    named = look_up(Player, ("uuid",), [(each,) for each in players], ("name", "hidden"))
    names = {uuid_hex(player): name for player, name, hidden in named if not hidden}
    skipped = counts[keys[0]]
    rows = [
        _row(rank, player, names[player] or player[:8], scores[player])
        for rank, player in enumerate(players, skipped + 1)
        # Staff may have hidden or erased them since the keys were read.
        if player in scores and player in names
    ]
    return Page(
        rows,
        counts[end],
        before=keys[0][rank_keys.PREFIX_LENGTH :].hex() if skipped else "",
        after=keys[-1][rank_keys.PREFIX_LENGTH :].hex()
        if skipped + len(keys) < counts[end]
        else "",
    )


def _rank_at(competition: Competition, cursor: bytes) -> int:
    """A frozen result's cursor is a rank. A live one ends with a player's UUID."""
    if len(cursor) < _UUID_BYTES:
        return int.from_bytes(cursor[:_RANK_BYTES])
    return _frozen_ranks(UUID(player_in(cursor))).get(competition.pk, 0)


def _frozen_page(competition: Competition, first: int, count: int) -> Page:
    size, last = run(_SIZE, [competition.pk])[0][0] or 0, first + count - 1
    return Page(
        _frozen_rows(competition, first, last),
        size,
        before=first.to_bytes(_RANK_BYTES).hex() if 1 < first <= size else "",
        after=last.to_bytes(_RANK_BYTES).hex() if last < size else "",
    )


def _frozen_rows(competition: Competition, first: int, last: int) -> list[Row]:
    return [
        _row(rank, uuid_hex(player), name, score)
        if player and not hidden
        else _row(rank, None, HIDDEN if player else ERASED, score)
        for rank, player, name, hidden, *score in run(_PLACINGS, [competition.pk, first, last])
    ]


def _frozen_ranks(player: UUID) -> dict[int, int]:
    """By competition, the best under any of their UUIDs. A hidden player has none."""
    family = [(uuid_hex(each),) for each in Families().of(str(player))]
    if any(hidden for _, hidden in look_up(Player, ("uuid",), family[:1], ("hidden",))):
        return {}
    placings = look_up(Placing, ("player",), family, ("rank", "competition"))
    best_last = sorted((each[1:] for each in placings), reverse=True)
    return {competition: rank for rank, competition in best_last}


def _row(rank: int, player: str | None, name: str, score: Sequence[Any]) -> Row:
    """``score`` has the columns of ``Score``, as the driver gives them."""
    puzzles, solves, time_ms, date, progress = score
    uuid, by_entry = UUID(player) if player else None, list(map(Progress._make, decode(progress)))
    return Row(rank, uuid, name, puzzles, solves, time_ms, to_datetime(date), by_entry)
