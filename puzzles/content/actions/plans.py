"""Working out the release that a publish would make. Its review and the publish share this."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property

from puzzles.content.models import Page, Schedule
from puzzles.content.queries.differences import Difference, differences
from puzzles.content.queries.held_back import holding_schedules, without_held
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
    #: Those that keep a part of the draft from being published.
    schedules: list[Schedule] = field(default_factory=list)
    _parts: list[tuple[Part, Snapshot]] = field(default_factory=list)

    @cached_property
    def source(self) -> Snapshot:
        """The draft, but for what schedules hold back."""
        return without_held(self.draft, self.before, self.schedules, self.selection)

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
        if draft == self.draft:
            return True
        source = without_held(draft, self.before, self.schedules, self.selection)
        if self.selection is None:
            return source == self.source
        return all(
            part.laid_over(base, source) == part.laid_over(base, self.source)
            for part, base in self._parts
        )

    def has_present_holds(self) -> bool:
        """Whether the schedules are as they were when it was worked out."""
        now = set(Schedule.objects.holding().values_list("pk", "version"))
        return now == {(each.pk, each.version) for each in self.schedules}

    def lay_over(self, base: Snapshot, part: Part) -> Snapshot:
        """``base`` with a part of the draft, which grows by what it needs there."""
        servers = list(GameServer.objects.values_list("name", flat=True))
        self.reasons = add_needs(part, base, self.source, servers) | self.reasons
        self._parts.append((deepcopy(part), base))
        return part.laid_over(base, self.source)

    def _reason(self, change: Difference) -> str:
        if not self.selection or change.page_id in (None, *self.selection.pages):
            return ""
        page = self.reasons.get((change.page_id, None), "")
        return self.reasons.get((None, change.entry), page)


def plan_release(selection: Selection | None = None, trial_server: str = "") -> Plan:
    # Read first, so that a schedule's step in between shows as a change of them.
    schedules = holding_schedules()
    live, before, draft = live_release_id(), settled(), Snapshot.of_draft()
    plan = Plan(live, draft, selection, before, before, trial_server, is_trial=bool(trial_server))
    plan.schedules = schedules
    if selection is None and trial_server:
        plan.tried = plan.source
    elif selection is None:
        plan.after = plan.source
    else:
        _check(selection, plan)
        _select(selection, plan)
    return plan


def plan_change(change: Callable[[Snapshot], Snapshot], selection: Selection) -> Plan:
    """A release that changes what is live, and takes nothing from the draft."""
    live, before = live_release_id(), settled()
    plan = Plan(live, Snapshot(), selection, before, change(before))
    if trial := live_trial():
        _carry_on(plan, trial.trial_server, change(draft_of(trial)))
    return plan


def _select(selection: Selection, plan: Plan) -> None:
    part, trial = Part(set(selection.pages), set(selection.snippets)), live_trial()
    if plan.is_trial:
        carries_on = trial and trial.trial_server == plan.trial_server
        plan.tried = plan.lay_over(draft_of(trial) if trial and carries_on else plan.before, part)
        return
    plan.after = plan.lay_over(plan.before, part)
    if trial:
        _carry_on(plan, trial.trial_server, plan.lay_over(draft_of(trial), part))


def _carry_on(plan: Plan, server: str, tried: Snapshot) -> None:
    """A trial lasts while its server plays something else than the others."""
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
