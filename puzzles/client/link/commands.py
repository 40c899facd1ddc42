"""The agent's work at the console: reloads, resets, facts and saves."""

import time
from collections.abc import Callable
from functools import partial

from puzzles.client.link import console, frames
from puzzles.client.link.console import Console, NotSentError
from puzzles.client.link.faults import Kind, OutageError, Troubles, logger, one_line
from puzzles.client.link.figures import Send
from puzzles.client.link.server_log import ServerLog

#: Seconds until the console is checked again, when it works and when it does not.
_CHECK, _CHECK_AGAIN = 120, 30
#: Seconds until a refused reload is first tried again.
_RETRY_RELOAD = 2
#: Seconds that a reload is given to end, where the log shows its end and where there is none.
_RELOAD_TIME, _BLIND_RELOAD_TIME = 10, 1
_NOT_RUNNING = "Typewriter is off or still loading: the console does not know its command."
_NO_ANSWER = "tw reload was sent, but nothing shows that it ran. Look in the server's console."
_NOT_SAVED = "save-all was sent, but nothing shows that it has ended."
_NOT_IN_LOG = (
    "A console took tw reload, but this server's log does not show that Typewriter loaded. "
    "Check that the console's address is this server's."
)


class Commands:
    def __init__(self, terminal: Console, log: ServerLog, troubles: Troubles) -> None:
        self._console, self._log, self._troubles = terminal, log, troubles
        self._check_at = self._reload_at = 0.0
        self._retry = _RETRY_RELOAD
        #: The last reload that was sent: its ticket, when it should be over, and the log's count.
        self._sent: tuple[int | None, float, int] = None, 0, 0
        #: What the console said to it.
        self._answer = ""

    @property
    def is_reloading(self) -> bool:
        _, until, loads = self._sent
        return time.monotonic() < until and self._log.loads == loads

    async def carry_out(self, orders: frames.Orders, send: Send, *, is_settled: bool) -> None:
        """While the files are changing, the hub orders no reload even if one is due."""
        # A wrong password shows before it matters.
        if time.monotonic() >= self._check_at:
            await self._check()
        if orders.reload is not None:
            if time.monotonic() >= self._reload_at and not self.is_reloading:
                await self._reload(orders.reload, send)
        elif is_settled:
            self._sent, self._reload_at, self._retry = (None, *self._sent[1:]), 0, _RETRY_RELOAD
            self._troubles.clear("Reloading")
        commands: dict[int, Callable[[], str]] = {
            each.id: partial(console.reset_command, each.player, each.puzzle)
            for each in orders.resets
        }
        for fact in orders.facts:
            commands[fact.id] = partial(console.fact_command, fact.player, fact.fact, fact.value)
        for number in sorted(commands):
            await send(await self._run(number, commands[number]))

    async def save_worlds(self) -> frames.Saved:
        try:
            answer = await self._console.run(console.SAVE, console.SAVED)
        except OutageError as cause:
            self._note(cause)
            return frames.Saved(problem=one_line(str(cause)))
        self._note(None)
        if console.SAVED.search(answer):
            return frames.Saved()
        said = f"Its console said “{one_line(answer)}”."
        return frames.Saved(problem=said if answer else _NOT_SAVED)

    def check_soon(self) -> None:
        self._check_at = 0.0

    async def _check(self) -> None:
        try:
            await self._console.check()
            self._note(None)
        except OutageError as cause:
            self._note(cause)

    async def _reload(self, ticket: int, send: Send) -> None:
        """Typewriter answers at once and loads in the background, which may fail.

        The hub learns of the end from the log, and drops its order. With no log, Typewriter's
        commands are back once it has loaded.
        """
        is_sent, loads = self._sent[0] == ticket, self._log.loads
        if is_sent and loads > self._sent[2]:
            await send(frames.Reloaded(ticket=ticket))
            return
        if is_sent and not console.RELOADING.search(self._answer):
            # Sent again, it would reload for ever a server that only words its answer otherwise.
            self._hold_up(f"{_NO_ANSWER} {self._answer}")
            return
        asked = (console.VERSION, console.RUNNING)
        command, success = asked if is_sent else (console.RELOAD, console.RELOADING)
        try:
            answer = await self._console.run(command, success)
        except OutageError as cause:
            self._note(cause)
            self._reload_at = self._check_at
            return
        self._note(None)
        if console.UNKNOWN.search(answer):
            self._hold_up(_NOT_RUNNING)
        elif not is_sent:
            logger.info("Sent %s.", console.RELOAD)
            self._troubles.clear("Reloading")
            wait = _RELOAD_TIME if self._log.is_readable else _BLIND_RELOAD_TIME
            self._sent, self._answer = (ticket, time.monotonic() + wait, loads), answer
        elif self._log.is_readable:
            self._hold_up(_NOT_IN_LOG)
        elif answer:
            await send(frames.Reloaded(ticket=ticket))
        else:
            self._hold_up(_NO_ANSWER)

    async def _run(self, number: int, command: Callable[[], str]) -> frames.ResetDone:
        try:
            answer = await self._console.run(command(), console.DONE)
        except ValueError as cause:
            return frames.ResetDone(id=number, answer=str(cause), sent=False)
        except OutageError as cause:
            self._note(cause)
            sent = not isinstance(cause, NotSentError)
            return frames.ResetDone(id=number, answer=one_line(str(cause)), sent=sent)
        self._note(None)
        return frames.ResetDone(id=number, answer=one_line(answer))

    def _hold_up(self, why: str) -> None:
        self._troubles.note("Reloading", OutageError(why), Kind.RELOAD)
        self._reload_at = time.monotonic() + self._retry
        self._retry = min(2 * self._retry, _CHECK)

    def _note(self, fault: OutageError | None) -> None:
        self._check_at = time.monotonic() + (_CHECK_AGAIN if fault else _CHECK)
        if fault:
            self._troubles.note("The console", fault, Kind.CONSOLE)
        else:
            self._troubles.clear("The console")
