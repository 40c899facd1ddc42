"""What publishing the draft would do to each linked server's files."""

from typing import NamedTuple

from puzzles.content.queries.releases import release_id
from puzzles.link.delivery import wanted
from puzzles.link.items import (
    PAGE,
    SNIPPET,
    FolderContents,
    View,
    differing,
    draft_rendering,
    page_of,
    release_view,
)
from puzzles.link.models import Link, Parts


class Forecast(NamedTuple):
    name: str
    #: The names of the pages that would be added, changed or removed there.
    pages: list[str]
    snippets: int


def forecasts() -> list[Forecast]:
    """For the servers whose files have been read, as they were then."""
    links = list(Link.objects.current().exclude(adopted_at=None).order_by("server__name"))
    if not links:
        return []
    draft = draft_rendering()
    return [_forecast(link, draft.view_on(link.server.name)) for link in links]


def _forecast(link: Link, draft: View) -> Forecast:
    # A server's own edits are in the draft, so publishing it ends their hold.
    theirs = FolderContents.of(link).items
    kept: Parts = dict(link.conflicts.values_list("item", "fields"))
    kept |= {item: None for item, apart in link.apart.items() if draft.items.get(item) in apart}
    goal = wanted(link.own(theirs), draft, kept)
    changed = differing(theirs, goal)
    if link.dormant_since is not None:
        at_first = release_view(release_id(link.dormant_since), link.server.name).items
        if all(item in at_first and at_first[item] == goal.get(item) for item in changed):
            changed = []
    keys = {page_of(item, side.get(item)) for item in changed for side in (theirs, goal)}
    headers = theirs | goal
    pages = sorted(headers[PAGE + key]["name"] or key for key in keys if key)
    return Forecast(link.server.name, pages, sum(item.startswith(SNIPPET) for item in changed))
