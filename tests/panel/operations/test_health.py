import json
import logging

from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from panel.operations import health
from panel.operations.logs import JsonFormatter
from puzzles.play.models import HubHeartbeat
from puzzles.play.runtime import deadlines
from puzzles.servers.actions import add_server
from stats.models import Outcome
from tests.support.draft import ACTOR
from tests.support.entries import FAR
from tests.support.events import join
from tests.support.staff import session_key, signed_in


def test_metrics_count_play_and_are_not_public(hub, settings):
    hub.wire(add_server("survival", actor=ACTOR)).send(join("Steve", FAR), join("Alex", FAR))
    as_prometheus = {"Accept": "text/plain;version=0.0.4"}
    assert hub.get("/metrics", headers=as_prometheus).status_code in (401, 403)
    cookie = {"Cookie": f"{settings.SESSION_COOKIE_NAME}={session_key(signed_in('viewer'))}"}
    families = text_string_to_metric_families(
        hub.get("/metrics", headers=as_prometheus | cookie).text
    )
    values = {sample.name: sample.value for family in families for sample in family.samples}
    assert values["puzzlehub_events_total"] == values["puzzlehub_players_online"] == 2
    assert values["puzzlehub_batches_total"] == values["puzzlehub_servers_online"] == 1


def test_a_silent_worker_is_a_warning_until_a_task_runs(db, monkeypatch):
    monkeypatch.setattr(health, "LOW_DISK", 0)
    HubHeartbeat.objects.create(
        up_since=timezone.now() - 2 * health.SILENCE, seen_at=timezone.now()
    )
    (warning,) = health.warnings()
    assert "beat or worker has stopped" in warning
    deadlines.note_worker_alive()
    assert health.warnings() == []


def test_play_that_stays_uncounted_is_a_warning(db, monkeypatch):
    monkeypatch.setattr(health, "LOW_DISK", 0)
    outcome = Outcome.objects.create(at=timezone.now(), size=0, contents="[[], []]")
    assert health.warnings() == []
    Outcome.objects.update(at=outcome.at - 2 * health.SILENCE)
    (warning,) = health.warnings()
    assert "Leaderboards are over a minute behind" in warning


def test_a_low_disk_is_a_warning(db, monkeypatch):
    monkeypatch.setattr(health, "LOW_DISK", 2**62)
    (warning,) = health.warnings()
    assert "When it is full, play pauses." in warning


def test_a_json_log_line_is_one_line_with_its_exception():
    fault = ValueError("two\nlines")
    record = logging.LogRecord("play", 40, "", 0, "%s failed", ("it",), (ValueError, fault, None))
    record.created, record.request = 1.5, "attached by Django"
    (line,) = JsonFormatter().format(record).splitlines()
    assert json.loads(line) == {
        "time": "1970-01-01T00:00:01.500+00:00",
        "level": "error",
        "logger": "play",
        "message": "it failed",
        "exception": "ValueError: two\nlines",
    }
