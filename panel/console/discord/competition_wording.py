"""What is posted of a competition. A prize is named by its label, and never by its command."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.conf import settings

from panel.accounts.links import absolute
from panel.console.discord.wording import GOLD, GREEN, RED, plain
from stats.competitions.models import Competition, Prize
from stats.competitions.reading import Page, Row
from stats.templatetags.competitions import score
from stats.web.competitions.wording import RANKINGS

State = Competition.State
#: Of puzzles and of prizes, so that no description passes Discord's 4,096 characters.
_MOST = 6


def start(competition: Competition) -> dict[str, Any]:
    lines = [
        f"**{plain(competition)}** is open until {_moment(competition.ends_at)}.",
        RANKINGS[competition.ranking],
        "",
        "**Puzzles**",
        *_some([plain(entry.title) for entry in competition.entries]),
    ]
    if prizes := [_prize(prize) for prize in competition.prizes if prize.label]:
        lines += "", "**Prizes**", *_some(prizes)
    return _message(competition, "A competition has begun", lines, GREEN)


def top_ten(competition: Competition, page: Page) -> dict[str, Any]:
    if competition.state == State.CANCELLED:
        return _message(competition, "Top ten", [f"**{plain(competition)}** was cancelled."], RED)
    if competition.is_final:
        standing = "is over, and this is its result"
    elif competition.state == State.RUNNING:
        standing = f"runs until {_moment(competition.ends_at)}"
    else:
        standing = "has ended, and its result is not final yet"
    rows = [_row(row, competition) for row in page.rows] or ["Nobody is ranked."]
    lines = [f"**{plain(competition)}** {standing}.", "", *rows]
    return _message(competition, "Top ten", lines, GOLD)


def result(competition: Competition, rows: Sequence[Row]) -> dict[str, Any]:
    if competition.state == State.CANCELLED:
        text = f"**{plain(competition)}** has no result, and pays no prizes."
        return _message(competition, "A competition was cancelled", [text], RED)
    lines = []
    for row in rows:
        labels = ", ".join(each.label for each in competition.prizes_for(row.rank) if each.label)
        lines.append(_row(row, competition) + (f", and wins {plain(labels)}" if labels else ""))
    lines = [f"**{plain(competition)}** is over.", "", *(lines or ["Nobody was ranked."])]
    return _message(competition, "The result", lines, GOLD)


def _message(competition: Competition, title: str, lines: list[str], colour: int) -> dict[str, Any]:
    embed = {"title": title, "description": "\n".join(lines), "color": colour}
    if settings.PUBLIC_URL:
        embed["url"] = absolute(competition.get_absolute_url())
    return {"allowed_mentions": {"parse": []}, "embeds": [embed]}


def _row(row: Row, competition: Competition) -> str:
    return f"**{row.rank}.** {plain(row.name)}: {score(row, competition)}"


def _prize(prize: Prize) -> str:
    if prize.from_rank == prize.to_rank:
        return f"Rank {prize.to_rank}: {plain(prize.label)}"
    return f"Ranks {prize.from_rank} to {prize.to_rank}: {plain(prize.label)}"


def _some(lines: list[str]) -> list[str]:
    more = [f"And {len(lines) - _MOST} more."] if len(lines) > _MOST else []
    return [*lines[:_MOST], *more]


def _moment(at: datetime) -> str:
    """Discord shows it in each reader's own time zone."""
    return f"<t:{int(at.timestamp())}:f>"
