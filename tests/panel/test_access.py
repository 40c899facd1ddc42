"""Every route and socket, tried as a stranger, as each role and with a game server's token."""

import re
from uuid import UUID

import pytest
from django.test import Client
from django.urls import get_resolver
from websockets.exceptions import ConnectionClosed, InvalidStatus

from panel.accounts.access import POWERS, HasPower, Power
from panel.routing import socket_routes
from puzzles.servers.actions import add_server
from tests.support.draft import ACTOR
from tests.support.staff import session_key, signed_in

#: A route that is not here must declare the power that it needs.
PUBLIC = {
    "", "healthz", "theme.css", "logo.png", "standings/", "standings/areas/", "puzzles/",
    "standings/embed/", "standings/csv/",
    "api/v1/standings/", "api/v1/standings/players/<uuid:player>/",
    "players/", "players/<uuid:player>/", "players/<str:name>/",
    "puzzles/<path:entry>/", "embed/<path:entry>/", "csv/<path:entry>/",
    "accounts/login/", "accounts/logout/",
    "accounts/invitations/<token>/", "accounts/recovery/<token>/",
    "api/v1/schema/", "api/v1/words/score/", "words/", "words/pack.zip",
    "api/v1/leaderboards/<path:entry>/", "api/v1/leaderboards/<path:entry>/players/<uuid:player>/",
    "competitions/", "competitions/<slug:slug>/",
    "competitions/<slug:slug>/embed/", "competitions/<slug:slug>/csv/",
    "api/v1/competitions/<slug:slug>/standings/",
    "api/v1/competitions/<slug:slug>/standings/players/<uuid:player>/",
}  # fmt: skip
#: Who may open each socket.
SOCKETS = {
    "ws/game/": "server",
    "ws/live/": "anyone",
    "ws/editor/": "staff",
    "ws/playtest/": "staff",
    "ws/console/": "staff",
}
#: Posts that a viewer may make: they concern their own account, or change nothing.
VIEWERS_POSTS = re.compile(r"console/account/|api/v1/(texts/preview|board/beams|draft/review)/")
METHODS = ("get", "post", "put", "patch", "delete")


def routes(patterns=None, prefix=""):
    for each in patterns if patterns is not None else get_resolver().url_patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each.callback


def address(route):
    route = re.sub(r"<uuid:\w+>", str(UUID(int=1)), route)
    return "/" + re.sub(r"<[\w:]+>", "987654", route)


def rules(view):
    """The power that each method needs."""
    if api := getattr(view, "cls", None):
        assert list(api.permission_classes) == [HasPower]
        methods = [each for each in METHODS if each in getattr(view, "actions", dir(api))]
        return {each: Power.VIEW if each == "get" else api.access for each in methods}
    return dict.fromkeys(("get", "post"), view.access)


def is_refused(response):
    return response.status_code in (401, 403) or "/accounts/login/" in response.get("Location", "")


@pytest.mark.parametrize("who", ["stranger", "server", *POWERS])
def test_each_route_admits_just_those_whom_its_rule_names(db, who):
    client = signed_in(who) if who in POWERS else Client()
    if who == "server":
        client = Client(headers={"Authorization": f"Bearer {add_server('lobby', actor=ACTOR)}"})
    for route, view in routes():
        if route in PUBLIC:
            assert who == "server" or not is_refused(client.get(address(route))), route
            continue
        for method, power in rules(view).items():
            response = getattr(client, method)(address(route))
            if response.status_code == 405:
                continue
            assert is_refused(response) == (power not in POWERS.get(who, ())), (method, route)
            if who == "viewer" and method != "get" and not VIEWERS_POSTS.match(route):
                assert response.status_code == 403, (method, route)


def test_no_write_is_taken_without_the_csrf_token(db):
    client = Client(enforce_csrf_checks=True)
    client.cookies = signed_in().cookies
    for route, view in routes():
        for method in rules(view).keys() - {"get"} if route not in PUBLIC else ():
            assert getattr(client, method)(address(route)).status_code == 403, (method, route)


def test_every_page_has_a_strict_content_security_policy(db):
    client = signed_in()
    for route, _ in routes():
        policy = client.get(address(route))["Content-Security-Policy"]
        assert "default-src 'self'" in policy, route
        assert "unsafe" not in policy, route


def test_each_socket_admits_just_those_whom_its_rule_names(hub, settings):
    assert socket_routes(None).keys() == SOCKETS.keys()
    cookies = {
        role: {"Cookie": f"{settings.SESSION_COOKIE_NAME}={session_key(signed_in(role))}"}
        for role in POWERS
    }
    callers = [
        ("stranger", hub.url, {}),
        ("server", hub.url, {"Authorization": f"Bearer {add_server('lobby', actor=ACTOR)}"}),
        ("another site", "https://elsewhere.example", cookies["owner"]),
        *(("staff", hub.url, cookie) for cookie in cookies.values()),
    ]
    for route, allowed in SOCKETS.items():
        for who, origin, headers in callers:
            admitted = is_admitted(hub, route, origin=origin, additional_headers=headers)
            assert admitted == (allowed in ("anyone", who)), (route, who)
    assert not is_admitted(hub, "ws/unknown/")


def is_admitted(hub, route, **options):
    try:
        with hub.socket(f"/{route}", **options) as socket:
            if route == "ws/game/":
                socket.send('{"type": "hello", "protocol": 1, "stream": "first"}')
                return "welcome" in socket.recv()
    except (InvalidStatus, ConnectionClosed):
        return False
    return True
