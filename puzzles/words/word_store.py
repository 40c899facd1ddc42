"""The word game's rows, for the length of one transaction of play."""

from collections.abc import Container, Sequence
from functools import cached_property
from typing import Protocol

from django.db.models import QuerySet

from puzzles.rules.words.scoring import Judgement
from puzzles.rules.words.word_store import GuessResult, Search, Secret, Site, WordAttempt
from puzzles.words import actions, vocabulary
from puzzles.words.models import Discovery, GlassingSwitch, Guess, Structure
from stats.core.database import to_datetime
from stats.ingest.identities import erased_among
from stats.ingest.outcomes import append_word
from stats.rankings.results import RunReport, WordResult


class Turns(Protocol):
    """Knows whose turn it is."""

    server: str
    release: int


class DatabaseWordStore:
    """Of two hubs that claim one jackpot, the later is rolled back and finds it claimed."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns

    @cached_property
    def dictionary(self) -> Container[str]:
        return vocabulary.current()

    def record_word(self, attempt: WordAttempt, verdict: Judgement) -> bool:
        return self._rank(attempt, WordResult(verdict.word.upper(), int(verdict.score * 100)))

    def discover(self, site: Site, code: int, player: str) -> tuple[Secret, bool]:
        server = self._turns.server
        if structure := self._own().filter(**site._asdict()).order_by("-server").first():
            if structure.server != server:
                Structure.objects.filter(pk=structure.pk).update(server=server)
            return _secret(structure), False
        structure = Structure.objects.create(server=server, code=code, **site._asdict())
        if not erased_among([player]):
            Discovery.objects.create(structure=structure, player=player)
        return Secret(site, code, discoverer=player), True

    def record_guess(
        self, attempt: WordAttempt, site: Site, number: int, outcome: GuessResult
    ) -> bool:
        if Guess.objects.filter(pk=attempt.id).exists():
            return False
        structure = Structure.objects.get(server=self._turns.server, **site._asdict())
        if outcome == "correct":
            Structure.objects.filter(pk=structure.pk).update(claimed=True)
            self._rank(attempt, WordResult())
        if not erased_among([attempt.player]):
            structure.guesses.create(
                id=attempt.id,
                player=attempt.player,
                number=number,
                outcome=outcome,
                made_at=to_datetime(attempt.date),
            )
        return True

    def secrets(self, search: Search) -> Sequence[Secret]:
        return [_secret(each) for each in actions.matching(self._own(), search).order_by("pk")]

    def purge(self, search: Search, actor: str) -> int:
        found = actions.matching(self._own(), search)
        return actions.purge_structures(found, actor=self._in_game(actor))

    def glassing(self) -> bool | None:
        switches = GlassingSwitch.objects.filter(server=self._turns.server)
        return switches.values_list("enabled", flat=True).first()

    def switch_glassing(self, enabled: bool | None, actor: str) -> None:
        actions.switch_glassing(self._turns.server, enabled, actor=self._in_game(actor))

    def _rank(self, attempt: WordAttempt, result: WordResult) -> bool:
        where = self._turns.server, self._turns.release
        return append_word(
            RunReport(attempt.id, attempt.entry, attempt.player, *where, attempt.date, result)
        )

    def _own(self) -> QuerySet[Structure]:
        own = Structure.objects.filter(server__in=(self._turns.server, ""))
        return own.select_related("discovery")

    def _in_game(self, name: str) -> str:
        return f"{name} on {self._turns.server}"[:150]


def _secret(structure: Structure) -> Secret:
    discoverer = str(structure.discovery.player) if hasattr(structure, "discovery") else ""
    return Secret(structure.site, structure.code, structure.claimed, discoverer)
