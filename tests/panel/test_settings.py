import json
import sys

from tests.support.hub import ROOT, Hub


def test_an_https_address_passes_djangos_deployment_checks(fresh_hub):
    fresh_hub.env["PUZZLEHUB_URL"] = "https://example.org/puzzles"
    assert "no issues" in fresh_hub.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_the_log_can_be_json(tmp_path):
    code = "import django, logging; django.setup(); logging.getLogger('a').warning('b')"
    variables = {"DJANGO_SETTINGS_MODULE": "panel.settings", "PYTHONPATH": str(ROOT)}
    with Hub(
        tmp_path, [sys.executable, "-c", code], PUZZLEHUB_LOG_FORMAT="json", **variables
    ) as hub:
        assert json.loads(hub.run().stderr)["message"] == "b"


def test_an_unknown_log_format_is_explained(fresh_hub):
    fresh_hub.env["PUZZLEHUB_LOG_FORMAT"] = "xml"
    assert "plain or json" in fresh_hub.run("check", status=1).stderr
