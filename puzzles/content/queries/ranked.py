"""The entries that have leaderboards, as competitions need them."""

from collections.abc import Mapping
from functools import lru_cache

from puzzles.content.models import Release
from puzzles.content.queries.releases import ReleaseId, live_release_id, snapshot_of
from puzzles.content.queries.snapshot import Snapshot
from puzzles.rules import catalog
from puzzles.rules.catalog import EntryData
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Ranked
from puzzles.rules.entries.puzzle import Puzzle
from stats.competitions.servers import Choice


def choices(*, with_draft: bool) -> list[Choice]:
    """What is live, and what only the draft has, since a publish may be scheduled."""
    drafted = _choices_in(Snapshot.of_draft(), published=False) if with_draft else {}
    return list({**drafted, **_live_choices(live_release_id())}.values())


def on_trial(release: Release) -> set[str]:
    """The ids of those that a trial's server has in a version of its own."""
    if not (release.trial_server and release.trial_draft and release.trial_base):
        return set()
    tried, base = (
        _data_on(release.trial_server, Snapshot.from_json(each))
        for each in (release.trial_draft, release.trial_base)
    )
    return {key for key, data in tried.items() if data != base.get(key)}


@lru_cache(maxsize=1)
def _live_choices(release: ReleaseId) -> Mapping[str, Choice]:
    return _choices_in(snapshot_of(release), published=True)


def _choices_in(snapshot: Snapshot, *, published: bool) -> dict[str, Choice]:
    found: dict[str, Choice] = {}
    for page in snapshot.pages:
        for each in page.enabled:
            entry = catalog.parse(each.data).entry if _is_ranked(each.data) else None
            if isinstance(entry, Ranked):
                # Two servers' pages may have one id.
                others, own = found[entry.id].servers if entry.id in found else (), page.servers
                servers = None if others is None or own is None else [*others, *own]
                found[entry.id] = _choice(entry)._replace(published=published, servers=servers)
    return found


def _choice(entry: Ranked) -> Choice:
    choice = Choice(entry.id, entry.heading, entry.title, listed=not entry.unlisted)
    if isinstance(entry, Puzzle):
        return choice._replace(is_shared=entry.is_shared, solve_once=entry.solve_once)
    return choice._replace(steps=entry.puzzle_entry_ids) if isinstance(entry, Chain) else choice


def _data_on(server: str, snapshot: Snapshot) -> dict[str, EntryData]:
    entries = (each for page in snapshot.pages_on(server) for each in page.enabled)
    return {each.key: each.data for each in entries if _is_ranked(each.data)}


def _is_ranked(data: EntryData) -> bool:
    return issubclass(catalog.ENTRY_TYPES.get(catalog.blueprint_of(data), object), Ranked)
