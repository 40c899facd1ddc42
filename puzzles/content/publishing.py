"""Turning the draft into a release."""

from collections.abc import Iterator
from typing import NamedTuple

from puzzles.content.drafts import DRAFT, StaleError
from puzzles.content.models import Release
from puzzles.content.releases import live_edition
from puzzles.content.snapshot import Snapshot
from puzzles.content.validation import Finding, errors_in, validate
from puzzles.play import feed
from puzzles.rules import catalog
from puzzles.rules.entries.entry import Ranked
from stats.audit import Actor, RefusedError, actor_name, audit
from stats.database import writing
from stats.recording import Listing, publish_leaderboards
from stats.wakeups import wake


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


def publish_draft(*, actor: Actor, note: str = "", digest: str | None = None) -> Published:
    """Validate the draft and make it live. With ``digest``, only the draft that has it."""
    # Validation can be slow, so it runs before the lock that play also needs.
    snapshot = Snapshot.of_draft()
    findings = validate(snapshot)
    if errors := errors_in(findings):
        raise InvalidDraftError(errors)
    with writing():
        if {digest or snapshot.digest, Snapshot.of_draft().digest} != {snapshot.digest}:
            raise StaleError("The draft changed while it was being published. Review it again.")
        live = live_edition()
        if live.digest == snapshot.digest:
            return Published(live.number, False, findings)
        release = Release.objects.create(
            number=live.number + 1,
            content=snapshot.to_json(),
            digest=snapshot.digest,
            author=actor_name(actor),
            note=note,
        )
        publish_leaderboards({each.entry: each for each in _listings(snapshot)}.values())
        audit(actor, "publish", str(release), after={"note": note})
        feed.nudge()
        wake(DRAFT)
    return Published(release.number, True, findings)


def _listings(snapshot: Snapshot) -> Iterator[Listing]:
    for page in snapshot.pages:
        for stored in page.enabled:
            entry = catalog.parse(stored.data).entry
            if isinstance(entry, Ranked):
                yield Listing(entry.id, entry.title, entry.heading, not entry.unlisted)
