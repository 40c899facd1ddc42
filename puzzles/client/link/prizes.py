"""The agent's part in paying prizes: saying who is online, and running what the hub then orders."""

from collections.abc import Awaitable, Callable

from puzzles.client.link import console, frames
from puzzles.client.link.console import Console, NotSentError
from puzzles.client.link.faults import Kind, OutageError, Troubles, logger, one_line

_Ask = Callable[[frames.Frame], Awaitable[frames.Frame]]
#: In one round, so that pages and figures do not wait long.
_MOST = 5
_SUBJECT = "Paying prizes"


class Prizes:
    def __init__(self, terminal: Console, troubles: Troubles) -> None:
        self._console, self._troubles = terminal, troubles

    async def pay(self, ask: _Ask) -> None:
        """Each prize has a list of its own, since its winner may leave during the one before."""
        for _ in range(_MOST):
            order = await ask(frames.Online(players=await self._online()))
            if not isinstance(order, frames.PrizeOrder):
                return
            done = await self._run(order)
            await ask(done)
            if done.outcome == "not_sent":
                return

    async def _online(self) -> list[frames.PlayerRow] | None:
        try:
            answer = await self._console.run(console.LIST, console.LISTED)
        except OutageError as cause:
            self._troubles.note(_SUBJECT, OutageError(str(cause)), Kind.PRIZES)
            return None
        if not console.LISTED.match(answer):
            said = f"said “{answer:.200}”" if answer else "gave no answer"
            text = f"Its console {said} when it was asked who is online ({console.LIST})."
            self._troubles.note(_SUBJECT, OutageError(text), Kind.PRIZES)
            return None
        self._troubles.clear(_SUBJECT)
        return console.players_in(answer)

    async def _run(self, order: frames.PrizeOrder) -> frames.PrizeDone:
        success = console.paid_to(order.player)
        outcome: frames.PrizeOutcome
        try:
            answer = await self._console.run(order.command, success)
        except OutageError as cause:
            answer = str(cause)
            outcome = "not_sent" if isinstance(cause, NotSentError) else "unsure"
        else:
            logger.info("Sent a prize: %s", order.command)
            outcome = "paid" if success.match(answer) else self._failure_in(answer)
        return frames.PrizeDone(
            id=order.id, attempt=order.attempt, outcome=outcome, answer=one_line(answer)
        )

    def _failure_in(self, answer: str) -> frames.PrizeOutcome:
        if not self._console.has_own_answers:
            return "unsure"
        if console.ABSENT.match(answer):
            return "absent"
        return "refused" if console.NOT_UNDERSTOOD.search(answer) else "unsure"
