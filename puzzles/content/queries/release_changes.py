"""What a release changed for the servers, and what going back to it would."""

from dataclasses import replace

from puzzles.content.models import Release
from puzzles.content.queries.differences import Difference, differences, differences_by_server
from puzzles.content.queries.going_back import as_restored
from puzzles.content.queries.releases import live_release_id, release_id, snapshot_of
from puzzles.content.queries.trials import draft_of, settled
from puzzles.servers.models import GameServer


def made_by(release: Release) -> list[Difference]:
    """For a trial, how its server differs from the rest, unless it changed the rest as well."""
    before, after = settled(before=release.number), settled(before=release.number + 1)
    if not (server := release.trial_server) or (before != after and release.selection):
        return differences(before, after)
    if GameServer.objects.filter(name=server).exists():
        tried = snapshot_of(release_id(release.number)).as_on(server)
        return differences(after.as_on(server), tried)
    # Releases are read without a server that was removed, so only its draft is left to tell.
    return differences(after, replace(draft_of(release), snippets=after.snippets))


def restoring(release: Release) -> list[Difference]:
    live = live_release_id()
    now, then = snapshot_of(live), as_restored(release)
    servers = list(GameServer.objects.values_list("name", flat=True))
    trials = Release.objects.filter(number__in=(release.number, live.number)).exclude(
        trial_server=""
    )
    if servers and trials.exists():
        return differences_by_server(now, then, servers)
    return differences(now, then)
