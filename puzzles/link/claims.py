"""An agent's claim on its server, which a newer claim or a revoked token ends."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from django.db.models import Q, QuerySet
from django.utils import timezone

from puzzles.link.models import Connection, Link
from puzzles.play.protocol.framing import Close, HangUpError
from puzzles.play.runtime.deadlines import end_hosted_play
from puzzles.servers import notice_batches
from puzzles.servers.models import LINK, GameServer, Stream
from stats.core.transactions import writing
from stats.core.wakeups import CHANGED, wake


@dataclass(frozen=True)
class Claim:
    server: GameServer
    epoch: int

    @classmethod
    def take(cls, server: GameServer) -> Self:
        """Take the server over from whichever socket had it, hosted or linked."""
        with writing():
            if not GameServer.objects.filter(pk=server.pk, token_hash=server.token_hash).exists():
                raise _revoked()
            if Connection.objects.current().filter(pk=server.pk).exists():
                text = "The hub runs this server's link itself. Stop that on the server's page."
                raise HangUpError(Close.REPLACED, text)
            return cls._take(server)

    @classmethod
    def take_if_free(cls, server: GameServer) -> Self | None:
        """For the hub's own link, unless some process is running that."""
        with writing():
            wanted = Connection.objects.current().filter(pk=server.pk).exists()
            if not wanted or Stream.objects.get(pk=server.pk).online:
                return None
            return cls._take(server)

    @classmethod
    def _take(cls, server: GameServer) -> Self:
        server.refresh_from_db(fields=["name", "token_hash"])
        make_linked(server)
        stream = Stream.objects.get(server=server)
        stream.epoch += 1
        stream.connected, stream.lapsed, stream.seen_at = True, False, timezone.now()
        stream.save()
        return cls(server, stream.epoch)

    @property
    def stream(self) -> QuerySet[Stream]:
        return Stream.objects.filter(pk=self.server.pk, epoch=self.epoch)

    def check(self) -> None:
        rows = Stream.objects.filter(pk=self.server.pk)
        row = rows.values_list("server__token_hash", "epoch", "lapsed", "server__name").first()
        if row is None or row[0] != self.server.token_hash:
            raise _revoked()
        if row[2]:
            raise HangUpError(Close.RETRY, "The hub had given this socket up for lost.")
        if row[1] != self.epoch:
            raise HangUpError.replaced()
        if row[3] != self.server.name:
            raise HangUpError.renamed()

    def link(self, *, light: bool = False) -> Link:
        links = Link.objects.light() if light else Link.objects.all()
        link = links.select_related("server").filter(pk=self.server.pk).first()
        if link is None:
            raise _revoked()
        if link.server.name != self.server.name:
            raise HangUpError.renamed()
        return link

    @contextmanager
    def writing(self) -> Iterator[None]:
        with writing():
            self.check()
            wake(CHANGED)
            yield


def beat(claims: Collection[Claim]) -> None:
    _update(claims, seen_at=timezone.now())


def release(claims: Collection[Claim]) -> None:
    _update(claims, connected=False, seen_at=timezone.now())
    wake(CHANGED)


def make_linked(server: GameServer) -> Link:
    """End its hosted play, if it had any. Needs a ``writing()`` around it."""
    stream = Stream.objects.select_for_update().get_or_create(server=server)[0]
    if not stream.is_linked:
        # Its delays may write facts that other servers' play shares.
        with writing(exclusive=True):
            end_hosted_play(stream)
        stream.features, stream.release, stream.players = [LINK], 0, 0
        stream.save()
    notice_batches.notify_servers()
    return Link.objects.get_or_create(server=server)[0]


def _update(claims: Collection[Claim], **values: object) -> None:
    if claims:
        ours = Q(*(Q(pk=each.server.pk, epoch=each.epoch) for each in claims), _connector=Q.OR)
        with writing():
            Stream.objects.filter(ours).update(**values)


def _revoked() -> HangUpError:
    return HangUpError.revoked()
