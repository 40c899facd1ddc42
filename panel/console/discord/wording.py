"""What is posted. Players choose their own names, so nothing in one may mention or format."""

import re
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.text import Truncator

from panel.accounts.links import absolute
from panel.console.discord.outages import Outages
from stats.models import Solve
from stats.web.formatting import duration
from stats.web.site import site_settings

#: Discord takes ten embeds, of 6,000 characters in all.
MOST_SOLVES = 10
_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
GOLD, GREEN, RED = 0xF2C14E, 0x58D68D, 0xFF8585
_MOST_SERVERS = 10


def message(solves: Iterable[Solve], *, test: bool) -> dict[str, Any]:
    body = {"allowed_mentions": {"parse": []}, "embeds": [_embed(solve) for solve in solves]}
    if test:
        return body | {"content": f"{plain(site_settings().name)} can post here."}
    return body


def outage_message(news: Outages) -> dict[str, Any]:
    """It gives no cause, which could name a host: the channel may be a public one."""
    began = [
        f"**{plain(server)}** has been out of reach since <t:{int(since.timestamp())}:f>."
        for server, since in news.began
    ]
    ended = [f"**{plain(server)}** can be reached again." for server in news.ended]
    advice = ["Publishes and new solves are held up. The console says why."]
    embeds = [_listing("A link is down", began, advice, RED)] if began else []
    embeds += [_listing("A link is back", ended, [], GREEN)] if ended else []
    return {"allowed_mentions": {"parse": []}, "embeds": embeds}


def _listing(title: str, lines: list[str], ending: list[str], colour: int) -> dict[str, Any]:
    more = [f"And {len(lines) - _MOST_SERVERS} more."] if len(lines) > _MOST_SERVERS else []
    text = "\n".join([*lines[:_MOST_SERVERS], *more, *ending])
    embed = {"title": title, "description": text, "color": colour}
    if settings.PUBLIC_URL and ending:
        embed["url"] = absolute(reverse("console:servers"))
    return embed


def _embed(solve: Solve) -> dict[str, Any]:
    player, puzzle = plain(solve.solver), plain(solve.leaderboard)
    time = f" in {duration(solve.time_ms)}" if solve.time_ms else ""
    embed = {
        "title": "First solve" if solve.is_first else "New record",
        "description": f"**{player}** solved **{puzzle}**{time}.",
        "color": GREEN if solve.is_first else GOLD,
        "timestamp": solve.at.isoformat(),
    }
    if settings.PUBLIC_URL:
        # Discord shows embeds that share an address as one.
        embed["url"] = f"{absolute(solve.leaderboard.get_absolute_url())}?solve={solve.pk}"
    return embed


def plain(name: object) -> str:
    return _PUNCTUATION.sub(r"\\\1", Truncator(" ".join(str(name).split())).chars(100))
