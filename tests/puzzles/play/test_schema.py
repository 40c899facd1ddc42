import json

import pytest
from django.core.management import call_command
from jsonschema import Draft202012Validator

from puzzles.play.protocol import framing
from tests.support.draft import publish
from tests.support.entries import LEVERS, NEAR_LEVERS, give, levers
from tests.support.events import clicks, join
from tests.support.hub import ROOT

KEPT = ROOT / "docs" / "protocol.schema.json"


@pytest.fixture(scope="module")
def schema():
    return Draft202012Validator(json.loads(KEPT.read_text()))


def test_the_file_is_up_to_date(tmp_path, schema):
    call_command("write_protocol_schema", tmp_path / "schema.json")
    if (tmp_path / "schema.json").read_bytes() != KEPT.read_bytes():
        pytest.fail(f"docs/{KEPT.name} is stale. Run: python manage.py write_protocol_schema")
    Draft202012Validator.check_schema(schema.schema)


def test_a_real_conversation_fits_it(hub, token, schema):
    publish(levers(onComplete="reward"), give())
    wire = hub.wire(token, features=["guards", "world", "components", "away"])
    batch = wire.batch(join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS))
    effects = wire.answer_to(batch)
    wire.send({"type": "move"})
    assert {"watch", "guard", "show_block", "message", "give_item"} <= {e["type"] for e in effects}
    answer = {"type": "effects", "ack": 1, "effects": effects}
    for frame in (wire.welcome, batch, answer, wire.errors[0]):
        schema.validate(frame)


@pytest.mark.parametrize(
    "event",
    [
        {"player": "00000000-0000-0000-0000-000000000001"},
        {"type": "quit", "player": "Steve"},
        {"type": "undelivered", "id": -1},
        clicks("Steve", [(0.5, 1, 2)])[0],
    ],
)
def test_it_refuses_what_the_hub_refuses(event, schema):
    frame = {"type": "events", "seq": 1, "at": 0, "events": [event]}
    assert isinstance(framing.read(json.dumps(frame), 0).events[0], Exception)
    assert not schema.is_valid(frame)
