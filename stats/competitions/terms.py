"""What staff choose for a competition, and which choices are refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self
from uuid import UUID

from django.utils import timezone

from stats.competitions import rounds
from stats.competitions.models import SLUG_LENGTH, TITLE_LENGTH, Competition, Prize
from stats.core.errors import RefusedError

MOST_ENTRIES, MOST_PRIZES, LAST_PRIZE_RANK = 100, 50, 1000
DESCRIPTION_LENGTH, COMMAND_LENGTH, LABEL_LENGTH = 5000, 1000, 100
_SLUG = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
#: Pages have these where a slug would be.
_RESERVED = ("new",)
_WINNER = re.compile(r"%player_(name|uuid)%")
#: How other plugins and command blocks name a player. A hosted server would call it paid.
_NOT_THE_WINNER = re.compile(
    r"[%{<\[]+(player|user|winner|name|uuid)\w*[%}>\]]+|(?<!\S)@[ps]\b", re.IGNORECASE
)
_FURTHEST = timedelta(days=3660)


class TermsError(RefusedError):
    """A refusal that names the field of ``Terms`` which it is about."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Terms:
    slug: str
    title: str
    #: Entry ids.
    entries: Sequence[str]
    starts_at: datetime
    ends_at: datetime
    ranking: str = Competition.Ranking.MOST_PUZZLES.value
    prizes: Sequence[Prize] = ()
    description: str = ""
    repeat: str = Competition.Repeat.NONE.value
    payment: str = Competition.Payment.AUTOMATIC.value
    excluded_players: Sequence[UUID] = ()
    excluded_servers: Sequence[str] = ()

    @classmethod
    def of(cls, competition: Competition) -> Self:
        left_out = competition.windows.filter(excluded=True)
        return cls(
            slug=competition.slug,
            title=competition.title,
            entries=[entry.id for entry in competition.entries],
            starts_at=competition.starts_at,
            ends_at=competition.ends_at,
            ranking=competition.ranking,
            prizes=competition.prizes,
            description=competition.description,
            repeat=competition.repeat,
            payment=competition.payment,
            excluded_players=sorted(competition.excluded_players.values_list("pk", flat=True)),
            excluded_servers=sorted(left_out.values_list("server", flat=True)),
        )


def fixed_fields(competition: Competition) -> frozenset[str]:
    """The fields of ``Terms`` that can no longer change, since players have gone by them."""
    if competition.frozen_at or competition.state == Competition.State.CANCELLED:
        return frozenset(Terms.__dataclass_fields__) - {"title", "description"}
    fixed = {"slug"} if competition.round > 1 else set()
    if competition.has_begun:
        fixed |= {"slug", "entries", "starts_at", "ranking"}
    if competition.has_ended:
        fixed |= {"ends_at", "repeat"}
    return frozenset(fixed)


def check(terms: Terms, *, passed: frozenset[str] = frozenset()) -> None:
    """Refuse what is wrong whatever the hub holds. It skips the fields that have ``passed``."""
    for field, message in (*_text_faults(terms), *_date_faults(terms), *_prize_faults(terms)):
        if field not in passed:
            raise TermsError(field, message)


def command_fault(command: str) -> str:
    """Why a prize cannot have this command, as the end of a sentence; or blank."""
    if not (re.search(r"[^\s/]", command) and _is_line(command, COMMAND_LENGTH)):
        return f"its command is one line of 1 to {COMMAND_LENGTH} characters"
    if (wrong := _NOT_THE_WINNER.search(command)) and not _WINNER.search(command):
        return f"the hub does not fill in {wrong[0]}. Write %player_name% for the winner"
    return ""


def _text_faults(terms: Terms) -> Iterator[tuple[str, str]]:
    if not _SLUG.fullmatch(terms.slug) or len(terms.slug) > SLUG_LENGTH:
        yield (
            "slug",
            f"An address is up to {SLUG_LENGTH} small letters, digits and hyphens, "
            "such as christmas-dungeon.",
        )
    if terms.slug in _RESERVED:
        yield "slug", f"The hub uses the address “{terms.slug}” itself. Choose another."
    if not (terms.title.strip() and _is_line(terms.title, TITLE_LENGTH)):
        yield "title", f"A title is one line of 1 to {TITLE_LENGTH} characters."
    if not _is_line(re.sub(r"\s", " ", terms.description), DESCRIPTION_LENGTH):
        yield (
            "description",
            f"A description is plain text of up to {DESCRIPTION_LENGTH} characters.",
        )
    if not 0 < len(terms.entries) <= MOST_ENTRIES:
        yield "entries", f"Choose from 1 to {MOST_ENTRIES} puzzles, chains or areas."
    if len(set(terms.entries)) < len(terms.entries):
        yield "entries", "Choose each puzzle, chain or area only once."
    for field, known in (
        ("ranking", Competition.Ranking.values),
        ("repeat", Competition.Repeat.values),
        ("payment", Competition.Payment.values),
    ):
        if getattr(terms, field) not in known:
            yield field, f"The {field} is one of {', '.join(known)}."


def _date_faults(terms: Terms) -> Iterator[tuple[str, str]]:
    now = timezone.now()
    dates = {"starts_at": terms.starts_at, "ends_at": terms.ends_at}
    if far := [field for field, date in dates.items() if abs(date - now) > _FURTHEST]:
        yield far[0], "That is over ten years from today. Check the year."
    elif terms.ends_at <= terms.starts_at:
        yield "ends_at", "The end must come after the start."
    elif terms.ends_at <= now:
        yield "ends_at", "The end has passed already. Choose a later one."
    elif terms.repeat in rounds.UNITS and rounds.overlap(
        terms.starts_at, terms.ends_at, terms.repeat
    ):
        yield "repeat", f"To repeat every {terms.repeat}, it can last one {terms.repeat} at most."


def _prize_faults(terms: Terms) -> Iterator[tuple[str, str]]:
    if len(terms.prizes) > MOST_PRIZES:
        yield "prizes", f"A competition can have {MOST_PRIZES} prizes at most."
    for number, prize in enumerate(terms.prizes, 1):
        if not 1 <= prize.from_rank <= prize.to_rank <= LAST_PRIZE_RANK:
            fault = f"ranks are from 1 to {LAST_PRIZE_RANK}, and the better one comes first"
        elif not _is_line(prize.label, LABEL_LENGTH):
            fault = f"its label is one line of up to {LABEL_LENGTH} characters"
        else:
            fault = command_fault(prize.command)
        if fault:
            yield "prizes", f"Prize {number}: {fault}."


def _is_line(text: str, longest: int) -> bool:
    """Not ``isprintable``, which would refuse the joiner inside an emoji."""
    return len(text) <= longest and not re.search(
        r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", text
    )
