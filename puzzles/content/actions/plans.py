"""Working out the release that a publish would make. Its review and the publish share this."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property

from puzzles.content.models import Page
from puzzles.content.queries.differences import Difference, differences
from puzzles.content.queries.needs import RowId, add_needs
from puzzles.content.queries.releases import ReleaseId, live_release_id, snapshot_of
from puzzles.content.queries.selection import Part, Selection
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.queries.trials import draft_of, live_trial, settled, tried_on
from puzzles.content.snippets import wordings
from puzzles.content.validation.findings import Finding, errors_in, softened, validate
from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError


@dataclass
class Plan:
    live: ReleaseId
    draft: Snapshot
    #: None for the whole draft.
    selection: Selection | None
    #: What the servers that are not on a trial play now, and will play.
    before: Snapshot
    after: Snapshot
    #: The server that will be on a trial, and the draft that it will try.
    trial_server: str = ""
    tried: Snapshot | None = None
    #: Whether the publish is for that server alone. If not, its trial carries on.
    is_trial: bool = False
    #: Why rows that were not chosen come along.
    reasons: dict[RowId, str] = field(default_factory=dict)
    _parts: list[tuple[Part, Snapshot]] = field(default_factory=list)

    @cached_property
    def snapshot(self) -> Snapshot:
        """The release's content."""
        return tried_on(self.trial_server, self.tried, self.after) if self.tried else self.after

    @property
    def compared(self) -> tuple[Snapshot, Snapshot]:
        """The two sides that a review shows."""
        if not self.is_trial:
            return self.before, self.after
        return self.before.as_on(self.trial_server), self.snapshot.as_on(self.trial_server)

    def differences(self) -> list[Difference]:
        found = [replace(each, reason=self._reason(each)) for each in differences(*self.compared)]
        homes = {("added", "page", each.page_id) for each in found if each.reason}
        return [
            replace(each, reason=each.reason or "It holds only the entries that are listed here.")
            if (each.kind, each.subject, each.page_id) in homes
            else each
            for each in found
        ]

    def findings(self) -> list[Finding]:
        """An error that is live already, in what was not chosen, only warns."""
        findings = validate(self.snapshot)
        chosen = self.selection.pages if self.selection else None
        others = [e for e in errors_in(findings) if not (e.page and e.page.pk in (chosen or ()))]
        if chosen is None or not others:
            return findings
        known = set(map(_identity, errors_in(validate(snapshot_of(self.live)))))
        excused = {id(each) for each in others if _identity(each) in known}
        findings = [softened(each) if id(each) in excused else each for each in findings]
        return sorted(findings, key=lambda each: each.problem.severity != "error")

    def still_holds_for(self, draft: Snapshot) -> bool:
        """Whether the draft is unchanged in all that the release takes from it."""
        if self.selection is None or draft == self.draft:
            return draft == self.draft
        return all(
            part.laid_over(base, draft) == part.laid_over(base, self.draft)
            for part, base in self._parts
        )

    def lay_over(self, base: Snapshot, part: Part) -> Snapshot:
        """``base`` with a part of the draft, which grows by what it needs there."""
        servers = list(GameServer.objects.values_list("name", flat=True))
        self.reasons = add_needs(part, base, self.draft, servers) | self.reasons
        self._parts.append((deepcopy(part), base))
        return part.laid_over(base, self.draft)

    def _reason(self, change: Difference) -> str:
        if not self.selection or change.page_id in (None, *self.selection.pages):
            return ""
        page = self.reasons.get((change.page_id, None), "")
        return self.reasons.get((None, change.entry), page)


def plan_release(selection: Selection | None = None, trial_server: str = "") -> Plan:
    live, before, draft = live_release_id(), settled(), Snapshot.of_draft()
    plan = Plan(live, draft, selection, before, before, trial_server, is_trial=bool(trial_server))
    if selection is None and trial_server:
        plan.tried = draft
    elif selection is None:
        plan.after = draft
    else:
        _check(selection, plan)
        _select(selection, plan)
    return plan


def _select(selection: Selection, plan: Plan) -> None:
    part, trial = Part(set(selection.pages), set(selection.snippets)), live_trial()
    if plan.is_trial:
        carries_on = trial and trial.trial_server == plan.trial_server
        plan.tried = plan.lay_over(draft_of(trial) if trial and carries_on else plan.before, part)
        return
    plan.after = plan.lay_over(plan.before, part)
    if trial:
        server, tried = trial.trial_server, plan.lay_over(draft_of(trial), part)
        if tried.as_on(server).pages != plan.after.as_on(server).pages:
            plan.trial_server, plan.tried = server, tried


def _check(selection: Selection, plan: Plan) -> None:
    if not (selection.pages or selection.snippets):
        raise RefusedError("Choose a page or a snippet to publish.")
    if selection.snippets and plan.is_trial:
        raise RefusedError("All servers share the snippets, so a trial cannot hold any.")
    if unknown := selection.pages - set(Page.objects.values_list("pk", flat=True)):
        raise RefusedError(f"There is no page number {min(unknown)}.")
    if keys := selection.snippets - {*wordings(), *plan.before.snippets}:
        raise RefusedError(f"There is no snippet {min(keys)}.")


def _identity(finding: Finding) -> object:
    # A trial holds rows back under their negated pks.
    row = finding.entry or finding.page
    content = repr(finding.entry.data) if finding.entry else None
    return row and abs(row.pk), content, finding.snippet, finding.problem.code, finding.problem.path
