"""Finding the step on which the rules failed, so that the turn can be played again without it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar, cast

from django.db import Error as DatabaseError

from puzzles.play.runtime.commits import is_playable
from puzzles.play.runtime.faults import Faults, RulesFaultError
from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.rules.engine.server_state import ServerState
from puzzles.servers.encoding import to_json
from puzzles.servers.models import GameServer

logger = logging.getLogger(__name__)
T = TypeVar("T")


class FaultHandler:
    def __init__(self, server: GameServer, faults: Faults) -> None:
        self._server, self._faults = server, faults

    @contextmanager
    def catching(self, leave_out: Callable[[], str | None]) -> Iterator[None]:
        """On a fault, ``leave_out`` notes the step and names it, or gives None if it cannot."""
        try:
            yield
        except DatabaseError:
            raise
        except Exception as cause:
            if (step := leave_out()) is None:
                raise
            logger.exception(
                "%s: the rules failed on %s, which is undone.", self._server.name, step
            )
            raise RulesFaultError(self._server.pk) from cause

    @contextmanager
    def step(self, server_state: ServerState, step: T, skipped: set[T]) -> Iterator[None]:
        def skip() -> str:
            skipped.add(step)
            return repr(step)

        with self.catching(skip):
            yield
            if self._faults.checks_each_step:
                try_encoding(server_state)

    def timers(self, server_state: ServerState) -> AbstractContextManager[None]:
        def skip() -> str:
            self._faults.timers_wait = True
            self._faults.timers.update(filter(None, [server_state.last_timer]))
            return repr(server_state.last_timer)

        server_state.last_timer = None
        return self.catching(skip)

    def hello(self, release: int) -> AbstractContextManager[None]:
        """The next try does without the server's release, if that fails, or else its players."""

        def do_without() -> str | None:
            if self._faults.drops_players and not release:
                return None
            if self._faults.drops_players or not is_playable(release, self._server):
                self._faults.releases.add(release)
                return f"release {release}"
            return self._drop_players()

        return self.catching(do_without)

    @contextmanager
    def stored_players(self, server_state: ServerState) -> Iterator[None]:
        with self.catching(self._drop_players):
            yield
            try_encoding(server_state)

    def unencodable(self) -> Exception:
        """What to raise when a turn's results cannot be encoded."""
        if self._faults.checks_each_step:
            return ValueError(f"{self._server.name} has something that cannot be encoded.")
        self._faults.checks_each_step = True
        return RulesFaultError(self._server.pk)

    def _drop_players(self) -> str | None:
        if self._faults.drops_players:
            return None
        self._faults.drops_players = True
        return "its stored players"


def try_encoding(state: ServerState) -> None:
    to_json([
        state.effects,
        [state.players.get(key) for key in state.changed_players],
        [state.delays.get(key) for key in state.changed_delays],
        [state.areas.get(key) for key in state.changed_areas],
        cast("DatabaseStore", state.store).unwritten(),
    ])  # fmt: skip
