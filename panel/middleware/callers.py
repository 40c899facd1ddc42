"""Who has sent a request. The gate asks only about one that it would refuse a stranger."""

from enum import Enum, auto

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, parse_cookie

from panel.accounts.access import powers_of
from panel.accounts.api_tokens import valid_token
from panel.middleware.asgi import Message, header
from puzzles.servers.actions import bearer, server_with_token


class Caller(Enum):
    STRANGER = auto()
    GAME_SERVER = auto()
    STAFF = auto()


async def caller_of(scope: Message) -> Caller:
    cookie, token = header(scope, b"cookie"), bearer(header(scope, b"authorization"))
    if not (cookie or token):
        return Caller.STRANGER
    # Not on the one thread that sockets share, which a flood would then hold up.
    caller: Caller = await database_sync_to_async(_look_up, thread_sensitive=False)(cookie, token)
    return caller


def _look_up(cookie: str, token: str) -> Caller:
    request = HttpRequest()
    request.session = SessionStore(parse_cookie(cookie).get(settings.SESSION_COOKIE_NAME))
    if powers_of(get_user(request)) or (token and valid_token(token)):
        return Caller.STAFF
    return Caller.GAME_SERVER if token and server_with_token(token) else Caller.STRANGER
