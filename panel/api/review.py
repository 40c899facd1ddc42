"""The draft's problems, and what publishing it would change."""

from typing import Any, get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.api.entries import FieldChangeSerializer
from panel.api.shapes import ObjectField, PathField, Shape
from panel.console.linking.forecast import forecasts
from puzzles.content.actions.trials import settled
from puzzles.content.queries.differences import KINDS, SUBJECTS, differences
from puzzles.content.queries.releases import live_release_id
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation.findings import Finding, validate
from puzzles.content.validation.fixes import Fix, Fixes
from puzzles.rules.problems import Severity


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


class DifferenceSerializer(Shape):
    kind = serializers.ChoiceField(KINDS)
    subject = serializers.ChoiceField(SUBJECTS)
    name = serializers.CharField()
    type = serializers.CharField()
    page = serializers.CharField()
    changes = FieldChangeSerializer(many=True)


class ForecastSerializer(Shape):
    name = serializers.CharField()
    pages = serializers.ListField(child=serializers.CharField(), help_text="Those to be written.")
    snippets = serializers.IntegerField(help_text="How many would change there.")


class ReviewSerializer(VerdictSerializer):
    digest = serializers.CharField(help_text="Send it with a publish, to publish just this.")
    differences = DifferenceSerializer(many=True, help_text="Removals first.")
    linked = ForecastSerializer(many=True, help_text="What a publish writes to each linked server.")


class ProblemsView(APIView):
    @extend_schema(responses=VerdictSerializer)
    def get(self, request: Request) -> Response:
        """Validate the draft."""
        return Response(_verdict(Snapshot.of_draft()))


class ReviewView(APIView):
    @extend_schema(responses=ReviewSerializer)
    def get(self, request: Request) -> Response:
        """How the draft differs from the last release that went to every server."""
        draft = Snapshot.of_draft()
        changes = {"digest": draft.digest, "differences": differences(settled(), draft)}
        return Response(ReviewSerializer(_verdict(draft) | changes | {"linked": forecasts()}).data)


def _verdict(draft: Snapshot) -> dict[str, Any]:
    live, fixes = live_release_id(), Fixes(draft)
    problems = [_problem(finding, fixes) for finding in validate(draft)]
    return {"release": live.number, "is_live": live.digest == draft.digest, "problems": problems}


def _problem(finding: Finding, fixes: Fixes) -> dict[str, Any]:
    problem = finding.problem
    return {
        "severity": problem.severity,
        "code": problem.code,
        "message": problem.message,
        "assumed": problem.is_assumed,
        "page": finding.page and finding.page.pk,
        "entry": finding.entry and finding.entry.pk,
        "snippet": finding.snippet,
        "path": problem.path,
        "fix": _fix(fixes.of(finding)),
        "dismissal": _fix(fixes.dismissal_of(finding)),
    }


def _fix(fix: Fix | None) -> dict[str, Any] | None:
    return vars(fix) | {"changes": list(map(vars, fix.changes))} if fix else None
