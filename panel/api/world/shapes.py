"""The fields that the world's routes share."""

from typing import Any

from rest_framework import serializers
from rest_framework.fields import Field

from panel.api.shapes import Shape
from puzzles.rules.space import WORLD_EDGE, Box, Step
from puzzles.servers.actions import server_named
from puzzles.servers.models import GameServer


class CellSerializer(Shape):
    x = serializers.IntegerField(min_value=-WORLD_EDGE, max_value=WORLD_EDGE)
    y = serializers.IntegerField(min_value=-WORLD_EDGE, max_value=WORLD_EDGE)
    z = serializers.IntegerField(min_value=-WORLD_EDGE, max_value=WORLD_EDGE)


class CornerField(serializers.CharField):
    def run_validation(self, *args: Any) -> Step:
        text = super().run_validation(*args)
        try:
            x, y, z = map(int, text.split(","))
        except ValueError:
            raise serializers.ValidationError("Give three whole numbers, as X,Y,Z.") from None
        if max(abs(x), abs(y), abs(z)) > WORLD_EDGE:
            raise serializers.ValidationError(f"A coordinate is {WORLD_EDGE:,} at most.")
        return x, y, z


class ServerField(serializers.CharField):
    def run_validation(self, *args: Any) -> GameServer | None:
        if not (name := super().run_validation(*args)):
            return None
        if server := server_named(name):
            return server
        raise serializers.ValidationError(f"There is no game server named {name}.")


class WithFrom(Shape):
    """A shape with ``from`` beside its ``to``. Python cannot declare a field of that name."""

    def get_fields(self) -> dict[str, Field[Any, Any, Any, Any]]:
        return {"from": super().get_fields()["to"], **super().get_fields()}


class WorldBoxSerializer(WithFrom):
    """Its lowest and its highest corner, both included."""

    to = CellSerializer()


def corners_of(box: Box) -> dict[str, Any]:
    low, high = ({"x": x, "y": y, "z": z} for _, x, y, z in box)
    return {"from": low, "to": high}
