from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Any
from uuid import UUID
from zlib import crc32

from django import template
from django.template import Context
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import get_text_list

from stats.models import Leaderboard, Run, SiteSettings, Solve, TotalsSource
from stats.rankings.definitions import AREA, RECORD_BOARDS, WORD_GAME, Column, Ranking, Scores
from stats.rankings.reading import Row
from stats.web import colours, formatting, heads, site
from stats.web.selection import Selection, absolute

register = template.Library()
#: More servers than this are counted in a sentence, not named.
_MOST_NAMED = 3
register.filter(formatting.duration)
register.filter(formatting.ago)
register.filter(formatting.day)
register.simple_tag(absolute)

_TINTS = 8
_PICTURE = '<img src="{}" alt="" loading="lazy" data-initial="{}">'


@register.simple_tag(takes_context=True)
def site_settings(context: Context) -> SiteSettings:
    """Read once for a request, where the content security policy finds it, or else for a panel."""
    holder = getattr(context, "request", context.render_context)
    if "site_settings" not in vars(holder):
        vars(holder)["site_settings"] = site.site_settings()
    settings: SiteSettings = vars(holder)["site_settings"]
    return settings


@register.simple_tag
def logo_address(settings: SiteSettings) -> str:
    return settings.logo_digest and f"{reverse('logo')}?{settings.logo_digest}"


@register.simple_tag
def icon_address(settings: SiteSettings) -> str:
    return (not settings.has_wide_logo and logo_address(settings)) or static("icon.svg")


@register.simple_tag
def theme_address(settings: SiteSettings) -> str:
    """Blank with the default colours. It changes with the colours, so it can be cached."""
    css = colours.stylesheet(settings)
    return css and f"{reverse('theme')}?{blake2b(css.encode(), digest_size=6).hexdigest()}"


@register.simple_tag
def address(selection: Selection, view: str = "leaderboard", **changes: Any) -> str:
    return selection.address(view, **{name: str(value) for name, value in changes.items()})


@register.simple_tag(takes_context=True)
def head_address(context: Context, uuid: UUID, name: object) -> str:
    return heads.picture_of(site_settings(context).avatar_address, uuid, str(name))


@register.simple_tag(takes_context=True)
def player_head(context: Context, uuid: UUID, name: object) -> str:
    """Their initial, under the picture of their head if there is one and it loads."""
    picture = head_address(context, uuid, name)
    initial = next((letter for letter in str(name) if letter.isalnum()), "?").upper()
    return format_html(
        '<span class="face tint-{}" aria-hidden="true">{}{}</span>',
        # Tells apart two players who have one name.
        uuid.int % 251 % _TINTS,
        initial,
        picture and format_html(_PICTURE, picture, initial),
    )


@register.simple_tag(takes_context=True)
def player_link(context: Context, uuid: UUID, name: object) -> str:
    return format_html(
        '<a class="player" href="{}">{}<bdi>{}</bdi></a>',
        reverse("profile", args=[uuid]),
        player_head(context, uuid, name),
        name,
    )


@register.simple_tag
def kind_mark(leaderboard: Leaderboard) -> str:
    """The drawing of its kind or else the kind's initials, in a colour that the kind keeps."""
    kind, path = leaderboard.kind, leaderboard.mark
    drawing = path and format_html('<svg viewBox="0 0 24 24"><path d="{}"/></svg>', path)
    return format_html(
        '<span class="kind-mark tint-{}" role="img" aria-label="{kind}" title="{kind}">{}</span>',
        crc32(kind.encode()) % _TINTS,
        drawing or "".join(word[0] for word in kind.split()[:2]).upper(),
        kind=kind,
    )


@register.filter
def lines(rows: list[Row], columns: Sequence[Column]) -> Iterator[dict[str, Any]]:
    """A board's rows as text. A template takes several times as long to work that out."""
    for row in rows:
        lead, second, *minor = (figure(row.figures, column) for column in columns)
        yield {
            "uuid": row.uuid,
            "place": str(row.rank),
            "rank": f"{row.rank:,}",
            "name": row.name,
            "lead": lead,
            "second": second,
            "minor": minor,
        }


@register.filter
def figure(figures: Scores, column: Column) -> str:
    value = getattr(figures, column.figure)
    if isinstance(value, str | float):
        return value if isinstance(value, str) else f"{value:,.2f}"
    return formatting.duration(value) if column.is_time else "–" if value is None else f"{value:,}"


@register.filter
def result(played: Run | Solve) -> str:
    """Its time or, in the word game, its word."""
    if played.hundredths is None:
        return formatting.duration(played.time_ms)
    return f"{played.word} {played.hundredths / 100:,.2f}" if played.word else "Code cracked"


@register.filter
def in_words(sources: Sequence[TotalsSource]) -> str:
    """An artifact's id means nothing to a player."""
    names = sorted(each.source for each in sources if each.is_named)
    files = ["an imported file"] if len(names) < len(sources) else []
    servers = names if len(names) <= _MOST_NAMED else [f"{len(names)} servers"]
    return get_text_list([*servers, *files], "and")


@register.filter
def feat(leaderboard: Leaderboard) -> str:
    """What its players call a solve."""
    return {AREA: "win", WORD_GAME: "word"}.get(leaderboard.kind, "solve")


@register.filter
def records_and_totals(boards: Sequence[Ranking]) -> list[tuple[str, list[Ranking]]]:
    """An area's boards, which are too many for one row of tabs."""
    records = [board for board in boards if board in RECORD_BOARDS]
    return [("Records", records), ("Totals", [each for each in boards if each not in records])]
