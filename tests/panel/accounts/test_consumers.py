import asyncio

from asgiref.testing import ApplicationCommunicator
from django.db import OperationalError

from panel.accounts.consumers import StaffSocket
from panel.accounts.models import User
from tests.support.hub import PATIENCE


class Unchecked(StaffSocket):
    channel_layer_alias = "none"

    async def _still_allowed(self):
        raise OperationalError


def test_a_socket_closes_when_its_user_can_no_longer_be_checked(transactional_db):
    async def answers():
        scope = {"type": "websocket", "user": User(role="viewer")}
        socket = ApplicationCommunicator(Unchecked.as_asgi(), scope)
        await socket.send_input({"type": "websocket.connect"})
        return [await socket.receive_output(PATIENCE) for _ in range(2)]

    assert {"type": "websocket.close", "code": 1013} in asyncio.run(answers())
