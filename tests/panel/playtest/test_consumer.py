import json
from contextlib import suppress

import pytest
from django.apps import apps
from websockets.exceptions import ConnectionClosed, InvalidStatus

from panel.playtest.consumers import MOST_PLAYTESTS
from puzzles.play.models import HubHeartbeat
from tests.support import entries
from tests.support.draft import draft
from tests.support.hub import PATIENCE, eventually
from tests.support.staff import signed_in, staff_socket


def answer(socket, command, **wanted):
    """Send a command, and wait for a frame with these parts."""
    socket.send(command if isinstance(command, str | bytes) else json.dumps(command))
    while not wanted.items() <= (frame := json.loads(socket.recv(PATIENCE))).items():
        pass
    return frame


def rows():
    stored = [
        model for model in apps.get_models() if model.__module__.startswith(("stats", "puzzles"))
    ]
    return {model: model.objects.count() for model in stored if model is not HubHeartbeat}


def test_a_viewer_plays_within_bounds_and_nothing_is_stored(hub):
    door, fact = draft(entries.levers(fact="opened"), entries.fact())
    viewer = signed_in("viewer")
    before, socket = rows(), staff_socket(hub, "/ws/playtest/", viewer)
    assert "No playtest" in answer(socket, {"type": "die"}, type="refused")["message"]
    for bad in ("{", b"\xff", "[" * 5000, {"type": "skip", "seconds": 10**9}, {"type": "walk"}):
        assert answer(socket, bad, type="refused")["message"]
    for row in (fact.pk, 999):
        assert answer(socket, {"type": "start", "entry": row}, type="unplayable")["message"]

    view_state = answer(socket, {"type": "start", "entry": door.pk, "solve": True}, type="started")[
        "sight"
    ]
    while view_state["solving"]:
        view_state |= json.loads(socket.recv(PATIENCE))["sight"]
    assert (view_state["players"][0]["status"], view_state["facts"][0]["value"]) == ("solved", 3)
    assert rows() == before

    others = [staff_socket(hub, "/ws/playtest/", viewer) for _ in range(MOST_PLAYTESTS)]
    assert "playtests are open already" in json.loads(others[-1].recv(PATIENCE))["message"]
    socket.close()

    def has_room():
        another = staff_socket(hub, "/ws/playtest/", viewer)
        with suppress(ConnectionClosed):
            return answer(another, {"type": "start", "entry": door.pk})["type"] == "started"

    eventually(has_room)
    with pytest.raises(InvalidStatus):
        hub.socket("/ws/playtest/", origin=hub.url)
