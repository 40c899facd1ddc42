"""The draft's problems, and what publishing it would change."""

from typing import Any, get_args

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power
from panel.api.entries import FieldChangeSerializer
from panel.api.errors import REFUSALS
from panel.api.shapes import Count, ObjectField, PathField, Shape
from panel.console.linking.forecast import forecasts
from puzzles.content.actions.plans import Plan, plan_release
from puzzles.content.models import Schedule
from puzzles.content.queries.authors import with_authors
from puzzles.content.queries.differences import KINDS, SUBJECTS
from puzzles.content.queries.following import followable
from puzzles.content.queries.releases import live_release_id
from puzzles.content.queries.selection import Selection
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.queries.trials import live_trial
from puzzles.content.validation.findings import Finding, validate
from puzzles.content.validation.fixes import Fix, Fixes
from puzzles.rules.problems import Severity
from puzzles.servers.extensions import extensions_mark


class FixSerializer(Shape):
    label = serializers.CharField()  # type: ignore[assignment]
    changes = FieldChangeSerializer(
        many=True, help_text="To the entry or the snippet. An `after` of null takes a value out."
    )
    values = ObjectField(help_text="The same changes, as whole fields to set on the entry.")
    add = serializers.CharField(allow_null=True, help_text="The type of a blank entry to add.")
    additions = serializers.ListField(child=ObjectField(), help_text="Entries to add as they are.")
    servers = serializers.ListField(
        child=serializers.CharField(),
        allow_null=True,
        help_text="Where what is added must run; null is everywhere.",
    )


class ProblemSerializer(Shape):
    severity = serializers.ChoiceField(get_args(Severity))
    code = serializers.CharField()
    message = serializers.CharField()
    page = serializers.IntegerField(allow_null=True, help_text="Null only for a snippet.")
    entry = serializers.IntegerField(allow_null=True)
    snippet = serializers.CharField(
        allow_null=True, help_text="The key of the snippet that has it."
    )
    assumed = serializers.BooleanField(
        help_text="True for a verdict that was reached without knowing the puzzle's room."
    )
    path = PathField()
    fix = FixSerializer(allow_null=True)
    dismissal = FixSerializer(
        allow_null=True, help_text="The change that says this is meant, and ends the warning."
    )


class VerdictSerializer(Shape):
    release = serializers.IntegerField(help_text="The live release; 0 before the first.")
    is_live = serializers.BooleanField(help_text="Whether the draft is that release.")
    problems = ProblemSerializer(many=True, help_text="Errors first. An error blocks a publish.")
    extensions = serializers.CharField(help_text="When this changes, so have the entry types.")


class ChangeSerializer(FieldChangeSerializer):
    authors = serializers.ListField(child=serializers.CharField(), required=False)


class DifferenceSerializer(Shape):
    kind = serializers.ChoiceField(KINDS)
    subject = serializers.ChoiceField(SUBJECTS)
    name = serializers.CharField()
    type = serializers.CharField()
    page = serializers.CharField(help_text="The name of an entry's page.")
    changes = ChangeSerializer(many=True)
    page_id = serializers.IntegerField(allow_null=True, help_text="Null for a snippet.")
    entry = serializers.IntegerField(allow_null=True)
    servers = serializers.ListField(
        child=serializers.CharField(), help_text="Empty unless it is true of only these."
    )
    authors = serializers.ListField(
        child=serializers.CharField(), help_text="Who made it, if it is a change to the draft."
    )
    reason = serializers.CharField(help_text="Why it comes along with the chosen pages, or blank.")


class ChoiceSerializer(Shape):
    """What to publish, and to whom."""

    pages = serializers.ListField(
        child=Count(), required=False, help_text="Only these pages, with what they need."
    )
    snippets = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        help_text="Only the snippets with these keys. Without either list, the whole draft.",
    )
    trial_server = serializers.CharField(
        allow_blank=True, required=False, help_text="Give the changed pages to this server alone."
    )


class ForecastSerializer(Shape):
    name = serializers.CharField()
    pages = serializers.ListField(child=serializers.CharField(), help_text="Those to be written.")
    snippets = serializers.IntegerField(help_text="How many would change there.")


