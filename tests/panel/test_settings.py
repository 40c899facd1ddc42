import json
import sys

import pytest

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


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [("LOG_FORMAT", "xml", "plain or json"), ("RATE_LIMIT", "20/s", "requests a minute, or 0")],
)
def test_a_bad_setting_is_explained(fresh_hub, name, value, advice):
    fresh_hub.env[f"PUZZLEHUB_{name}"] = value
    assert advice in fresh_hub.run("check", status=1).stderr
