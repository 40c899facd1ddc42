"""Importing an uploaded Typewriter archive or file, and downloading an export."""

from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user, powers_of
from panel.api.errors import REFUSALS
from panel.api.shapes import Shape
from puzzles.formats.transfers import Upload, export_download, import_upload
from puzzles.servers.models import GameServer

_NAME_BYTES = 240


class ServerChoiceSerializer(Shape):
    server = serializers.SlugRelatedField(
        slug_field="name",
        queryset=GameServer.objects.all(),
        required=False,
        help_text="One game server's files. Without it, the whole network's.",
        error_messages={"does_not_exist": "There is no game server named {value}."},
    )


class ImportSerializer(ServerChoiceSerializer):
    file = serializers.FileField(
        help_text="A .zip or .tar.gz that holds a Typewriter folder, or one of its files or jars."
    )
    dry_run = serializers.BooleanField(default=False, help_text="Only report what would change.")
    staging = serializers.BooleanField(default=False, help_text="Read staging/ for pages/.")
    pages_only = serializers.BooleanField(
        default=False, help_text="Leave out statistics, facts and players' names."
    )

    def validate_file(self, file: Any) -> Any:
        if not file.name.isprintable() or len(file.name.encode()) > _NAME_BYTES:
            raise serializers.ValidationError("Give the file a shorter, plainer name.")
        return file


class ImportedEntrySerializer(Shape):
    name = serializers.CharField()
    change = serializers.CharField()


class ImportedPageSerializer(ImportedEntrySerializer):
    entries = ImportedEntrySerializer(many=True, help_text="Those that are new or changed.")


class TallySerializer(Shape):
    what = serializers.CharField()
    found = serializers.IntegerField()
    changed = serializers.IntegerField()


class ImportReportSerializer(Shape):
    pages = ImportedPageSerializer(many=True)
    tallies = TallySerializer(many=True)
    has_staging = serializers.BooleanField()
    staged = serializers.IntegerField(help_text="In how many entries staging/ differs from pages/.")
    has_live_data = serializers.BooleanField(help_text="Whether it has statistics, facts or names.")
    notes = serializers.ListField(child=serializers.CharField())


class ImportView(APIView):
    access = Power.EDIT
    parser_classes = (MultiPartParser,)

    @extend_schema(request=ImportSerializer, responses={200: ImportReportSerializer, **REFUSALS})
    def post(self, request: Request) -> Response:
        """Import pages and snippets into the draft; for an owner, facts and statistics too."""
        asked, user = ImportSerializer.read(request), acting_user(request)
        with TemporaryDirectory() as place:
            # A page's id is its file's name. Django has taken any folders off it.
            path = Path(place, asked["file"].name)
            with path.open("wb") as file:
                file.writelines(asked["file"].chunks())
            upload = Upload(
                path, user, asked["server"].name if asked.get("server") else None,
                asked["dry_run"], asked["staging"], asked["pages_only"],
                may_bring_live_data=Power.MODERATE in powers_of(user),
            )  # fmt: skip
            report = import_upload(upload)
        tallies = [
            {"what": what, "found": tally.read, "changed": tally.changed}
            for what, tally in report.tallies.items()
        ]
        return Response(ImportReportSerializer(asdict(report) | {"tallies": tallies}).data)


class ExportView(APIView):
    @extend_schema(
        parameters=[ServerChoiceSerializer],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> FileResponse:
        """The live release, facts and statistics, as a zip to unpack in plugins/Typewriter."""
        server = ServerChoiceSerializer.read(request).get("server")
        archive = TemporaryFile()  # noqa: SIM115 - the response closes it
        report = export_download(archive, server.name if server else None)
        archive.seek(0)
        name = f"typewriter-release-{report.release}.zip"
        return FileResponse(archive, as_attachment=True, filename=name)
