import json

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.draft import draft
from tests.support.entries import say
from tests.support.hub import PATIENCE
from tests.support.staff import signed_in, staff_socket


def next_frame(socket, kind):
    while (frame := json.loads(socket.recv(PATIENCE)))["type"] != kind:
        pass
    return frame


def test_staff_hear_of_writes_and_of_each_other(hub):
    with pytest.raises(InvalidStatus):
        hub.socket("/ws/editor/", origin=hub.url)
    steve, alex = (staff_socket(hub, "/ws/editor/", signed_in("viewer", n)) for n in ("s", "alex"))
    next_frame(steve, "changed")
    # Written by another process, whose wake-up an embedded hub never gets.
    draft(say("one"))
    next_frame(steve, "changed")

    for junk in ("{", "[]", b"\xff"):
        alex.send(junk)
    alex.send(json.dumps({"type": "here", "page": 4, "entry": "<b>", "name": "owner"}))
    here = next_frame(steve, "here")
    assert (here["name"], here["page"], here["entry"]) == ("alex", 4, None)
    alex.close()
    assert next_frame(steve, "left")["tab"] == here["tab"]
