"""Turning the draft into a release."""

from collections.abc import Collection, Sequence
from copy import copy
from typing import NamedTuple

from puzzles.content.actions.drafts import DRAFT, StaleError
from puzzles.content.actions.plans import Plan, plan_release
from puzzles.content.actions.reverting import DRAFT_MOVED_ON
from puzzles.content.models import Release, Schedule
from puzzles.content.queries.going_back import as_restored, with_later_servers
from puzzles.content.queries.held_back import is_chosen, still_held
from puzzles.content.queries.listings import listings_of
from puzzles.content.queries.ranked import on_trial
from puzzles.content.queries.rebasing import changed_rows
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.queries.selection import Part, Selection
from puzzles.content.queries.snapshot import PageSnapshot, Snapshot
from puzzles.content.queries.trials import draft_of, live_trial, settled
from puzzles.content.validation.findings import Finding, errors_in, validate
from puzzles.servers import notice_batches
from puzzles.servers.models import GameServer
from stats.competitions import trials
from stats.core.audit import Actor, actor_name, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.core.wakeups import wake
from stats.ingest.recording import Listing, describe_leaderboards, publish_leaderboards


class InvalidDraftError(RefusedError):
    def __init__(self, errors: list[Finding]) -> None:
        super().__init__("\n".join(["The draft was not published:", *map(str, errors)]))
        self.errors = errors


class Published(NamedTuple):
    number: int
    #: False if the draft was live already, so that no release was made.
    is_new: bool
    findings: list[Finding]
    #: Those whose pages were left out.
    schedules: Sequence[Schedule] = ()

    def __str__(self) -> str:
        verdict = "Published release {}." if self.is_new else "Nothing changed: release {} is live."
        left_out = (f"Left out for its schedule: {each}. {each.status}" for each in self.schedules)
        return "\n".join([*map(str, self.findings), *left_out, verdict.format(self.number)])


class PreparedRelease:
    """A plan that has passed validation. That can be slow, so it comes before the lock."""

    def __init__(self, plan: Plan, note: str) -> None:
        self._snapshot, self._findings = plan.snapshot, plan.findings()
        if errors := errors_in(self._findings):
            raise InvalidDraftError(errors)
        self.release = Release(note=note, digest=plan.snapshot.digest)
        self.release.selection = plan.selection.to_json() if plan.selection else None
        if plan.tried:
            _make_trial(self.release, plan.trial_server, plan.tried, plan.after)
        self.settles = plan.before.digest != plan.after.digest
        self._listings = listings_of(plan.snapshot)

    def store(self, actor: Actor) -> Published:
        """Needs a ``writing()`` around it."""
        is_new = _go_live(self.release, self._snapshot, self._listings, actor, settles=self.settles)
        return Published(self.release.number, is_new, self._findings)


def publish_draft(
    *,
    actor: Actor,
    note: str = "",
    digest: str | None = None,
    trial_server: str = "",
    pages: Collection[int] | None = None,
    snippets: Collection[str] | None = None,
) -> Published:
    """Validate the draft and make it live. With ``digest``, only as the review that gave it.

    With ``pages`` or ``snippets``, only those and what they need go live, and the rest stays draft.
    With ``trial_server``, that server alone gets the pages that changed. What a schedule holds back
    is left out, unless it is chosen.
    """
    plan = plan_release(Selection.of(pages, snippets), trial_server)
    check_reviewed(plan, digest)
    for each in plan.schedules:
        if (
            each.state == each.State.WAITING
            and is_chosen(each, plan.selection)
            and not trial_server
        ):
            raise RefusedError(
                f"{each} has a schedule. {each.status} Schedule it again to change what goes live "
                "then, or start or cancel that schedule in the console."
            )
    prepared, holds = PreparedRelease(plan, note), _holds_after(plan)
    with writing():
        if not plan.still_holds_for(Snapshot.of_draft()):
            raise StaleError("The draft changed while it was being published. Review it again.")
        if not plan.has_present_holds():
            raise StaleError("A scheduled publish has just changed. Review it again.")
        if plan.tried and not GameServer.objects.filter(name=plan.trial_server).exists():
            raise StaleError(f"The server {plan.trial_server} has just been renamed or removed.")
        if live_release_id() != plan.live:
            # Only the whole draft, for every server, owes nothing to the live release.
            if plan.snapshot is not plan.draft:
                raise StaleError("Another release was published meanwhile. Review it again.")
            prepared.settles = False
        published = prepared.store(actor)
        Schedule.objects.bulk_update(holds, ["held", "version"])
        if published.is_new:
            chosen = prepared.release.selection or {}
            audit(actor, "publish", str(prepared.release), after={"note": note} | chosen)
    return published._replace(schedules=[] if plan.selection else plan.schedules)


