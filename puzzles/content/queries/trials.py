"""Releases that give the draft to one server, while the rest keep what they have."""

from dataclasses import replace

from django.db.models import Q

from puzzles.content.models import Release
from puzzles.content.queries.releases import (
    live_release_id,
    release_id,
    renamings_since,
    snapshot_of,
)
from puzzles.content.queries.snapshot import PageSnapshot, Snapshot
from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError


def settled(*, before: int | None = None) -> Snapshot:
    """What the servers play that are not on a trial: now, or before a release was made."""
    releases = Release.objects.order_by("-number")
    if before is not None:
        releases = releases.filter(number__lt=before)
    # A trial of version 1.0 has no base of its own, and was made on the last full release.
    releases = releases.filter(Q(trial_server="") | Q(trial_base__isnull=False))
    number, base = releases.values_list("number", "trial_base").first() or (0, None)
    if base is None:
        return snapshot_of(release_id(number))
    return Snapshot.from_json(base).renamed(renamings_since(number))


def live_trial() -> Release | None:
    """The live release, if it is a trial on a server that is still there."""
    live = Release.objects.filter(number=live_release_id().number).defer("content", "trial_base")
    return live.filter(trial_server__in=GameServer.objects.values("name")).first()


def draft_of(release: Release) -> Snapshot:
    """The draft from which a release was made."""
    draft = Snapshot.from_json(release.trial_draft or release.content)
    return draft.renamed(renamings_since(release.number))


def tried_on(server: str, draft: Snapshot, old: Snapshot) -> Snapshot:
    """The draft's pages for one server, beside the old ones for the others.

    Snippets are the same on every server, so theirs wait for a full publish.
    """
    names = list(GameServer.objects.values_list("name", flat=True))
    if server not in names:
        raise RefusedError(f"There is no game server named {server}.")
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
