from uuid import UUID

import pytest

from puzzles.play.actions.capture import ask_capture, capturable_players
from puzzles.servers.actions import add_server
from stats.core.errors import RefusedError
from tests.support.draft import ACTOR
from tests.support.entries import FAR, at
from tests.support.events import event, join, uuid_of


def test_a_click_in_game_answers_the_editors_request_once(hub, token):
    wire = hub.wire(token, features=["capture"])
    wire.send(join("Steve", FAR))
    hub.wire(add_server("lobby", actor=ACTOR)).send(join("Alex", FAR))
    assert capturable_players() == [(uuid_of("Steve"), "Steve", "survival")]
    with pytest.raises(RefusedError, match="not online on a server that can capture"):
        ask_capture(UUID(uuid_of("Alex")), actor=ACTOR)

    capture = ask_capture(UUID(uuid_of("Steve")), actor=ACTOR)
    assert wire.await_effect(type="capture")[-1]["request"] == capture.pk
    for block in (at(1, 2, 3), at(4, 5, 6)):
        wire.send(event("captured", "Steve", request=capture.pk, block=block))
    capture.refresh_from_db()
    assert capture.block == at(1, 2, 3)
    assert [each["code"] for each in wire.errors] == ["bad_event"]
