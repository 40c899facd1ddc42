"""Whether a server has the live release. Every screen that says so takes it from here."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from functools import cached_property

from django.db.models import Count
from django.template.defaultfilters import pluralize
from django.utils import timezone

from puzzles.client.link.faults import Kind
from puzzles.content.queries.releases import live_release_id
from puzzles.link.credentials import Credentials
from puzzles.link.models import Conflict, Connection, Link
from puzzles.servers.models import HEARTBEAT, GameServer, Stream


class State(StrEnum):
    #: It has not connected yet, or nothing is published.
    WAITING = auto()
    SENDING = auto()
    #: Its files have the release, which it is about to load.
    WRITTEN = auto()
    #: Its files have the release, and someone has to reload it.
    RELOAD_DUE = auto()
    PLAYING = auto()
    BLOCKED = auto()
    UNREACHABLE = auto()


class Remedy(StrEnum):
    """The button that mends a status, by its label."""

    CHOOSE = "Choose what to keep"
    WRITE = "See what would be written"
    RELOAD = "Reload now"
    CONFIRM_RELOAD = "I have reloaded it"
    RETRY = "Try again now"
    SIGN_IN = "Enter the passwords"
    HOST_KEY = "Check the fingerprint"
    CONSOLE = "Change the console's details"
    CONNECT = "Let the hub run the link"
    TOKEN = "Issue a token"  # noqa: S105 - a label


_TONES = {
    State.PLAYING: "good", State.RELOAD_DUE: "warn", State.BLOCKED: "bad", State.UNREACHABLE: "bad",
}  # fmt: skip


@dataclass(frozen=True)
class Status:
    state: State
    #: Whole sentences, which do not name the server.
    text: str
    remedy: Remedy | None = None
    #: Since when the hub has been out of touch with it, if it is.
    since: datetime | None = None

    @property
    def label(self) -> str:
        return self.state.replace("_", " ").capitalize()

    @property
    def tone(self) -> str:
        return _TONES.get(self.state, "plain")


@dataclass(frozen=True)
class Server:
    """A game server, with all that its status is worked out from."""

    server: GameServer
    #: None until it first connects; for one that is not linked; unless the hub runs its link.
    stream: Stream | None
    link: Link | None
    connection: Connection | None
    conflicts: int
    live: int

    @cached_property
    def status(self) -> Status:
        if self.link and self.stream:
            return (
                self._out_of_touch(self.link, self.stream)
                or self._blocked(self.link)
                or self._progress(self.link, self.stream)
            )
        return self._hosted()

    @property
    def is_in_touch(self) -> bool:
        return bool(self.stream and self.stream.online and not self.status.since)

    def _hosted(self) -> Status:
        stream = self.stream
        if self.server.is_example and not (stream and stream.online):
            return Status(State.WAITING, "It only holds the example temple, and need not connect.")
        if not (self.server.token_hash or stream):
            # An import adds a server by name alone, and its owner may never mean to connect it.
            text = "It is not linked and has no token, so what you publish does not reach it."
            return Status(State.WAITING, text, Remedy.CONNECT)
        if not self.server.token_hash:
            return Status(State.BLOCKED, "It has no token, so it cannot connect.", Remedy.TOKEN)
        if not stream:
            return Status(State.WAITING, "It has never connected.")
        if not stream.online:
            text = "It is offline, and gets the live release when it connects."
            return Status(State.UNREACHABLE, text, since=stream.seen_at)
        if not self.live:
            return Status(State.WAITING, "It is online. Nothing is published yet.")
        if stream.release != self.live:
            return Status(State.SENDING, f"It is taking release {self.live}.")
        return Status(State.PLAYING, f"It plays release {self.live}.")

    def _out_of_touch(self, link: Link, stream: Stream) -> Status | None:
        by_hub, since = self.connection is not None, link.down_since or stream.seen_at
        if self.connection and not Credentials.unseal(self.connection.sealed):
            text = "The hub's secret key has changed, so it cannot read the saved passwords."
            return Status(State.BLOCKED, text, Remedy.SIGN_IN, since)
        if not (by_hub or self.server.token_hash):
            text = "The hub has no SFTP details for it, and it has no token."
            return Status(State.BLOCKED, text, Remedy.CONNECT, since)
        is_starting = by_hub and timezone.now() - stream.seen_at < 6 * HEARTBEAT
        if not (stream.online or is_starting):
            text = "The hub's own link process" if by_hub else "Its puzzlehub link"
            return Status(State.UNREACHABLE, f"{text} is not running.", since=since)
        for kind, remedy in ((Kind.SIGN_IN, Remedy.SIGN_IN), (Kind.HOST_KEY, Remedy.HOST_KEY)):
            if text := link.trouble(kind):
                return Status(State.BLOCKED, text, remedy if by_hub else None, since)
        if text := link.trouble(Kind.FILES):
            return Status(State.UNREACHABLE, f"{text} The link keeps trying.", since=since)
        if not (stream.online and link.adopted_at):
            return Status(State.WAITING, "The hub is connecting to it.")
        return None

    def _blocked(self, link: Link) -> Status | None:
        by_hub, count = self.connection is not None, self.conflicts
        if link.obstacles:
            remedy = Remedy.WRITE if link.is_waiting else None
            return Status(State.BLOCKED, " ".join(link.obstacles), remedy)
        if text := link.trouble(Kind.WRITING):
            return Status(State.BLOCKED, text, Remedy.RETRY if by_hub else None)
        if link.staging and link.agent == 1:
            text = (
                "Its puzzlehub link is an old version, which writes nothing while the server has "
                "a staging/ folder. Update it, or let the hub run the link."
            )
            return Status(State.BLOCKED, text, Remedy.CONNECT)
        if count:
            text = (
                f"{count} thing{pluralize(count, ' was,s were')} changed both at the hub and on "
                "the server. Each side keeps its own until you choose."
            )
            return Status(State.BLOCKED, text, Remedy.CHOOSE)
        if text := link.trouble(Kind.CONSOLE_ACCESS):
            due = "A reload is due, and the hub cannot send it." if link.reload_due else ""
            text = f"{text} {due or 'The hub cannot send reloads, resets or facts.'}"
            return Status(State.BLOCKED, text, Remedy.CONSOLE if by_hub else None)
        if link.is_waiting:
            text = (
                f"It lacks part of release {self.live}, which was published before it was linked. "
                "The hub writes nothing until you say so, or publish a change for it."
            )
            return Status(State.BLOCKED, text, Remedy.WRITE)
        return None

    def _progress(self, link: Link, stream: Stream) -> Status:
        if not self.live:
            return Status(State.WAITING, "It is linked. Nothing is published yet.")
        if link.is_writing or stream.release != self.live or link.planned_version != link.version:
            return Status(State.SENDING, f"The hub is bringing it up to release {self.live}.")
        written, silence = f"Release {self.live} is written.", link.trouble(Kind.CONSOLE)
        if link.stopped:
            return Status(
                State.WRITTEN, f"{written} The server is off, and plays it once it starts."
            )
        if not link.reload_due and silence:
            text = f"Release {self.live} is written, and plays whenever the server runs. {silence}"
            return Status(State.WRITTEN, text)
        if not link.reload_due:
            ahead = " It also has pages or edits of its own that are not published yet."
            return Status(State.PLAYING, f"It plays release {self.live}.{ahead * link.is_ahead}")
        if why := silence or link.trouble(Kind.RELOAD):
            return Status(State.RELOAD_DUE, f"{written} {why}", Remedy.CONFIRM_RELOAD)
        if not link.has_console:
            text = f"{written} Players get it once you run tw reload in the server's console."
            return Status(State.RELOAD_DUE, text, Remedy.CONFIRM_RELOAD)
        if link.reload_asked > link.reloaded:
            return Status(State.WRITTEN, f"{written} The hub is reloading Typewriter.")
        return Status(State.RELOAD_DUE, f"{written} Players get it after a reload.", Remedy.RELOAD)


def servers(*, only: int | None = None) -> list[Server]:
    rows = GameServer.objects.all() if only is None else GameServer.objects.filter(pk=only)
    # The release is read first and the link last, so that a step between them shows no false green.
    live, streams = live_release_id().number, Stream.objects.in_bulk()
    links, connections = Link.objects.current().light().in_bulk(), Connection.objects.in_bulk()
    conflicts = dict(Conflict.objects.order_by().values_list("link").annotate(Count("pk")))
    return [
        Server(
            row, streams.get(row.pk), links.get(row.pk), connections.get(row.pk),
            conflicts.get(row.pk, 0), live,
        )
        for row in rows
    ]  # fmt: skip
