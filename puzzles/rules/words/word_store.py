"""What the word game keeps: its dictionary, structures, guesses and scored words."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol

from puzzles.rules.words.dictionary import Dictionary
from puzzles.rules.words.events import Dimension, StructureKind
from puzzles.rules.words.scoring import Judgement

CODES = range(100, 1000)
GuessResult = Literal["correct", "too_high", "too_low", "claimed"]


class Site(NamedTuple):
    """Names a structure on one server, by the chunk of its lowest corner."""

    world: str
    kind: StructureKind
    chunk_x: int
    chunk_z: int


@dataclass(slots=True)
class Stay:
    """A player's stay in one dimension."""

    dimension: Dimension = "overworld"
    site: Site | None = None
    #: Whether they have struck the four operators.
    glassing: bool = False


@dataclass(frozen=True, slots=True)
class Secret:
    site: Site
    code: int
    claimed: bool = False
    #: A UUID, or blank if that is not known.
    discoverer: str = ""


class WordAttempt(NamedTuple):
    """A word or a guess, whose ``id`` was issued with the request for its blocks."""

    id: str
    entry: str
    player: str
    date: int


class Search(NamedTuple):
    """Some of a server's structures. What is None matches all."""

    world: str | None = None
    kind: StructureKind | None = None
    code: int | None = None
    discoverer: str | None = None


class WordStore(Protocol):
    """Structures and the glassing switch are those of the server whose turn it is."""

    @property
    def dictionary(self) -> Container[str]: ...

    def record_word(self, attempt: WordAttempt, verdict: Judgement) -> bool:
        """False if this deed is recorded already."""

    def discover(self, site: Site, code: int, player: str) -> tuple[Secret, bool]:
        """A structure's secret, and whether it is new. Only a new one takes this code."""

    def record_guess(
        self, attempt: WordAttempt, site: Site, number: int, outcome: GuessResult
    ) -> bool:
        """False if this deed is recorded already. A correct guess claims the structure."""

    def secrets(self, search: Search) -> Sequence[Secret]: ...

    def purge(self, search: Search, actor: str) -> int:
        """Forget structures, so that each gets a new code and can be won again."""

    def glassing(self) -> bool | None:
        """What staff have switched glassing beds to, in place of the published setting."""

    def switch_glassing(self, enabled: bool | None, actor: str) -> None: ...


class MemoryWordStore:
    def __init__(self) -> None:
        self.dictionary: Container[str] = Dictionary()
        self.words: dict[str, Judgement] = {}
        self.guesses: dict[str, tuple[int, GuessResult]] = {}
        self._secrets: dict[Site, Secret] = {}
        self._glassing: bool | None = None

    def record_word(self, attempt: WordAttempt, verdict: Judgement) -> bool:
        return self.words.setdefault(attempt.id, verdict) is verdict

    def discover(self, site: Site, code: int, player: str) -> tuple[Secret, bool]:
        is_new = site not in self._secrets
        return self._secrets.setdefault(site, Secret(site, code, discoverer=player)), is_new

    def record_guess(
        self, attempt: WordAttempt, site: Site, number: int, outcome: GuessResult
    ) -> bool:
        if attempt.id in self.guesses:
            return False
        self.guesses[attempt.id] = number, outcome
        if outcome == "correct":
            self._secrets[site] = replace(self._secrets[site], claimed=True)
        return True

    def secrets(self, search: Search) -> Sequence[Secret]:
        def matches(secret: Secret) -> bool:
            has = Search(secret.site.world, secret.site.kind, secret.code, secret.discoverer)
            return all(wanted in (None, value) for wanted, value in zip(search, has, strict=True))

        return list(filter(matches, self._secrets.values()))

    def purge(self, search: Search, actor: str) -> int:
        return len([self._secrets.pop(secret.site) for secret in self.secrets(search)])

    def glassing(self) -> bool | None:
        return self._glassing

    def switch_glassing(self, enabled: bool | None, actor: str) -> None:
        self._glassing = enabled
