"""The figures that a standing holds, and the boards that order players by them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import NamedTuple

from stats.rankings.rank_keys import PREFIX_LENGTH

_LARGEST = 2**63 - 1


class Scores(NamedTuple):
    """Each is a column of ``Standing``. Dates are epoch milliseconds, and 0 if unknown."""

    solves: int = 0
    attempts: int = 0
    best_time_ms: int | None = None
    reached_date: int = 0
    best_date: int = 0
    # An area's: totals over all runs, then records over untainted wins.
    entries: int = 0
    time_spent_ms: int = 0
    steps: int = 0
    actions: int = 0
    fewest_steps: int | None = None
    fewest_actions: int | None = None
    most_bonuses: int | None = None
    # The word game's. Scores are in hundredths, and ``best_date`` is the best word's.
    words: int = 0
    codes: int = 0
    hundredths: int = 0
    best_hundredths: int = 0
    best_word: str = ""

    @property
    def total_score(self) -> float:
        return self.hundredths / 100

    @property
    def best_score(self) -> float:
        return self.best_hundredths / 100

    @property
    def is_of_puzzle(self) -> bool:
        return not (self.entries or self.time_spent_ms or self.words or self.codes)

    @property
    def is_of_words(self) -> bool:
        return bool(self.words or self.codes)

    @property
    def victories(self) -> int:
        return self.solves

    @property
    def is_of_area(self) -> bool:
        return bool(self.entries or self.time_spent_ms)

    def plus(self, other: "Scores") -> "Scores":
        """The same in any order, which is why a rebuild equals what was kept step by step."""
        best = self
        if other.best_time_ms and (
            not self.best_time_ms
            or (other.best_time_ms, other.best_date) < (self.best_time_ms, self.best_date)
        ):
            best = other
        total = Scores(
            min(self.solves + other.solves, _LARGEST),
            min(self.attempts + other.attempts, _LARGEST),
            best.best_time_ms,
            max(self.reached_date, other.reached_date),
            best.best_date,
        )
        if self.is_of_puzzle and other.is_of_puzzle:
            return total
        if self.is_of_words or other.is_of_words:
            best = min(self, other, key=lambda f: (-f.best_hundredths, f.best_date, f.best_word))
            total = total._replace(
                words=self.words + other.words,
                codes=self.codes + other.codes,
                hundredths=self.hundredths + other.hundredths,
                best_hundredths=best.best_hundredths,
                best_word=best.best_word,
                best_date=total.best_date if total.best_time_ms else best.best_date,
            )
        if not (self.is_of_area or other.is_of_area):
            return total
        return total._replace(
            entries=self.entries + other.entries,
            time_spent_ms=self.time_spent_ms + other.time_spent_ms,
            steps=self.steps + other.steps,
            actions=self.actions + other.actions,
            fewest_steps=_best(min, self.fewest_steps, other.fewest_steps),
            fewest_actions=_best(min, self.fewest_actions, other.fewest_actions),
            most_bonuses=_best(max, self.most_bonuses, other.most_bonuses),
        )


#: How many of the figures a puzzle has.
OF_PUZZLE = Scores._fields.index("entries")


def _best(choose: Callable[[int, int], int], one: int | None, other: int | None) -> int | None:
    return other if one is None else one if other is None else choose(one, other)


class Scope(NamedTuple):
    """Whose play a standing adds up. Blank is all time, and the whole network."""

    entry: str
    period: str = ""
    server: str = ""


class Column(NamedTuple):
    figure: str
    heading: str
    is_time: bool = False


SOLVES = Column("solves", "Solves")
BEST_TIME = Column("best_time_ms", "Best time", is_time=True)
ATTEMPTS = Column("attempts", "Attempts")

_NONE = b"\x80"
_INVERTED = bytes(range(255, -1, -1))


@dataclass(frozen=True)
class Ranking:
    """An order over figures. A missing figure sorts last, and the UUID settles any tie."""

    slug: str
    title: str
    #: Figures, with a minus before those of which more is better.
    order: tuple[str, ...]
    #: The figures without which a player is not ranked.
    needs: tuple[str, ...]
    columns: tuple[Column, ...]

    def prefix(self, scope: Scope) -> bytes:
        return key_prefix(self.slug, scope)

    def position(self, player: str, figures: Scores) -> bytes | None:
        """Bytes that sort as the board does, or None for a player who is not ranked on it."""
        for index in self._needs:
            if not figures[index]:
                return None
        parts = [encode_figure(figures[index], descending) for index, descending in self._order]
        return b"".join(parts) + bytes.fromhex(player)

    def key(self, scope: Scope, player: str, figures: Scores) -> bytes | None:
        position = self.position(player, figures)
        return position and self.prefix(scope) + position

    def bound(self, scope: Scope, figure: int) -> bytes:
        """A key just before those whose leading figure is this one."""
        return self.prefix(scope) + encode_figure(figure, self._order[0][1])

    def figures_in(self, key: bytes) -> dict[str, int | None]:
        figures: dict[str, int | None] = {}
        rest = key[PREFIX_LENGTH:]
        for index, descending in self._order:
            name = Scores._fields[index]
            if rest.startswith(_NONE):
                figures[name], rest = None, rest[1:]
                continue
            length = 8 - rest[0] if descending else rest[0]
            number, rest = rest[1 : 1 + length], rest[1 + length :]
            figures[name] = int.from_bytes(number.translate(_INVERTED if descending else None))
        return figures

    @cached_property
    def _order(self) -> list[tuple[int, bool]]:
        return [(Scores._fields.index(name.lstrip("-")), name[0] == "-") for name in self.order]

    @cached_property
    def _needs(self) -> list[int]:
        return [Scores._fields.index(name) for name in self.needs]


MOST_SOLVES = Ranking(
    "solves",
    "Most solves",
    order=("-solves", "best_time_ms", "attempts", "reached_date"),
    needs=("solves",),
    columns=(SOLVES, BEST_TIME, ATTEMPTS),
)
FASTEST = Ranking(
    "fastest",
    "Fastest",
    order=("best_time_ms", "best_date"),
    needs=("solves", "best_time_ms"),
    columns=(BEST_TIME, SOLVES, ATTEMPTS),
)

VICTORIES = Column("victories", "Victories")
ENTRIES = Column("entries", "Entries")
TIME_SPENT = Column("time_spent_ms", "Time spent", is_time=True)
STEPS = Column("steps", "Steps")
ACTIONS = Column("actions", "Actions")
FEWEST_STEPS = Column("fewest_steps", "Steps")
FEWEST_ACTIONS = Column("fewest_actions", "Actions")
MOST_BONUSES = Column("most_bonuses", "Bonuses")


def _of_records(slug: str, title: str, column: Column, sign: str, *needs: str) -> Ranking:
    order = (sign + column.figure, "best_time_ms", "best_date")
    return Ranking(slug, title, order, ("best_time_ms", *needs), (column, BEST_TIME, VICTORIES))


def _of_totals(slug: str, title: str, *columns: Column) -> Ranking:
    order = tuple(f"-{column.figure}" for column in columns[:2])
    return Ranking(slug, title, order, (columns[0].figure,), columns)


#: Unlike ``FASTEST`` it has, at its end, those whose every win was tainted.
WINNERS = Ranking(
    "winners",
    "Fastest",
    order=("best_time_ms", "best_date", "reached_date"),
    needs=("solves",),
    columns=(BEST_TIME, VICTORIES, ENTRIES),
)
RECORD_BOARDS = (
    WINNERS,
    _of_records("fewest-actions", "Fewest actions", FEWEST_ACTIONS, ""),
    _of_records("fewest-steps", "Fewest steps", FEWEST_STEPS, ""),
    _of_records("bonuses", "Most bonuses", MOST_BONUSES, "-", "most_bonuses"),
)
_VISIT_BOARDS = (
    _of_totals("entries", "Entries", ENTRIES, TIME_SPENT, VICTORIES),
    _of_totals("time-spent", "Time spent", TIME_SPENT, ENTRIES, VICTORIES),
    _of_totals("steps", "Steps", STEPS, TIME_SPENT, ENTRIES),
    _of_totals("actions", "Actions", ACTIONS, TIME_SPENT, ENTRIES),
)
#: The places of ``MOST_SOLVES``, in an area's words.
_MOST_VICTORIES = replace(MOST_SOLVES, title="Victories", columns=(VICTORIES, BEST_TIME, ENTRIES))

WORDS, CODES = Column("words", "Words"), Column("codes", "Codes")
TOTAL_SCORE = Column("total_score", "Total score")
WORD_BOARDS = (
    Ranking(
        "best-word",
        "Best word",
        order=("-best_hundredths", "best_date"),
        needs=("words",),
        columns=(Column("best_score", "Score"), Column("best_word", "Word"), WORDS),
    ),
    Ranking("score", "Total score", ("-hundredths", "words"), ("words",), (TOTAL_SCORE, WORDS)),
    Ranking("codes", "Codes cracked", ("-codes", "-hundredths"), ("codes",), (CODES, TOTAL_SCORE)),
)

AREA, WORD_GAME = "Puzzle Area", "Word Game"
#: A standing has a place on each of these for which it has the figures, whatever its kind.
BOARDS = (MOST_SOLVES, FASTEST)
#: And that of an area, on each of these too.
AREA_BOARDS = (*RECORD_BOARDS, *_VISIT_BOARDS)
#: What each ``Leaderboard.kind`` shows, its default first. Any other kind is shown as None is.
SHOWN: dict[str | None, tuple[Ranking, ...]] = {
    None: (MOST_SOLVES, FASTEST),
    AREA: (*RECORD_BOARDS, _MOST_VICTORIES, *_VISIT_BOARDS),
    WORD_GAME: WORD_BOARDS,
}


def boards_of(kind: str) -> tuple[Ranking, ...]:
    return SHOWN.get(kind, SHOWN[None])


def player_in(key: bytes) -> str:
    return key[-16:].hex()


@lru_cache(maxsize=4096)
def key_prefix(slug: str, scope: Scope) -> bytes:
    return blake2b(json.dumps([slug, *scope]).encode(), digest_size=PREFIX_LENGTH).digest()


@lru_cache(maxsize=4096)
def encode_figure(figure: int | None, descending: bool) -> bytes:
    """A length and then the digits, so that small figures make short keys."""
    if figure is None:
        return _NONE
    length = (figure.bit_length() + 7) // 8
    if descending:
        return bytes([8 - length]) + figure.to_bytes(length).translate(_INVERTED)
    return bytes([length]) + figure.to_bytes(length)
