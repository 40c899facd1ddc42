"""Giving the hub the way to a server, so that it runs the link itself."""

from django.db.models import F

from puzzles.client.link import addresses
from puzzles.client.link.console import Console
from puzzles.client.link.pterodactyl import Pterodactyl
from puzzles.client.link.rcon import Rcon
from puzzles.client.link.server_log import ServerLog
from puzzles.client.link.sftp import Login, SftpFolder, private_key
from puzzles.link.claims import make_linked
from puzzles.link.credentials import Credentials
from puzzles.link.items import FolderContents
from puzzles.link.models import Connection, Link
from puzzles.servers.actions import add_server, register_server, revoke_token, server_named
from puzzles.servers.models import GameServer, Stream
from puzzles.servers.names import check_form
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest.sources import note_unlinked

_AUDITED = ("host", "port", "user", "host_key", "folder", "console", "console_address")


def add_linked_server(name: str, connection: Connection, *, actor: Actor) -> GameServer:
    with writing():
        check_new_name(name)
        server = register_server(name, actor=actor)
        connect_server(server, connection, actor=actor)
    return server


def add_server_for_agent(name: str, *, actor: Actor) -> str:
    """For ``puzzlehub link``, whose token this returns."""
    with writing():
        token = add_server(name, actor=actor)
        make_linked(register_server(name, actor=actor))
    return token


def connect_server(
    server: GameServer, connection: Connection, *, afresh: bool = False, actor: Actor
) -> None:
    """Its token is revoked, which ends any ``puzzlehub link`` or hosted play that had it.

    With ``afresh``, its folder is adopted as a new one, so that no difference is taken for an edit.
    """
    with writing():
        check_not_linked(connection, server)
        server.refresh_from_db()
        if server.token_hash:
            revoke_token(server, actor=actor)
        old = Connection.objects.filter(pk=server.pk).first()
        connection.link, connection.version = make_linked(server), old.version + 1 if old else 0
        connection.save()
        has_console = connection.console != Connection.Console.NONE
        Link.objects.filter(pk=server.pk).update(
            has_console=has_console, troubles=[], down_since=None
        )
        if afresh:
            _forget_folder(Link.objects.get(pk=server.pk))
        if afresh or not old:
            Stream.objects.filter(pk=server.pk).update(connected=False, epoch=F("epoch") + 1)
        audit(actor, "connect_server", server.name, before=_shown(old), after=_shown(connection))


def disconnect_server(server: GameServer, *, actor: Actor) -> None:
    """Forget its address and passwords. Its pages and statistics stay."""
    with writing():
        if old := Connection.objects.filter(pk=server.pk).first():
            audit(actor, "disconnect_server", server.name, before=_shown(old))
            old.delete()
            note_unlinked(server.name)


def retry_connection(link: Link, *, actor: Actor) -> None:
    """Start afresh now, where the link would wait before it tried again."""
    with writing():
        if Connection.objects.filter(link=link).update(version=F("version") + 1):
            audit(actor, "retry_connection", str(link))


def check_new_name(name: str) -> None:
    check_form(name)
    if server := server_named(name):
        raise RefusedError(f"The server {server} exists already. Choose another name.")


def is_another_folder(server: GameServer, connection: Connection, pages: FolderContents) -> bool:
    """Whether new details lead to other pages than those which the server's link last read."""
    old = Connection.objects.filter(pk=server.pk).first()
    link = Link.objects.filter(pk=server.pk, adopted_at__isnull=False).first()
    if not link or (old and _place(old) == _place(connection)):
        return False
    return FolderContents.of(link).pages != pages.pages


def check_not_linked(connection: Connection, server: GameServer | None) -> None:
    """Two links would write each other's pages, and count every solve twice."""
    alike = Connection.objects.filter(host_key=connection.host_key, folder=connection.folder)
    for other in alike.exclude(pk=server.pk if server else None).select_related("link__server"):
        if _account(other) == _account(connection):
            raise RefusedError(f"That folder is linked already, as the server {other.link}.")


def folder_of(connection: Connection, credentials: Credentials) -> SftpFolder:
    text = credentials.private_key
    key = private_key(text, credentials.passphrase) if text else None
    place = connection.host, connection.port, connection.user, connection.host_key
    return SftpFolder(Login(*place, credentials.password, key), connection.folder)


def console_of(connection: Connection, credentials: Credentials, log: ServerLog) -> Console | None:
    address = connection.console_address
    match connection.console:
        case Connection.Console.RCON:
            return Rcon(*addresses.rcon_address(address), credentials.console)
        case Connection.Console.PANEL:
            return Pterodactyl(*addresses.panel_address(address), credentials.console, log)
    return None


def _forget_folder(link: Link) -> None:
    link.files.all().delete()
    link.conflicts.all().delete()
    new = Link(server=link.server, version=link.version + 1, has_console=link.has_console)
    new.reloads_at_once = link.reloads_at_once
    new.save(force_update=True)


def _place(connection: Connection) -> tuple[str, str, str]:
    return connection.host_key, _account(connection), connection.folder


def _account(connection: Connection) -> str:
    """On Pterodactyl, each of a server's staff has a user name of their own for the same files."""
    return addresses.panel_server(connection.user) or connection.user


def _shown(connection: Connection | None) -> dict[str, object] | None:
    return {name: getattr(connection, name) for name in _AUDITED} if connection else None
