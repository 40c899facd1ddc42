"""Reading a sign-in where there is no Django request."""

from importlib import import_module
from types import SimpleNamespace
from typing import cast

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, parse_cookie

from panel.accounts.models import User


def user_with_cookie(header: str) -> User | None:
    key = parse_cookie(header).get(settings.SESSION_COOKIE_NAME)
    session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    user = get_user(cast("HttpRequest", SimpleNamespace(session=session)))
    return user if isinstance(user, User) else None
