"""Reading standings, results and trophies. All of it is fit for the public.

Live standings leave hidden players out. A frozen result keeps their rank, without their name.
"""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from stats.competitions import scoring
from stats.competitions.models import Competition, Entrant, Placing, Progress
from stats.competitions.scoring import Score
from stats.core.database import to_datetime
from stats.core.sql import look_up, uuid_hex
from stats.models import Player
from stats.rankings import rank_keys
from stats.rankings.definitions import player_in

PODIUM = 3
#: What a frozen result has in place of a name that may not be shown.
ERASED, HIDDEN = "Erased player", "Hidden player"
_RANK_BYTES, _UUID_BYTES, _LONGEST_CURSOR = 3, 16, 200
_SEAT = "competition", "player"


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
        placing = _placings_of(player).filter(competition=competition).first()
        return _frozen_row(placing) if placing else None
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
    rounds = rounds_of(competition).exclude(pk=competition.pk) if competition else None
    past = Competition.objects.all() if rounds is None else rounds
    final = past.filter(state=Competition.State.FINAL).order_by("-ends_at", "-pk")
    results = {each.pk: Result(each, []) for each in final[:count]}
    for placing in _placings().filter(competition__in=results, rank__lte=PODIUM):
        results[placing.competition_id].podium.append(_frozen_row(placing))
    return list(results.values())


def trophies(player: UUID) -> list[Trophy]:
    """Their places on a podium or with a prize, the latest first."""
    final = _placings_of(player).filter(competition__state=Competition.State.FINAL)
    best_last = final.select_related("competition").order_by("competition__ends_at", "-rank")
    best = {each.competition_id: Trophy(each.competition, each.rank) for each in best_last}
    return [
        trophy
        for trophy in reversed(best.values())
        if trophy.rank <= PODIUM or trophy.competition.prizes_for(trophy.rank)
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
    skipped, rows = counts[keys[0]], []
    for rank, player in enumerate(players, skipped + 1):
        # Staff may have hidden or erased them since the keys were read.
        if player in scores and player in names:
            puzzles, solves, time_ms, date, progress = scores[player]
            figures = puzzles, solves, time_ms, to_datetime(date), _progress(json.loads(progress))
            rows.append(Row(rank, UUID(player), names[player] or player[:8], *figures))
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
    theirs = competition.placings.filter(player=UUID(player_in(cursor)))
    return theirs.values_list("rank", flat=True).first() or 0


def _frozen_page(competition: Competition, first: int, count: int) -> Page:
    ranks = competition.placings.order_by("-rank").values_list("rank", flat=True)
    size, last = ranks.first() or 0, first + count - 1
    placings = _placings().filter(competition=competition, rank__range=(first, last))
    return Page(
        [_frozen_row(placing) for placing in placings],
        size,
        before=first.to_bytes(_RANK_BYTES).hex() if 1 < first <= size else "",
        after=last.to_bytes(_RANK_BYTES).hex() if last < size else "",
    )


def _placings() -> QuerySet[Placing]:
    return Placing.objects.select_related("player__merged_into")


def _placings_of(player: UUID) -> QuerySet[Placing]:
    """Under any of their UUIDs. A hidden player has none."""
    row = Player.objects.select_related("merged_into").filter(pk=player).first()
    if row is None or (owner := row.merged_into or row).hidden:
        return Placing.objects.none()
    family = Player.objects.filter(Q(pk=owner.pk) | Q(merged_into=owner))
    # Left to order by rank, SQLite would walk the whole result to find them.
    theirs = Placing.objects.filter(player__in=list(family.values_list("pk", flat=True)))
    return _placings().filter(pk__in=list(theirs.order_by().values_list("pk", flat=True)))


def _frozen_row(placing: Placing) -> Row:
    owner = placing.player and (placing.player.merged_into or placing.player)
    uuid, name = (owner.pk, placing.name) if owner else (None, ERASED)
    if owner and owner.hidden:
        uuid, name = None, HIDDEN
    figures = placing.puzzles, placing.solves, placing.total_time_ms
    reached_at = to_datetime(placing.reached_date)
    return Row(placing.rank, uuid, name, *figures, reached_at, _progress(placing.progress))


def _progress(stored: list[list[int]]) -> list[Progress]:
    return [Progress(*each) for each in stored]
