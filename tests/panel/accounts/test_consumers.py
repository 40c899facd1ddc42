import asyncio

from asgiref.testing import ApplicationCommunicator
from django.db import OperationalError

from panel.accounts.consumers import StaffSocket
from tests.support.hub import PATIENCE


class Unchecked(StaffSocket):
    channel_layer_alias = "none"
    admitted = False

    async def _authorise(self):
        if self.admitted:
            raise OperationalError
        self.admitted = True
        return True


def test_a_socket_closes_when_its_user_can_no_longer_be_checked(transactional_db):
    async def answers():
        headers = [(b"origin", b"http://hub"), (b"host", b"hub")]
        socket = ApplicationCommunicator(
            Unchecked.as_asgi(), {"type": "websocket", "headers": headers}
        )
        await socket.send_input({"type": "websocket.connect"})
        return [await socket.receive_output(PATIENCE) for _ in range(2)]

    assert {"type": "websocket.close", "code": 1013} in asyncio.run(answers())
