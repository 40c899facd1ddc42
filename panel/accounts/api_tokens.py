"""Tokens with which scripts use the API."""

import secrets
from datetime import timedelta
from typing import Any

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from panel.accounts.models import ApiToken, User
from puzzles.servers.actions import bearer, hash_token
from stats.core.audit import Actor, audit
from stats.core.transactions import writing

PREFIX = "phu_"
#: A use is noted at most this often, so that a script's reads do not become writes.
_NOTED_EVERY = timedelta(minutes=10)


def create_api_token(name: str, *, actor: User) -> str:
    """Return the token, which is not stored and cannot be shown again."""
    token = PREFIX + secrets.token_urlsafe(32)
    with writing():
        stored = ApiToken.objects.create(user=actor, name=name, token_hash=hash_token(token))
        audit(actor, "create_api_token", str(stored))
    return token


def revoke_api_token(token: ApiToken, *, actor: Actor) -> None:
    with writing():
        if ApiToken.objects.filter(pk=token.pk).delete()[0]:
            audit(actor, "revoke_api_token", str(token))


def valid_token(presented: str) -> ApiToken | None:
    found = ApiToken.objects.filter(token_hash=hash_token(presented), user__is_active=True)
    return found.select_related("user").first()


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        presented = bearer(request.headers.get("Authorization", ""))
        # Any other token is a game server's or a proxy's, and must not bar the public API.
        if not presented.startswith(PREFIX):
            return None
        token = valid_token(presented)
        if token is None:
            raise AuthenticationFailed("This API token is not valid, or has been revoked.")
        now = timezone.now()
        if token.used_at is None or now - token.used_at > _NOTED_EVERY:
            ApiToken.objects.filter(pk=token.pk).update(used_at=now)
        return token.user, token

    def authenticate_header(self, request: Request) -> str | None:
        """A script is answered with 401, and a browser whose session has ended with 403."""
        return "Bearer" if bearer(request.headers.get("Authorization", "")) else None


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "apiToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
