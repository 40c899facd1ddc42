"""Previews of MiniMessage, from the parser that the hub itself uses."""

from collections.abc import Iterator
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power
from panel.api.shapes import Shape
from puzzles.rules.texts.colours import as_hex
from puzzles.rules.texts.contents import Component, characters_of
from puzzles.rules.texts.minimessage import to_components

_DECORATIONS = ("bold", "italic", "underlined", "strikethrough", "obfuscated")


class TextsSerializer(Shape):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=4000, allow_blank=True, trim_whitespace=False),
        max_length=25,
    )


class SpanSerializer(Shape):
    text = serializers.CharField()
    colour = serializers.CharField(help_text="As #rrggbb.")
    decorations = serializers.ListField(child=serializers.ChoiceField(_DECORATIONS))


class PreviewSerializer(Shape):
    spans = SpanSerializer(many=True)


class PreviewView(APIView):
    access = Power.VIEW

    @extend_schema(request=TextsSerializer, responses=PreviewSerializer(many=True))
    def post(self, request: Request) -> Response:
        """Each MiniMessage text as the spans that a player would see. Nothing is stored."""
        texts = TextsSerializer.read(request)["texts"]
        return Response([{"spans": list(_spans(to_components(text)))} for text in texts])


def _spans(part: Component) -> Iterator[dict[str, Any]]:
    if text := characters_of(part):
        decorations = [name for name in _DECORATIONS if part.get(name)]
        yield {
            "text": text,
            "colour": as_hex(part.get("color", "white")),
            "decorations": decorations,
        }
    for child in part.get("extra", ()):
        yield from _spans(child)
