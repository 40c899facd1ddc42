"""What going back to a release means for servers that have been linked since."""

from dataclasses import replace

from puzzles.content.models import Release
from puzzles.content.queries.releases import live_release_id, release_id, snapshot_of
from puzzles.content.queries.snapshot import Snapshot
from puzzles.servers.models import GameServer


def as_restored(release: Release) -> Snapshot:
    """The content that restoring it now would make live."""
    then, now = snapshot_of(release_id(release.number)), snapshot_of(live_release_id())
    return with_later_servers(then, now, release)


def with_later_servers(old: Snapshot, current: Snapshot, release: Release) -> Snapshot:
    """They keep the pages that they run. The release lacks those only because it is older."""
    linked = GameServer.objects.linked().filter(created_at__gt=release.created_at)
    if not (later := set(linked.values_list("name", flat=True))):
        return old
    everyone = set(GameServer.objects.values_list("name", flat=True))
    pages = {page.pk: page for page in old.pages}
    for now in current.pages:
        if now.servers is None:
            continue
        was = pages.get(now.pk)
        earlier = {name for name in everyone - later if was and was.runs_on(name)}
        servers = earlier | later.intersection(now.servers)
        if servers and not (was and was.servers is None and servers == everyone):
            pages[now.pk] = replace(was or now, servers=sorted(servers))
    kept = {entry.pk for page in old.pages for entry in page.entries}
    # An entry that has since moved to one of their pages goes back to where it was.
    for pk in pages.keys() - {page.pk for page in old.pages}:
        pages[pk] = replace(pages[pk], entries=[e for e in pages[pk].entries if e.pk not in kept])
    return Snapshot(sorted(pages.values(), key=lambda page: abs(page.pk)), old.snippets)
