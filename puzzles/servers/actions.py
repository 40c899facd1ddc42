"""Game servers and their tokens."""

import hashlib
import secrets

from puzzles.servers import names, notice_batches
from puzzles.servers.models import GameServer
from puzzles.servers.signals import name_changed, removing, servers_changed
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest.projector import writing_counted
from stats.ingest.sources import note_unlinked


def hash_token(token: str) -> str:
    # A token is 256 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(token.encode()).hexdigest()


def bearer(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def server_with_token(token: str) -> GameServer | None:
    return GameServer.objects.filter(token_hash=hash_token(token)).first()


def server_named(name: str) -> GameServer | None:
    """Case does not matter, except between servers whose names differ in nothing else."""
    alike = names.servers_like(name)
    found = [server for server in alike if server.name == name] or alike
    if len(found) > 1:
        raise RefusedError(f"{name} could be {' or '.join(map(str, found))}. Give the exact name.")
    return found[0] if found else None


def register_server(name: str, *, actor: Actor, is_example: bool = False) -> GameServer:
    """The server of this name, which is made, with no token, if there is none."""
    with writing():
        if (server := server_named(name)) is None:
            names.check_form(name)
            names.check_settled(name)
            server = GameServer.objects.create(name=name, is_example=is_example)
            audit(actor, "add_server", name)
            servers_changed.send(GameServer)
    if server.is_example != is_example:
        kind = "the example temple's own server" if server.is_example else "a real server"
        raise RefusedError(f"{server} is {kind}. Choose another name.")
    return server


def add_server(name: str, *, actor: Actor, is_example: bool = False) -> str:
    """Register a server and return its token, which is not stored and cannot be shown again."""
    with writing():
        server = register_server(name, actor=actor, is_example=is_example)
        if server.token_hash:
            raise RefusedError(
                f"The server {server} exists already. Rotate its token for a new one."
            )
        return rotate_token(server, actor=actor)


def rename_server(server: GameServer, name: str, *, actor: Actor) -> None:
    """Its pages, statistics and token stay its own, and the old name is left with nothing."""
    if name != _stored_name(server):
        names.check_free(name, server)
        names.check_unused(name)
    with writing_counted(exclusive=True):
        old = _stored_name(server)
        if name != old:
            names.check_free(name, server)
            GameServer.objects.filter(pk=server.pk).update(name=name)
            names.begin_rename(old, name)
            _announce_name(server, old, name)
            audit(actor, "rename_server", name, before={"name": old}, after={"name": name})
    server.name = name
    names.finish_renames_if_brief()


def remove_server(server: GameServer, *, actor: Actor) -> str:
    """Forget a server, and return the name under which its statistics are kept.

    Its files are not touched. Pages that ran only there stay in the draft, and run nowhere.
    """
    kept_as = names.name_after_removal(_stored_name(server))
    with writing_counted(exclusive=True):
        name = _stored_name(server)
        removing.send(GameServer, server=server)
        note_unlinked(name)
        names.begin_rename(name, kept_as)
        _announce_name(server, name, "")
        GameServer.objects.filter(pk=server.pk).delete()
        audit(actor, "remove_server", name, after={"statistics kept as": kept_as})
        servers_changed.send(GameServer)
    names.finish_renames_if_brief()
    return kept_as


def rotate_token(server: GameServer, *, actor: Actor) -> str:
    token = f"phs_{secrets.token_urlsafe(32)}"
    _set_token_hash(server, hash_token(token), actor, "issue_token")
    return token


def revoke_token(server: GameServer, *, actor: Actor) -> None:
    with writing():
        _set_token_hash(server, "", actor, "revoke_token")
        note_unlinked(server.name)


def _set_token_hash(server: GameServer, token_hash: str, actor: Actor, action: str) -> None:
    with writing():
        server.name, server.token_hash = _stored_name(server), token_hash
        server.save(update_fields=["token_hash"])
        audit(actor, action, server.name)
        servers_changed.send(GameServer)
        notice_batches.notify_servers()


def _stored_name(server: GameServer) -> str:
    if stored := GameServer.objects.filter(pk=server.pk).first():
        return stored.name
    raise RefusedError(f"The server {server} has been removed.")


def _announce_name(server: GameServer, old: str, new: str) -> None:
    name_changed.send(GameServer, server=server, old=old, new=new)
    notice_batches.notify_servers()
