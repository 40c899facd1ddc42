"""Releases that give the draft to one server, while the rest keep what they have."""

from dataclasses import replace

from puzzles.content.models import Release
from puzzles.content.queries.releases import release_id, renamings_since, snapshot_of
from puzzles.content.queries.snapshot import PageSnapshot, Snapshot
from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError


def settled(*, before: int | None = None) -> Snapshot:
    """The last release that went to every server."""
    releases = Release.objects.filter(trial_server="").order_by("-number")
    if before is not None:
        releases = releases.filter(number__lt=before)
    return snapshot_of(release_id(releases.values_list("number", flat=True).first() or 0))


def draft_of(release: Release) -> Snapshot:
    """The draft from which a release was made."""
    draft = Snapshot.from_json(release.trial_draft or release.content)
    return draft.renamed(renamings_since(release.number))


def tried_on(server: str, draft: Snapshot) -> Snapshot:
    """The draft's pages for one server, beside the settled ones for the others.

    Snippets are the same on every server, so theirs wait for a full publish.
    """
    names = list(GameServer.objects.values_list("name", flat=True))
    if server not in names:
        raise RefusedError(f"There is no game server named {server}.")
    old = settled()
    pages = [
        page if page in old.pages else replace(page, servers=[server])
        for page in draft.pages
        if page in old.pages or page.runs_on(server)
    ]
    for page in old.pages:
        others = sorted(name for name in names if name != server and page.runs_on(name))
        if others and page not in draft.pages:
            pages.append(_held_back(page, others))
    return Snapshot(pages, old.snippets)


def _held_back(page: PageSnapshot, servers: list[str]) -> PageSnapshot:
    # Rows are told apart by pk, and the draft's version of this page has the same ones.
    entries = [replace(entry, pk=-entry.pk) for entry in page.entries]
    return replace(page, pk=-page.pk, servers=servers, entries=entries)
