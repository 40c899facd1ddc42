"""The draft's problems, and what publishing it would change."""

from typing import Any, get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.api.entries import FieldChangeSerializer
from panel.api.shapes import ObjectField, PathField, Shape
from puzzles.content.differences import KINDS, SUBJECTS, differences
from puzzles.content.fixes import fix_for
from puzzles.content.releases import live_edition
from puzzles.content.snapshot import Snapshot
from puzzles.content.trials import settled
from puzzles.content.validation import Finding, validate
from puzzles.rules.problems import Severity


class FixSerializer(Shape):
    label = serializers.CharField()  # type: ignore[assignment]
    values = ObjectField(help_text="Fields to set on the entry.")
    add = serializers.CharField(allow_null=True, help_text="The type of an entry to add.")


class ProblemSerializer(Shape):
    severity = serializers.ChoiceField(get_args(Severity))
    code = serializers.CharField()
    message = serializers.CharField()
    page = serializers.IntegerField()
    entry = serializers.IntegerField(allow_null=True)
    path = PathField()
    fix = FixSerializer(allow_null=True)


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


class ReviewSerializer(VerdictSerializer):
    digest = serializers.CharField(help_text="Send it with a publish, to publish just this.")
    differences = DifferenceSerializer(many=True, help_text="Removals first.")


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
        return Response(ReviewSerializer(_verdict(draft) | changes).data)


def _verdict(draft: Snapshot) -> dict[str, Any]:
    live = live_edition()
    problems = [_problem(finding) for finding in validate(draft)]
    return {"release": live.number, "is_live": live.digest == draft.digest, "problems": problems}


def _problem(finding: Finding) -> dict[str, Any]:
    problem, fix = finding.problem, fix_for(finding)
    return {
        "severity": problem.severity,
        "code": problem.code,
        "message": problem.message,
        "page": finding.page.pk,
        "entry": finding.entry and finding.entry.pk,
        "path": problem.path,
        "fix": fix and vars(fix),
    }
