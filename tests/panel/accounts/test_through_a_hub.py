"""What needs the real server: the staff socket, and the address that a proxy forwards."""

import httpx
import pytest
from axes.models import AccessAttempt
from websockets.exceptions import ConnectionClosed, InvalidStatus

from panel.accounts.passwords import change_password
from panel.accounts.staff import deactivate_account
from puzzles.servers.actions import add_server
from tests.support.hub import PATIENCE
from tests.support.staff import cookie_of, signed_in, staff_socket

SOCKET = "/ws/console/"


def close_code(socket):
    try:
        while True:
            socket.recv(PATIENCE)
    except ConnectionClosed as closed:
        return closed.rcvd.code


def test_a_staff_socket_serves_only_our_pages_and_only_while_signed_in(hub):
    clients = leaver, fired, robbed = [signed_in("viewer", name) for name in ("a", "b", "c")]
    cookie = cookie_of(leaver)
    other_ports = (f"{hub.url.rpartition(':')[0]}:{port}" for port in (1, "x"))
    origins = ("https://example.org", *other_ports, "http://[", "null", None)
    foreign = [(origin, cookie) for origin in origins]
    for origin, headers in [(hub.url, {}), *foreign]:
        with pytest.raises(InvalidStatus, match="403"):
            hub.socket(SOCKET, origin=origin, additional_headers=headers)
    sockets = [staff_socket(hub, SOCKET, client) for client in clients]
    assert all("servers" in socket.recv(PATIENCE) for socket in sockets)
    sockets += [staff_socket(hub, path, fired) for path in ("/ws/editor/", "/ws/playtest/")]

    leaver.post("/accounts/logout/")
    deactivate_account(fired.user, actor="test")
    change_password("mirror beam plate", actor=robbed.user)

    assert [close_code(socket) for socket in sockets] == [4403] * 5


@pytest.mark.once
def test_limits_count_against_the_client_before_the_trusted_proxies(idle_hub):
    idle_hub.env |= {"FORWARDED_ALLOW_IPS": "127.0.0.1,192.0.2.0/24", "PUZZLEHUB_RATE_LIMIT": "2"}
    forwarded = {"X-Forwarded-For": "203.0.113.9, 198.51.100.1, 192.0.2.7"}
    url = f"{idle_hub.start().url}/accounts/login/"
    with httpx.Client(headers=forwarded, trust_env=False, timeout=PATIENCE) as proxy:
        csrf = proxy.get(url).cookies["csrftoken"]
        proxy.post(url, data={"username": "alex", "password": "x", "csrfmiddlewaretoken": csrf})
    assert AccessAttempt.objects.get().ip_address == "198.51.100.1"

    with pytest.raises(InvalidStatus, match="429") as refusal:
        idle_hub.socket("/ws/live/", additional_headers=forwarded)
    assert b"Too many requests" in refusal.value.response.body
    assert idle_hub.get("/", headers={"X-Forwarded-For": "198.51.100.2"}).status_code == 200
    assert [idle_hub.get("/").status_code for _ in range(3)] == [200] * 3
    token = {"Authorization": f"Bearer {add_server('lobby', actor='test')}"}
    game = idle_hub.socket("/ws/game/", additional_headers=forwarded | token)
    game.send('{"type": "hello", "protocol": 1, "stream": "first"}')
    assert "welcome" in game.recv(PATIENCE)
