"""What a publish would do to each linked server's files."""

from typing import NamedTuple

from puzzles.content.actions.plans import Plan
from puzzles.content.queries.releases import release_id
from puzzles.link.delivery import wanted
from puzzles.link.holds import held_after
from puzzles.link.items import (
    PAGE,
    SNIPPET,
    FolderContents,
    Rendering,
    View,
    differing,
    draft_rendering,
    page_of,
    release_view,
)
from puzzles.link.models import Link, joined


class Forecast(NamedTuple):
    name: str
    #: The names of the pages that would be added, changed or removed there.
    pages: list[str]
    snippets: int


def forecasts(plan: Plan) -> list[Forecast]:
    """For the servers whose files have been read, as they were then."""
    links = list(Link.objects.current().exclude(adopted_at=None).order_by("server__name"))
    if not links:
        return []
    rendering = draft_rendering() if plan.snapshot is plan.draft else Rendering(plan.snapshot)
    return [_forecast(link, rendering.view_on(link.server.name), plan) for link in links]


def _forecast(link: Link, release: View, plan: Plan) -> Forecast:
    theirs = FolderContents.of(link).items
    # A server's own edits are in the draft, so publishing all of it ends their hold.
    held = {} if plan.snapshot is plan.draft else held_after(link, theirs, release, plan.selection)
    kept = joined(held, dict(link.conflicts.values_list("item", "fields")))
    kept |= {item: None for item, apart in link.apart.items() if release.items.get(item) in apart}
    goal = wanted(link.own(theirs), release, kept)
    changed = differing(theirs, goal)
    if link.dormant_since is not None:
        at_first = release_view(release_id(link.dormant_since), link.server.name).items
        if all(item in at_first and at_first[item] == goal.get(item) for item in changed):
            changed = []
    keys = {page_of(item, side.get(item)) for item in changed for side in (theirs, goal)}
    headers = theirs | goal
    pages = sorted(headers[PAGE + key]["name"] or key for key in keys if key)
    return Forecast(link.server.name, pages, sum(item.startswith(SNIPPET) for item in changed))
