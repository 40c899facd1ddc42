"""The public API of the word game."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from puzzles.words import calculator
from stats.web.api import PublicView


class WordQuerySerializer(serializers.Serializer[Any]):
    word = serializers.CharField(allow_blank=True)
    same_color = serializers.BooleanField(default=False)
    server = serializers.CharField(default=None, help_text="For a network with several games.")


class WordRewardSerializer(serializers.Serializer[Any]):
    material = serializers.CharField()
    amount = serializers.IntegerField()


class WordScoreSerializer(serializers.Serializer[Any]):
    valid = serializers.BooleanField()
    score = serializers.FloatField()
    rewards = WordRewardSerializer(many=True)


class WordScore(PublicView):
    """What a word scores and pays in the published game or, with none, by the defaults."""

    @extend_schema(parameters=[WordQuerySerializer], responses=WordScoreSerializer)
    def get(self, request: Request) -> Response:
        query = WordQuerySerializer(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        game = calculator.published_game(asked["server"]) or calculator.DEFAULT_GAME
        verdict = calculator.score(game, asked["word"], same_color=asked["same_color"])
        answer = {"valid": not verdict.miss, "score": verdict.score, "rewards": verdict.rewards}
        return Response(WordScoreSerializer(answer).data)
