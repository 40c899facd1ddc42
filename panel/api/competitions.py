"""Making, changing and closing competitions. Their standings are public; see ``stats.web``."""

from dataclasses import replace
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.accounts.competitions import check_may_offer, competition_to_change
from panel.api.errors import REFUSALS
from panel.api.shapes import Count, Shape, SiteTimeField
from stats.competitions import actions, closing
from stats.competitions.models import Competition, Prize
from stats.competitions.terms import Terms


class PrizeSerializer(Shape):
    from_rank = Count()
    to_rank = Count()
    command = serializers.CharField(help_text="A console command. The public never sees it.")
    label = serializers.CharField(  # type: ignore[assignment]
        required=False, allow_blank=True, help_text="What the public is told of the prize."
    )


class TermsSerializer(Shape):
    slug = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField(required=False, allow_blank=True)
    entries = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        help_text="Typewriter's ids of puzzles, chains or areas.",
    )
    starts_at = SiteTimeField(help_text="With no offset, in the site's time zone.")
    ends_at = SiteTimeField()
    ranking = serializers.ChoiceField(Competition.Ranking.values, required=False)
    repeat = serializers.ChoiceField(Competition.Repeat.values, required=False)
    prizes = PrizeSerializer(many=True, required=False)
    payment = serializers.ChoiceField(Competition.Payment.values, required=False)
    excluded_players = serializers.ListField(child=serializers.UUIDField(), required=False)
    excluded_servers = serializers.ListField(child=serializers.CharField(), required=False)

    def validate_prizes(self, prizes: list[dict[str, Any]]) -> list[Prize]:
        # A partial change would otherwise let a prize be partial too.
        whole = PrizeSerializer(data=prizes, many=True)
        whole.is_valid(raise_exception=True)
        return [Prize(**each) for each in whole.validated_data]


class CompetitionSerializer(TermsSerializer):
    state = serializers.CharField(help_text=f"One of {', '.join(Competition.State.values)}.")
    series = serializers.CharField(help_text="The slug of its first round.")
    round = serializers.IntegerField()
    waiting_for = serializers.ListField(
        child=serializers.CharField(), help_text="The servers whose last figures it lacks."
    )


class AwaitedSerializer(Shape):
    server = serializers.CharField()


class CompetitionsView(APIView):
    access = Power.EDIT

    @extend_schema(operation_id="competitions_list", responses=CompetitionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every round of every competition, the latest start first."""
        return Response([_shown(each) for each in Competition.objects.all()])

    @extend_schema(request=TermsSerializer, responses={201: CompetitionSerializer, **REFUSALS})
    def post(self, request: Request) -> Response:
        """Make a competition. With prizes, that needs the power to publish."""
        terms = Terms(**TermsSerializer.read(request))
        check_may_offer(request.user, terms.prizes)
        return Response(_shown(actions.create_competition(terms, actor=acting_user(request))), 201)


class CompetitionView(APIView):
    access = Power.EDIT

    @extend_schema(responses=CompetitionSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(_shown(get_object_or_404(Competition, slug=slug)))

    @extend_schema(request=TermsSerializer, responses={200: CompetitionSerializer, **REFUSALS})
    def patch(self, request: Request, slug: str) -> Response:
        """Change the fields that are given. Once it has begun, some are refused."""
        before = Terms.of(competition_to_change(request.user, slug))
        terms = replace(before, **TermsSerializer.read(request, partial=True))
        check_may_offer(request.user, terms.prizes)
        return Response(_shown(actions.change_competition(slug, terms, actor=acting_user(request))))

    @extend_schema(responses={204: None, **REFUSALS})
    def delete(self, request: Request, slug: str) -> Response:
        """Delete one that has not begun, is cancelled or is final, with its result."""
        competition_to_change(request.user, slug)
        actions.delete_competition(slug, actor=acting_user(request))
        return Response(status=204)


class CancelView(APIView):
    access = Power.EDIT

    @extend_schema(request=None, responses={200: CompetitionSerializer, **REFUSALS})
    def post(self, request: Request, slug: str) -> Response:
        """End it with no result and no prizes."""
        competition_to_change(request.user, slug)
        actions.cancel_competition(slug, actor=acting_user(request))
        return Response(_shown(get_object_or_404(Competition, slug=slug)))


class StopWaitingView(APIView):
    access = Power.EDIT

    @extend_schema(request=AwaitedSerializer, responses={200: CompetitionSerializer, **REFUSALS})
    def post(self, request: Request, slug: str) -> Response:
        """Close it without one server's last figures."""
        competition_to_change(request.user, slug)
        actions.stop_waiting(slug, **AwaitedSerializer.read(request), actor=acting_user(request))
        return Response(_shown(get_object_or_404(Competition, slug=slug)))


class ConfirmView(APIView):
    access = Power.EDIT

    @extend_schema(request=None, responses={200: CompetitionSerializer, **REFUSALS})
    def post(self, request: Request, slug: str) -> Response:
        """Freeze the result of one that is in review, and have its prizes paid."""
        competition_to_change(request.user, slug)
        return Response(_shown(actions.confirm_result(slug, actor=acting_user(request))))


def _shown(competition: Competition) -> Any:
    stage = {name: getattr(competition, name) for name in ("state", "series", "round")}
    awaited = [each.server for each in closing.waiting_for(competition)]
    fields = vars(Terms.of(competition)) | stage | {"waiting_for": awaited}
    return CompetitionSerializer(fields).data