class HeldSerializer(Shape):
    title = serializers.CharField()
    state = serializers.ChoiceField(Schedule.State.values)
    status = serializers.CharField(help_text="Where the schedule stands, as a sentence.")
    pages = serializers.ListField(child=serializers.IntegerField(), source="held.pages")
    snippets = serializers.ListField(child=serializers.CharField(), source="held.snippets")


class FollowableSerializer(Shape):
    slug = serializers.CharField()
    title = serializers.CharField(source="__str__")


class ReviewSerializer(VerdictSerializer):
    digest = serializers.CharField(help_text="Send it with a publish, to publish just this.")
    differences = DifferenceSerializer(many=True, help_text="Removals first.")
    linked = ForecastSerializer(many=True, help_text="What a publish writes to each linked server.")
    live_trial = serializers.CharField(help_text="The server that is on a trial now, or blank.")
    trial_server = serializers.CharField(help_text="The server that would be afterwards, or blank.")
    held = HeldSerializer(many=True, help_text="What schedules keep out, unless it is chosen.")
    competitions = FollowableSerializer(many=True, help_text="Those that a schedule can follow.")
    time_zone = serializers.CharField(help_text="The site's, in which a schedule's times are read.")


class ProblemsView(APIView):
    @extend_schema(responses=VerdictSerializer)
    def get(self, request: Request) -> Response:
        """Validate the draft."""
        draft = Snapshot.of_draft()
        return Response(_verdict(draft, draft, validate(draft)))


class ReviewView(APIView):
    access = Power.VIEW

    @extend_schema(responses=ReviewSerializer)
    def get(self, request: Request) -> Response:
        """How the draft differs from what the servers play that are not on a trial."""
        return _review(plan_release())

    @extend_schema(request=ChoiceSerializer, responses={200: ReviewSerializer, **REFUSALS})
    def post(self, request: Request) -> Response:
        """The release that chosen pages or a trial would make. Nothing is stored."""
        asked = ChoiceSerializer.read(request)
        selection = Selection.of(asked.get("pages"), asked.get("snippets"))
        return _review(plan_release(selection, asked.get("trial_server", "")))


def _review(plan: Plan) -> Response:
    trial = live_trial()
    review = _verdict(plan.draft, plan.snapshot, plan.findings()) | {
        "digest": plan.snapshot.digest,
        "differences": with_authors(plan.differences(), plan.compared[0]),
        "linked": forecasts(plan),
        "live_trial": trial.trial_server if trial else "",
        "trial_server": plan.trial_server,
        "held": plan.schedules,
        "competitions": followable(),
        "time_zone": timezone.get_current_timezone_name(),
    }
    return Response(ReviewSerializer(review).data)


def _verdict(draft: Snapshot, checked: Snapshot, findings: list[Finding]) -> dict[str, Any]:
    live, fixes = live_release_id(), Fixes(checked)
    drafted = {entry.pk: entry for page in draft.pages for entry in page.entries}
    # A fix changes the draft, so there is none for an entry as an earlier release had it.
    problems = [
        _problem(f, None if f.entry and drafted.get(f.entry.pk) != f.entry else fixes)
        for f in findings
    ]
    return {
        "release": live.number,
        "is_live": live.digest == draft.digest,
        "problems": problems,
        "extensions": extensions_mark(),
    }


def _problem(finding: Finding, fixes: Fixes | None) -> dict[str, Any]:
    problem = finding.problem
    return {
        "severity": problem.severity,
        "code": problem.code,
        "message": problem.message,
        "assumed": problem.is_assumed,
        "page": finding.page and abs(finding.page.pk),
        "entry": finding.entry and abs(finding.entry.pk),
        "snippet": finding.snippet,
        "path": problem.path,
        "fix": _fix(fixes.of(finding)) if fixes else None,
        "dismissal": _fix(fixes.dismissal_of(finding)) if fixes else None,
    }


def _fix(fix: Fix | None) -> dict[str, Any] | None:
    return vars(fix) | {"changes": list(map(vars, fix.changes))} if fix else None
