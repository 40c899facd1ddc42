"""What competitions need to know of entries and game servers. ``puzzles`` answers."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.dispatch import Signal

from stats.competitions.signals import finding_entries, finding_servers
from stats.models import Leaderboard
from stats.rankings.definitions import WORD_GAME


class Choice(NamedTuple):
    """A puzzle, chain or area that staff can choose."""

    id: str
    title: str
    kind: str
    #: A chain's puzzles.
    steps: Sequence[str] = ()
    #: False while it is only in the draft.
    published: bool = True
    listed: bool = True
    #: The servers that its page is for. None is all of them.
    servers: Sequence[str] | None = None
    is_shared: bool = False
    #: In hosted play, a solve of it is for good.
    solve_once: bool = False

    def runs_on(self, server: str) -> bool:
        return self.servers is None or server in self.servers


class Server(NamedTuple):
    """A game server that has connected or is linked."""

    name: str
    is_linked: bool
    is_online: bool
    seen_at: datetime
    #: For hosted play, when the hub last had all that it had played.
    delivered_at: datetime | None = None


def choices(*, with_draft: bool = True) -> dict[str, Choice]:
    """By id, in the order of their titles."""
    found = {
        board.pk: Choice(board.pk, str(board), board.kind, board.steps, listed=board.listed)
        for board in Leaderboard.objects.filter(published=True)
    }
    found |= {each.id: each for each in _answers(finding_entries, with_draft=with_draft)}
    ranked = (each for each in found.values() if each.kind != WORD_GAME)
    return {each.id: each for each in sorted(ranked, key=lambda each: (each.title, each.id))}


def game_servers() -> list[Server]:
    return _answers(finding_servers)


def _answers(question: Signal, **options: object) -> list[Any]:
    answers: list[tuple[object, Any]] = list(question.send(None, **options))
    return [each for _, answer in answers for each in answer]