def check_reviewed(plan: Plan, digest: str | None) -> None:
    if digest and digest not in (plan.snapshot.digest, plan.draft.digest):
        raise StaleError("The draft changed after it was reviewed. Review it again.")


def _holds_after(plan: Plan) -> list[Schedule]:
    """A schedule that is over lets go of each row once the draft and the release agree on it."""
    over = [copy(each) for each in plan.schedules if each.state != each.State.WAITING]
    unpublished = changed_rows(plan.after, plan.draft) if over else Part(set(), set())
    for each in over:
        held = still_held(Part.from_json(each.held), unpublished, plan.draft, plan.after)
        each.held, each.version = held and held.to_json(), each.version + 1
    return over


def publish_pages(pages: Sequence[PageSnapshot], *, actor: Actor, note: str = "") -> Published:
    """Add pages to the live release, or replace them there, as given and not as drafted."""
    previous, trial = live_release_id(), live_trial()

    def with_pages(old: Snapshot) -> Snapshot:
        # A trial holds a page back under its negated pk.
        kept = [page for page in old.pages if abs(page.pk) not in {new.pk for new in pages}]
        return Snapshot(sorted([*kept, *pages], key=lambda page: page.pk), old.snippets)

    snapshot = with_pages(snapshot_of(previous) if trial else settled())
    release = Release(note=note, selection=Selection(frozenset(p.pk for p in pages)).to_json())
    if trial:
        _make_trial(release, trial.trial_server, with_pages(draft_of(trial)), with_pages(settled()))
    findings = validate(snapshot)
    if errors := errors_in(findings):
        raise InvalidDraftError(errors)
    listings = listings_of(snapshot)
    with writing():
        if live_release_id() != previous:
            raise StaleError("Another release was published meanwhile. Try again.")
        is_new = _go_live(release, snapshot, listings, actor)
        if is_new:
            audit(actor, "publish", str(release), after={"note": note})
    return Published(release.number, is_new, findings)


def restore_release(
    old: Release, *, actor: Actor, live: int | None = None, digest: str | None = None
) -> Published:
    """Make an earlier release live again, as a new one. The draft stays as it is.

    It is not validated again: going back must work when nothing else does. With ``live``, it
    replaces only that release. With ``digest``, it is made only while the draft has that one.
    """

    def successor() -> Release:
        old.refresh_from_db(fields=["trial_server"])
        release = Release(note=f"Restored {old}")
        if old.trial_server:
            base = with_later_servers(settled(before=old.number + 1), settled(), old)
            _make_trial(release, old.trial_server, draft_of(old), base)
        return release

    if digest and digest != Snapshot.of_draft().digest:
        raise StaleError(DRAFT_MOVED_ON)
    previous, release, listings = live_release_id(), successor(), listings_of(as_restored(old))
    with writing():
        now = live_release_id()
        if live is not None and live != now.number:
            author = Release.objects.filter(number=now.number).values_list("author", flat=True)[0]
            raise StaleError(
                f"{author} has published release {now.number} meanwhile, so nothing was restored. "
                "Read the list again."
            )
        # A server may have been renamed meanwhile.
        if now != previous:
            release = successor()
        is_new = _go_live(release, as_restored(old), listings, actor)
        if is_new:
            audit(actor, "restore_release", str(release), after={"from": old.number})
    return Published(release.number, is_new, [])


def _make_trial(release: Release, server: str, tried: Snapshot, base: Snapshot) -> None:
    release.trial_server = server
    release.trial_draft, release.trial_base = tried.to_json(), base.to_json()


def _go_live(
    release: Release,
    snapshot: Snapshot,
    listings: list[Listing],
    actor: Actor,
    *,
    settles: bool = False,
) -> bool:
    """Number and store a release, unless its content is live already.

    One that ``settles`` what was on trial is stored even then, for the next to build on.
    """
    live = live_release_id()
    if live.digest == snapshot.digest and not settles:
        release.number = live.number
        return False
    release.number, release.author = live.number + 1, actor_name(actor)
    release.content, release.digest = snapshot.to_json(), snapshot.digest
    release.save(force_insert=True)
    publish_leaderboards(listings)
    trials.note(release.trial_server, on_trial(release))
    notice_batches.notify_servers()
    wake(DRAFT)
    return True


def relist_leaderboards() -> None:
    """Which of them are public depends on the servers too. Needs a ``writing()`` around it."""
    publish_leaderboards(listings_of(snapshot_of(live_release_id())))


def redescribe_leaderboards() -> None:
    """What is said of them comes from the hub's version too, so each start brings it up to date."""
    live = live_release_id()
    listings = listings_of(snapshot_of(live))
    with writing():
        if live_release_id() == live:
            describe_leaderboards(listings)
