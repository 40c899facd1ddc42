"""The Prometheus route."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from rest_framework.request import Request
from rest_framework.views import APIView

from panel.operations import health
from puzzles.content.queries.releases import live_release_id
from puzzles.play.models import HeldReward, SentEffect
from puzzles.servers.models import Stream


class Network(Collector):
    """The figures that are the same from every hub process."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        online = [stream for stream in Stream.objects.all() if stream.online]
        for name, meaning, value in (
            ("servers_online", "Game servers with a recent heartbeat.", len(online)),
            ("players_online", "Players on those servers.", sum(each.players for each in online)),
            ("unapplied_effects", "Effects sent and not yet applied.", SentEffect.objects.count()),
            ("held_rewards", "Rewards that wait for their players.", HeldReward.objects.count()),
            ("release", "The number of the live release.", live_release_id().number),
            ("disk_free_bytes", "Free space for the data folder.", health.free_disk()),
            (
                "worker_silence_seconds",
                "Time since a task last came from beat to a worker.",
                health.worker_silence().total_seconds(),
            ),
        ):
            yield GaugeMetricFamily(f"puzzlehub_{name}", meaning, value)


class Metrics(APIView):
    """For any staff account's API token."""

    schema = None

    def get(self, request: Request) -> HttpResponse:
        text = generate_latest(REGISTRY) + generate_latest(Network())
        return HttpResponse(text, CONTENT_TYPE_LATEST)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # Prometheus does not ask for JSON, which only a refusal is written in.
        return super().perform_content_negotiation(request, force=True)
