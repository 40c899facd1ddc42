"""What is posted of a competition. A prize is named by its label, and never by its command."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.conf import settings

from panel.accounts.links import absolute
from panel.console.discord.wording import GOLD, GREEN, RED, plain
from stats.competitions.models import Competition
from stats.competitions.reading import Page, Row
from stats.templatetags.competitions import score
from stats.web.competitions.showing import Shown

State = Competition.State
#: Of puzzles and of prizes, so that no description passes Discord's 4,096 characters.
_MOST = 6


def start(competition: Competition) -> dict[str, Any]:
    shown = Shown(competition)
    lines = [
        f"**{plain(competition)}** is open until {_moment(competition.ends_at)}.",
        shown.rule,
    ]
    # A scheduled publish may be a moment behind, and until then its puzzles are a secret.
    if not shown.secrets:
        lines += "", "**Puzzles**", *_some([plain(entry) for entry in shown.entries])
    if prizes := [f"{each.ranks}: {plain(each.label)}" for each in shown.prizes if each.label]:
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


def _some(lines: list[str]) -> list[str]:
    more = [f"And {len(lines) - _MOST} more."] if len(lines) > _MOST else []
    return [*lines[:_MOST], *more]


def _moment(at: datetime) -> str:
    """Discord shows it in each reader's own time zone."""
    return f"<t:{int(at.timestamp())}:f>"
