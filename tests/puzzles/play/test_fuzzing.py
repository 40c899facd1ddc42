"""Whatever a game server sends is applied, or refused with a cause. Nothing fails a commit."""

import json
from contextlib import suppress
from itertools import count
from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from puzzles.content.actions.publishing import publish_draft
from puzzles.examples import plan
from puzzles.examples.loading import load_example
from puzzles.play.protocol import framing
from puzzles.play.runtime import writer
from puzzles.rules.engine.in_memory_game import ALL_FEATURES
from puzzles.rules.events import BadEventError
from puzzles.servers.models import GameServer
from tests.support.draft import ACTOR
from tests.support.events import click, command, event, join, move

LEVER, ALTAR = next(iter(plan.LEVERS)), plan.ALTAR.json()
ITEM = {"material": plan.OFFERING, "amount": 1, "name": "Shard", "lore": ["old"]}
EVENTS = [
    join("Steve", LEVER[1:], groups={"temple_party": "red"}),
    join("Steve", plan.ALTAR[1:]),
    move("Steve", plan.MOSAIC_CORNER[1:]),
    click("Steve", LEVER[1:], held=ITEM),
    click("Steve", plan.ALTAR[1:], held=ITEM),
    command("Steve", "puzzle admin reset Steve temple_mosaic", "puzzle.admin"),
    event("place", "Steve", block=plan.MOSAIC_CORNER.json(), held=ITEM),
    event("drop", "Steve", entity="7", item=ITEM, position=ALTAR),
    event("taken", "Steve", ticket="run/0", item=ITEM),
    event("values", "Steve", placeholders={"parties_party": "red"}, variables={"key": 1}),
    event("trigger", "Steve", entry="temple_menu"),
    event("admit", "Steve", puzzle="temple_lock"),
    event("captured", "Steve", request=1, block=ALTAR),
    event("quit", "Steve"),
    {"type": "undelivered", "id": 1},
    {"type": "survey", "low": ALTAR, "high": ALTAR, "blocks": [{"block": ALTAR, "material": "A"}]},
]
FRAMES = [
    {"type": "hello", "protocol": 1, "stream": "a", "applied": 0, "sent": 0},
    {"type": "events", "seq": 1, "at": 0, "events": EVENTS[:1]},
]
JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(st.characters(), max_size=8)
    | st.sampled_from([2**63, -(2**63), "\0", "\ud800", "x" * 3000, "<red>%player_name%"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


@st.composite
def spoiled(draw, value):
    """The value with one of its parts, however deep, replaced by anything."""
    if isinstance(value, dict) and value and draw(st.integers(0, 9)):
        key = draw(st.sampled_from(sorted(value)))
        return value | {key: draw(spoiled(value[key]))}
    if isinstance(value, list) and value and draw(st.booleans()):
        return [draw(spoiled(value[0]))]
    return draw(JUNK)


@given(st.sampled_from(FRAMES).flatmap(spoiled))
def test_any_frame_is_read_or_refused(frame):
    with suppress(framing.HangUpError):
        assert isinstance(framing.read(json.dumps(frame), 0), framing.Hello | framing.Received)


STEP = move("Steve", (1.5, 64, -3))


@settings(max_examples=300)
@given(st.lists(st.sampled_from([STEP, *EVENTS]) | spoiled(STEP), max_size=5))
@example([STEP | {"player": STEP["player"].upper()}, STEP | {"type": "respawn"}])
@example([move("Steve", (3e7 + 1, 0, 0)), STEP])
@example([move("Steve", ("1", 0, 0)), STEP])
@example([STEP | {"position": STEP["position"] | {"world": "w" * 201}}])
@example([STEP | {"position": STEP["position"] | {"world": "\0"}}])
def test_skimming_the_moves_changes_nothing_that_is_read(listed):
    def read():
        received = framing.read(text, 0)
        events = [str(e) if isinstance(e, BadEventError) else e for e in received.events]
        return received.batch.seq, received.batch.at, received.batch.applied, events

    text = json.dumps({"type": "events", "seq": 3, "at": 5.5, "applied": 2, "events": listed})
    skimmed = read()
    with patch.object(framing, "skim", lambda text: (text, [])):
        assert skimmed == read()


def test_any_batch_is_committed_and_answered(db):
    server, streams = GameServer.objects.create(name="survival"), count()
    load_example(actor=ACTOR, on=server)
    publish_draft(actor=ACTOR)
    events = st.sampled_from(EVENTS)

    @settings(max_examples=120)
    @given(
        st.lists(events | events.flatmap(spoiled), min_size=4, max_size=12), st.integers(0, 2**47)
    )
    def commit(listed, at):
        hello = framing.Hello(1, str(next(streams)), features=[*ALL_FEATURES, "components"])
        frames = [
            {"type": "events", "seq": 1, "at": 0, "events": [EVENTS[0], *listed]},
            {"type": "events", "seq": 2, "at": at, "events": listed},
        ]
        batches = [framing.Arrival(json.dumps(frame), 0) for frame in frames]
        job = writer.Job(server, hello, None, batches, leaving=False)
        writer.commit([job])
        answers = list(map(json.loads, job.frames))
        assert {each["code"] for each in answers if each["type"] == "error"} <= {"bad_event"}
        assert max(each.get("ack", 0) for each in answers) == 2

    commit()
