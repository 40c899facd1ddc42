"""Game servers and their tokens."""

import hashlib
import secrets

from puzzles.play import feed
from puzzles.play.models import GameServer
from stats.audit import Actor, RefusedError, audit
from stats.database import writing

NAME_LENGTH = 64


def hash_token(token: str) -> str:
    # A token is 256 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(token.encode()).hexdigest()


def bearer(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def server_with_token(token: str) -> GameServer | None:
    return GameServer.objects.filter(token_hash=hash_token(token)).first()


def register_server(name: str, *, actor: Actor) -> GameServer:
    """The server of this name, which is made, with no token, if there is none."""
    if not (name == name.strip() and 0 < len(name) <= NAME_LENGTH and name.isprintable()):
        raise RefusedError(
            f"A server's name is 1 to {NAME_LENGTH} printable characters, "
            f"with no space at either end: {name!r} is not."
        )
    with writing():
        server, created = GameServer.objects.get_or_create(name=name)
        if created:
            audit(actor, "add_server", name)
    return server


def add_server(name: str, *, actor: Actor) -> str:
    """Register a server and return its token, which is not stored and cannot be shown again."""
    with writing():
        server = register_server(name, actor=actor)
        if server.token_hash:
            raise RefusedError(f"The server {name} exists already. Rotate its token for a new one.")
        return rotate_token(server, actor=actor)


def rotate_token(server: GameServer, *, actor: Actor) -> str:
    token = f"phs_{secrets.token_urlsafe(32)}"
    _set_token_hash(server, hash_token(token), actor, "issue_token")
    return token


def revoke_token(server: GameServer, *, actor: Actor) -> None:
    _set_token_hash(server, "", actor, "revoke_token")


def _set_token_hash(server: GameServer, token_hash: str, actor: Actor, action: str) -> None:
    with writing():
        server.token_hash = token_hash
        server.save(update_fields=["token_hash"])
        audit(actor, action, server.name)
        feed.nudge()
