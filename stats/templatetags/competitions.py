"""The parts that competitions' pages are made of."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django import template
from django.template import Context
from django.utils import dateformat, timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timeuntil

from stats.competitions import reading
from stats.competitions.models import Competition, Progress
from stats.competitions.reading import Row
from stats.templatetags.public import player_link
from stats.web.competitions.showing import Shown, ShownEntry
from stats.web.formatting import duration

register = template.Library()
register.simple_tag(reading.trophies)
#: With more entries than this, a row has one bar in place of a mark for each.
_MOST_MARKS = 12


@register.simple_tag
def has_competitions() -> bool:
    return Competition.objects.public().exists()


@register.simple_tag
def standings_address(shown: Shown, view: str = "competition", **query: str) -> str:
    return shown.address(view, **query)


@register.simple_tag(takes_context=True)
def entrant_link(context: Context, row: Row) -> str:
    if row.uuid is None:
        return format_html('<span class="muted">{}</span>', row.name)
    return player_link(context, row.uuid, row.name)


@register.filter
def score(row: Row, competition: Competition) -> str:
    """What they are ranked by, in words."""
    if competition.ranking == Competition.Ranking.MOST_SOLVES:
        return _solves(row.solves)
    if competition.ranking == Competition.Ranking.MOST_PUZZLES:
        return f"{row.puzzles} of {len(row.progress)} solved"
    timed, size = sum(bool(each.best_time_ms) for each in row.progress), len(row.progress)
    if not timed:
        return "No time"
    return duration(row.total_time_ms) + (f" for {timed} of {size}" if timed < size else "")


@register.filter
def standing_lines(rows: list[Row], shown: Shown) -> Iterator[dict[str, Any]]:
    """The rows as text. A template takes several times as long to work that out."""
    ranking, titles = shown.competition.ranking, [escape(entry) for entry in shown.entries]
    for row in rows:
        if ranking == Competition.Ranking.MOST_PUZZLES:
            reached = timezone.localtime(row.reached_at)
            last = f"{reached.day} {reached:%b, %H:%M}"
        elif ranking == Competition.Ranking.MOST_SOLVES:
            last = f"{row.solves:,}"
        else:
            last = duration(row.total_time_ms)
        yield {
            "row": row,
            "key": f"{row.uuid} {row.puzzles} {last}",
            "uuid": str(row.uuid or ""),
            "place": str(row.rank),
            "rank": f"{row.rank:,}",
            "marks": _marks(row, titles),
            "puzzles": str(row.puzzles),
            "last": last,
        }


@register.filter
def by_entry(row: Row, shown: Shown) -> Iterator[tuple[ShownEntry, Progress]]:
    return zip(shown.entries, row.progress, strict=True)


@register.filter
def outcome(progress: Progress) -> str:
    if not progress.solves:
        return "not solved"
    best = f", best {duration(progress.best_time_ms)}" if progress.best_time_ms else ""
    return _solves(progress.solves) + best


@register.filter
def time_left(until: datetime) -> str:
    return timeuntil(until, timezone.now())


@register.filter
def moment(at: datetime) -> str:
    """With its zone, since players read it all over the world."""
    local = timezone.localtime(at)
    zone = local.tzname() or ""
    return f"{dateformat.format(local, 'D j M Y, H:i')} {zone if zone.isalpha() else f'UTC{zone}'}"


def _marks(row: Row, titles: list[SafeString]) -> str:
    """A mark for each entry, filled if they have solved it."""
    label = f"{row.puzzles} of {len(titles)} solved"
    if len(titles) > _MOST_MARKS:
        figures = f'value="{row.puzzles}" max="{len(titles)}"'
        html = f'<progress {figures} aria-label="{label}"></progress>'
    else:
        marks = "".join(
            f'<i class="{"done" if each.solves else "open"}" title="{title}: {outcome(each)}"></i>'
            for title, each in zip(titles, row.progress, strict=True)
        )
        html = f'<span class="marks" role="img" aria-label="{label}">{marks}</span>'
    return mark_safe(html)  # noqa: S308 - the titles are escaped, and the rest is figures


def _solves(number: int) -> str:
    return "1 solve" if number == 1 else f"{number:,} solves"
