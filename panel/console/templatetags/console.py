"""The parts that console pages are made of."""

import json
import re
from collections.abc import Mapping
from itertools import count
from typing import Any
from uuid import UUID

from django import template
from django.template.loader import render_to_string
from django.urls import get_script_prefix, resolve, reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from panel.console.competitions.status import Status, needing_staff
from panel.operations import health
from puzzles.content.models import Schedule
from puzzles.formats.typewriter.facts import UUID_TEXT
from puzzles.play.models import WithheldReward
from stats.models import Player
from stats.rankings import recounts

register = template.Library()
register.simple_tag(recounts.is_under_way, name="recount_under_way")
register.simple_tag(needing_staff, name="competitions_needing_staff")
_dialogs = count()


@register.simple_tag
def competition_closed_by(
    last_flagged: Mapping[tuple[UUID, str], Status], player: Player, entry: str
) -> Status | None:
    """The one whose result becomes final once staff decide on this score."""
    return last_flagged.get((player.merged_into_id or player.pk, entry))


@register.simple_tag(takes_context=True)
def section_link(context: template.Context, name: str, label: str) -> str:
    """A link in the navigation, shown to those whom the section's view admits."""
    url = reverse(name)
    view = resolve("/" + url.removeprefix(get_script_prefix())).func
    if view.access not in context["powers"]:  # type: ignore[attr-defined]
        return ""
    here = context["request"].path
    current = here == url or (here.startswith(url) and name != "console:overview")
    state = "page" if current else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, state, label)


@register.simple_tag
def hub_warnings() -> list[str]:
    return health.warnings()


@register.simple_tag
def rewards_on_hold() -> int:
    return WithheldReward.objects.count()


@register.simple_tag
def schedules_in_trouble() -> list[Schedule]:
    return list(Schedule.objects.in_trouble().brief())


@register.simple_block_tag(takes_context=True)
def confirm(
    context: template.Context, content: SafeString, label: str, url: str, title: str
) -> SafeString:
    """A button that asks before it posts to ``url``. The question needs no script."""
    values = {"content": content, "label": label, "url": url, "title": title}
    page = {name: context[name] for name in ("csrf_token", "request")}
    return render_to_string(
        "console/parts/confirm.html", {"id": f"confirm-{next(_dialogs)}", **values, **page}
    )


@register.filter
def with_players(subject: str, players: Mapping[UUID, Player]) -> SafeString:
    """Each player's UUID becomes a link under their name, and any other is cut short."""

    def shown(found: re.Match[str]) -> str:
        player = players.get(UUID(found[0]))
        if player is None:
            return format_html('<code title="{}">{}</code>', found[0], found[0][:8])
        label = found[0][:8] if f"{player} ({found[0]})" in subject else player
        return format_html(
            '<a href="{}">{}</a>', reverse("console:player", args=[player.pk]), label
        )

    return mark_safe(UUID_TEXT.sub(shown, escape(subject)))  # noqa: S308 - all of it is escaped


@register.filter
def as_json(value: Any) -> str:
    # An imported entry may hold half a surrogate pair, which no page can.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ")
