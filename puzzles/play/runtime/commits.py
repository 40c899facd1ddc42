"""What the servers in one transaction share, and loading a server's play into it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

from django.db import Error as DatabaseError
from django.utils import timezone

from puzzles.content.queries import releases
from puzzles.play.storage import states
from puzzles.play.storage.outbox import Outbox
from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.play.storage.states import Stored
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.rulebook import Rulebook
from puzzles.servers import notice_batches
from puzzles.servers.encoding import to_json
from puzzles.servers.models import GameServer, Stream


@dataclass
class Commit:
    """What the runners in one transaction read together, and write together."""

    date: int
    release: releases.ReleaseId
    notices: Sequence[notice_batches.ParsedBatch] = ()
    store: DatabaseStore = field(default_factory=DatabaseStore)
    outbox: Outbox = field(default_factory=Outbox)
    changes: states.Changes = field(default_factory=states.Changes)
    #: Whether a socket has said hello, so that any older one must notice.
    has_hello: bool = False

    def write(self) -> None:
        # The store goes last, so that PostgreSQL writes these while statistics are worked out.
        self.changes.write()
        self.outbox.write()
        self.store.flush()
        # Last of all: a cursor that passed a batch of this transaction's could miss another's.
        if self.has_hello:
            notice_batches.notify_servers()


def load_server_state(
    server: GameServer, stream: Stream, commit: Commit
) -> tuple[ServerState, Stored]:
    """A server's play as it was last committed, under the release that it was playing."""
    server_state = ServerState(
        _rulebook(server, stream.release),
        commit.store,
        Random(),  # noqa: S311 - it shuffles puzzles
        features=frozenset(stream.features),
    )
    server_state.now, server_state.release = stream.clock, stream.release
    server_state.find_rulebook = partial(_rulebook, server)
    attach_store(server_state, server, stream, commit)
    return server_state, states.load(server_state, server.pk)


def is_playable(release: int, server: GameServer) -> bool:
    try:
        to_json(releases.rulebook_of(releases.release_id(release), server.name).watch)
    except DatabaseError:
        raise
    except Exception:  # noqa: BLE001 - the caller has logged it
        return False
    return True


def attach_store(
    server_state: ServerState, server: GameServer, stream: Stream, commit: Commit
) -> None:
    store = server_state.store = commit.store
    store.server_id, store.server, store.release = server.pk, server.name, stream.release
    server_state.date, server_state.zone = commit.date, timezone.get_default_timezone()


def _rulebook(server: GameServer, release: int) -> Rulebook:
    return releases.rulebook_of(releases.release_id(release), server.name)
