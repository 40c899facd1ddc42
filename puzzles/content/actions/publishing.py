"""Turning the draft into a release."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzles.content.actions.drafts import DRAFT, StaleError
from puzzles.content.actions.trials import draft_of, tried_on
from puzzles.content.models import Release
from puzzles.content.queries.going_back import with_later_servers
from puzzles.content.queries.releases import live_release_id, release_id, snapshot_of
from puzzles.content.queries.snapshot import PageSnapshot, Snapshot
from puzzles.content.validation.findings import Finding, errors_in, validate
from puzzles.rules import catalog
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Ranked
from puzzles.servers import notice_batches
from puzzles.servers.models import GameServer
from stats.core.audit import Actor, actor_name, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.core.wakeups import wake
from stats.ingest.recording import Listing, publish_leaderboards


class InvalidDraftError(RefusedError):
    def __init__(self, errors: list[Finding]) -> None:
        super().__init__("\n".join(["The draft was not published:", *map(str, errors)]))
        self.errors = errors


class Published(NamedTuple):
    number: int
    #: False if the draft was live already, so that no release was made.
    is_new: bool
    findings: list[Finding]

    def __str__(self) -> str:
        verdict = "Published release {}." if self.is_new else "Nothing changed: release {} is live."
        return "\n".join([*map(str, self.findings), verdict.format(self.number)])


def publish_draft(
    *, actor: Actor, note: str = "", digest: str | None = None, trial_server: str = ""
) -> Published:
    """Validate the draft and make it live. With ``digest``, only the draft that has it.

    With ``trial_server``, that server alone gets the pages that changed.
    """
    # Validation can be slow, so it runs before the lock that play also needs.
    previous, draft = live_release_id(), Snapshot.of_draft()
    snapshot = tried_on(trial_server, draft) if trial_server else draft
    findings = validate(snapshot)
    if errors := errors_in(findings):
        raise InvalidDraftError(errors)
    release = Release(note=note, trial_server=trial_server)
    release.trial_draft = draft.to_json() if trial_server else None
    listings = _listings(snapshot)
    moved_on, release.digest = (digest or draft.digest) != draft.digest, snapshot.digest
    with writing():
        moved_on |= Snapshot.of_draft() != draft
        if trial_server:
            is_there = GameServer.objects.filter(name=trial_server).exists()
            moved_on |= live_release_id() != previous or not is_there
        if moved_on:
            raise StaleError("The draft changed while it was being published. Review it again.")
        is_new = _go_live(release, snapshot, listings, actor)
        if is_new:
            audit(actor, "publish", str(release), after={"note": note})
    return Published(release.number, is_new, findings)


def publish_pages(pages: Sequence[PageSnapshot], *, actor: Actor, note: str = "") -> Published:
    """Add pages to the live release, or replace them there. The rest of the draft is left out."""
    previous = live_release_id()
    last = Release.objects.filter(number=previous.number).first()

    def with_pages(old: Snapshot) -> Snapshot:
        # A trial holds a page back under its negated pk.
        kept = [page for page in old.pages if abs(page.pk) not in {new.pk for new in pages}]
        return Snapshot(sorted([*kept, *pages], key=lambda page: page.pk), old.snippets)

    snapshot, release = with_pages(snapshot_of(previous)), Release(note=note)
    if last and last.trial_server:
        release.trial_server = last.trial_server
        release.trial_draft = with_pages(draft_of(last)).to_json()
    findings = validate(snapshot)
    if errors := errors_in(findings):
        raise InvalidDraftError(errors)
    listings = _listings(snapshot)
    with writing():
        if live_release_id() != previous:
            raise StaleError("Another release was published meanwhile. Try again.")
        is_new = _go_live(release, snapshot, listings, actor)
        if is_new:
            audit(actor, "publish", str(release), after={"note": note})
    return Published(release.number, is_new, findings)


def restore_release(old: Release, *, actor: Actor) -> Published:
    """Make an earlier release live again, as a new one. The draft stays as it is.

    It is not validated again: going back must work when nothing else does.
    """

    def restored() -> Snapshot:
        then, now = snapshot_of(release_id(old.number)), snapshot_of(live_release_id())
        return with_later_servers(then, now, old)

    listings = _listings(restored())
    with writing():
        # Servers' names are read under the lock, so that none is renamed meanwhile.
        old.refresh_from_db(fields=["trial_server"])
        release = Release(note=f"Restored {old}", trial_server=old.trial_server)
        release.trial_draft = draft_of(old).to_json() if old.trial_server else None
        is_new = _go_live(release, restored(), listings, actor)
        if is_new:
            audit(actor, "restore_release", str(release), after={"from": old.number})
    return Published(release.number, is_new, [])


def _go_live(release: Release, snapshot: Snapshot, listings: list[Listing], actor: Actor) -> bool:
    """Number and store a release, unless its content is live already."""
    live = live_release_id()
    if live.digest == snapshot.digest:
        release.number = live.number
        return False
    release.number, release.author = live.number + 1, actor_name(actor)
    release.content, release.digest = snapshot.to_json(), snapshot.digest
    release.save(force_insert=True)
    publish_leaderboards(listings)
    notice_batches.notify_servers()
    wake(DRAFT)
    return True


def relist_leaderboards() -> None:
    """Which of them are public depends on the servers too. Needs a ``writing()`` around it."""
    publish_leaderboards(_listings(snapshot_of(live_release_id())))


def _unplayable(snapshot: Snapshot) -> set[str]:
    """On a hub with real servers, the entries that run only on examples that cannot connect."""
    if not GameServer.objects.real().exists():
        return set()
    idle = {each.name for each in GameServer.objects.filter(is_example=True, token_hash="")}
    playable = (page for page in snapshot.pages if not (page.servers and idle >= {*page.servers}))
    keys = {entry.key for page in snapshot.pages for entry in page.enabled}
    return keys - {entry.key for page in playable for entry in page.enabled}


def _listings(snapshot: Snapshot) -> list[Listing]:
    entries = (catalog.parse(each.data).entry for page in snapshot.pages for each in page.enabled)
    ranked = {entry.id: entry for entry in entries if isinstance(entry, Ranked)}
    steps = {e.id: e.puzzle_entry_ids for e in ranked.values() if isinstance(e, Chain)}
    hidden = _unplayable(snapshot)
    return [
        Listing(e.id, e.title, e.heading, not (e.unlisted or e.id in hidden), steps.get(e.id, ()))
        for e in ranked.values()
    ]
