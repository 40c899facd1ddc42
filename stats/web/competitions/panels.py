"""The parts of competitions' pages that follow play and the clock."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.template.loader import render_to_string
from django.utils import timezone

from stats.competitions import reading
from stats.competitions.models import Competition
from stats.rankings import overview
from stats.web.competitions.showing import Shown

PAGE, EMBEDDED = 25, 10
#: The topic of the list of competitions.
LIST = "competitions"
_AT_HOME, _PAST = 2, 20
#: How long after its end a result may be on the home page.
_NEWS = timedelta(days=7)
_OF_PAGE = "status", "podium", "standings", "about"


def page(shown: Shown, query: Mapping[str, str]) -> dict[str, Any]:
    """The standings around the player that a query names, or from its cursor."""
    competition, sought = shown.competition, overview.typed_name(query.get("around", ""))
    player = overview.find_player(sought) if sought else None
    around = player and reading.page_around(competition, player.pk, PAGE)
    found = around or shown.page(query, PAGE)
    cursors = {name: query.get(name, "") for name in ("before", "after")}
    is_at_top = found.rows and not found.before
    return {
        "shown": shown,
        "page": found,
        # Lazy, since a live update shows no podium until the result is final.
        "podium": found.rows[: reading.PODIUM] if is_at_top else lambda: shown.podium,
        "sought": sought,
        "player": player,
        "me": next((row for row in found.rows if player and row.uuid == player.pk), None),
        "later": _latest_round_after(competition),
        "past": reading.past_winners(competition),
        "topic": shown.topic(around=str(player.pk) if player else "", **cursors),
    }


def embed(shown: Shown, query: Mapping[str, str]) -> dict[str, Any]:
    topic = shown.topic(embed="1", round=query.get("round", ""))
    return {"shown": shown, "page": shown.page({}, EMBEDDED), "topic": topic}


def listing(number: str | None = None) -> dict[str, Any]:
    """A page of past results. The first also has those to come, and follows play."""
    final = Competition.objects.filter(state=Competition.State.FINAL).order_by("-ends_at", "-pk")
    found = Paginator(final, _PAST).get_page(number)
    context = {"page": found, "past": [Shown(each) for each in found]}
    return context | {"current": current(), "topic": LIST} if found.number == 1 else context


def render_live_list(query: Mapping[str, str]) -> dict[str, str]:
    return _rendered(listing(), "current", "past")


def render_live(query: Mapping[str, str]) -> dict[str, str]:
    """Each panel's HTML, by name."""
    shown = Shown.of(query["competition"], query)
    context, names = (embed, ("embed",)) if "embed" in query else (page, _OF_PAGE)
    return _rendered(context(shown, query), *names, "badge")


def current() -> list[Shown]:
    """Those with no result yet: running, the soonest to end first, then ended, then upcoming."""
    unfinished = Competition.objects.public().exclude(state=Competition.State.FINAL)
    shown = [Shown(each) for each in unfinished.order_by("ends_at", "pk")]
    return sorted(shown, key=lambda each: ("running", "ended", "upcoming").index(each.phase))


def places_so_far(player: UUID) -> list[tuple[Competition, int]]:
    """A player's rank in each competition that has no result yet."""
    begun = [each.competition for each in current() if each.phase != "upcoming"]
    return [(each, row.rank) for each in begun if (row := reading.row_of(each, player))]


def at_home() -> list[Shown]:
    """What is running. With none, the one whose end or start is nearest, if it is still news."""
    now, unfinished = timezone.now(), current()
    if running := [each for each in unfinished if each.phase == "running"]:
        return running[:_AT_HOME]
    final = Competition.objects.filter(state=Competition.State.FINAL, ends_at__gt=now - _NEWS)
    return sorted(
        [*unfinished, *map(Shown, final)],
        key=lambda each: max(each.competition.starts_at - now, now - each.competition.ends_at),
    )[:1]


def _latest_round_after(competition: Competition) -> Shown | None:
    # The next round is made only when this one ends.
    if competition.state in (Competition.State.SCHEDULED, Competition.State.RUNNING):
        return None
    later = reading.rounds_of(competition).filter(round__gt=competition.round).first()
    return Shown(later) if later else None


def _rendered(context: dict[str, Any], *names: str) -> dict[str, str]:
    return {name: render_to_string(f"competitions/panels/{name}.html", context) for name in names}
