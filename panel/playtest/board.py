"""What the board view cannot read off an entry: the walls around it, and what its board draws."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power
from panel.api.shapes import Count, ObjectField, Shape
from panel.api.world.shapes import CellSerializer
from panel.playtest import areas
from panel.playtest.walls import ReportedWorld, surroundings, walls_at
from puzzles.content.models import Page
from puzzles.rules import catalog, events
from puzzles.rules.boards.laser_grid import LaserBoard, LaserGrid
from puzzles.rules.engine.in_memory_game import InMemoryGame
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.fake_client import FakeClient
from puzzles.rules.footprints import boxes_of
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Terrain

#: The most that one request may trace and draw, since live play shares the process.
_MOST_CELLS, _MOST_PIECES = 100_000, 1000


class WhoseWorldSerializer(Shape):
    page = Count(help_text="Only the game servers that run this page are asked.")
    server = serializers.CharField(required=False, help_text="The one to prefer among them.")


class SpotSerializer(WhoseWorldSerializer, CellSerializer):
    world = serializers.CharField(max_length=200)


class RealBlockSerializer(CellSerializer):
    material = serializers.CharField()
    solid = serializers.BooleanField()


class WallsSerializer(Shape):
    servers = serializers.ListField(child=serializers.CharField(), help_text="Who knows the place.")
    server = serializers.CharField(allow_null=True, help_text="Whose blocks these are.")
    blocks = RealBlockSerializer(many=True)


class SketchSerializer(WhoseWorldSerializer):
    entry = ObjectField(help_text="An entry's data, saved or not.")


class BeamSerializer(Shape):
    start = CellSerializer()
    end = CellSerializer()
    color = serializers.CharField(help_text="As #RRGGBB.")


class DrawnBlockSerializer(CellSerializer):
    material = serializers.CharField()


class BeamsSerializer(Shape):
    beams = BeamSerializer(many=True, help_text="Each straight stretch.")
    lit = serializers.IntegerField(help_text="How many receivers they light.")
    blocks = DrawnBlockSerializer(many=True, required=False, help_text="What the board draws.")


class WallsView(APIView):
    @extend_schema(parameters=[SpotSerializer], responses=WallsSerializer)
    def get(self, request: Request) -> Response:
        """The real blocks that a game server last reported around a spot."""
        asked = SpotSerializer.read(request)
        spot = Block(asked["world"], asked["x"], asked["y"], asked["z"])
        near = _walls(spot, asked, [surroundings(spot)])
        return Response({"servers": near.servers, "server": near.server, "blocks": near.blocks()})


class BeamsView(APIView):
    access = Power.VIEW

    @extend_schema(request=SketchSerializer, responses=BeamsSerializer)
    def post(self, request: Request) -> Response:
        """An entry's beams and drawn blocks as a player first finds them. Nothing is stored."""
        asked = SketchSerializer.read(request)
        entry = catalog.parse(asked["entry"]).entry
        if isinstance(entry, Area):
            terrain = _walls(entry.box.low, asked, boxes_of(entry)).terrain()
            return Response(BeamsSerializer(areas.first_beams(entry, asked["entry"], terrain)).data)
        if not isinstance(entry, Puzzle) or not entry.anchors:
            return Response({"beams": [], "lit": 0})
        if not isinstance(entry, LaserGrid):
            terrain = _walls(entry.anchors[0], asked, boxes_of(entry)).terrain()
            return Response(BeamsSerializer(_first_picture(entry, asked["entry"], terrain)).data)
        # Lasers are traced even while pieces are missing, since the beams show where those go.
        if len(entry.emitters) * entry.beam_length > _MOST_CELLS:
            raise serializers.ValidationError({"detail": "There are too many beams to draw."})
        placed = tuple(emitter for emitter in entry.emitters if emitter.position.is_set)
        board = LaserBoard(entry.model_copy(update={"emitters": placed}))
        terrain = _walls(entry.anchors[0], asked, board.watched()).terrain()
        lasers = board.traced(board.first_facings, terrain)
        return Response(BeamsSerializer({"beams": board.lines(lasers), "lit": lasers.lit}).data)


def _first_picture(puzzle: Puzzle, data: catalog.EntryData, terrain: Terrain) -> dict[str, Any]:
    """Empty while the puzzle has an error, since its board need not cope with that."""
    if len(puzzle.anchors) > _MOST_PIECES:
        raise serializers.ValidationError({"detail": "There are too many pieces to draw."})
    client = FakeClient(str(UUID(int=1)))
    if all(problem.severity != "error" for problem in puzzle.problems({})):
        game = InMemoryGame(Rulebook([data | {"criteria": []}]))
        game.server_states[0].terrain = terrain
        game.apply(events.Join(client.uuid, "Steve", events.Point(*puzzle.anchors[0])))
        for effect in game.take_effects():
            client.see(effect)
    return {
        "beams": [line for lines in client.lines.values() for line in lines],
        "lit": 0,
        "blocks": [
            {**each["block"], "material": each["material"]} for each in client.blocks.values()
        ],
    }


def _walls(spot: Block, asked: dict[str, Any], boxes: Iterable[Box]) -> ReportedWorld:
    page = get_object_or_404(Page, pk=asked["page"])
    among = None if page.everywhere else [server.name for server in page.servers.all()]
    return walls_at(spot, among, asked.get("server"), boxes)
