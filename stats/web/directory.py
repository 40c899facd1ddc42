"""The public puzzles, grouped by chain or else by chapter, each with its figures."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from django.dispatch import Signal
from django.urls import reverse

from stats.models import Leaderboard
from stats.rankings import overview, visible
from stats.rankings.definitions import WORD_GAME

#: Up to so many puzzles, the home page lists them all.
ALL_AT_HOME = 30
#: Beyond that it lists the first puzzles of the first groups, and names the other groups.
_GROUPS_AT_HOME, _OF_EACH_GROUP = 6, 4

#: ``puzzles`` answers with the ids of the word games that some server runs.
finding_word_games = Signal()


@dataclass(frozen=True)
class Group:
    title: str
    puzzles: list[Leaderboard]
    chain: Leaderboard | None = None
    chapter: str = ""
    #: Whether ``puzzles`` are a chain's first ones, so that they can be numbered.
    is_in_order: bool = False
    #: How many of its puzzles are not in ``puzzles``.
    left_out: int = 0

    @property
    def size(self) -> int:
        return len(self.puzzles) + self.left_out

    @property
    def key(self) -> dict[str, str]:
        return {"chain": self.chain.pk} if self.chain else {"chapter": self.chapter}

    def get_absolute_url(self) -> str:
        return f"{reverse('puzzles')}?{urlencode(self.key)}"

    def first(self, count: int) -> "Group":
        shown = self.puzzles[:count]
        return replace(self, puzzles=shown, left_out=self.size - len(shown))

    def matching(self, text: str) -> "Group":
        def holds(*parts: object) -> bool:
            return any(text.casefold() in str(part).casefold() for part in parts)

        if holds(self.title):
            return self
        found = [each for each in self.puzzles if holds(each, each.kind, each.description)]
        return replace(self, puzzles=found, is_in_order=False)


def groups() -> list[Group]:
    """Chains first. A puzzle is in each chain that has it, and in its chapter only if in none."""
    public = {each.pk: each for each in sorted(_playable(), key=_in_reading_order)}
    chains = [
        Group(str(chain), steps, chain, is_in_order=True)
        for chain in public.values()
        if (steps := [public[step] for step in dict.fromkeys(chain.steps) if step in public])
    ]
    placed = set(_leaderboards_in(chains))
    chapters = defaultdict(list)
    for each in public.values():
        if each not in placed:
            chapters[each.chapter].append(each)
    rest = chapters.pop("", [])
    found = chains + [
        Group(_title_of(chapter), chapters[chapter], chapter=chapter)
        for chapter in sorted(chapters, key=_in_reading_order)
    ]
    return [*found, Group("More puzzles" if found else "Puzzles", rest)] if rest else found


def at_home() -> dict[str, Any]:
    every = groups()
    if sum(group.size for group in every) <= ALL_AT_HOME:
        return with_figures(every)
    shown = every[:_GROUPS_AT_HOME]
    each = _OF_EACH_GROUP * _GROUPS_AT_HOME // len(shown)
    return with_figures([group.first(each) for group in shown]) | {
        "other_groups": every[_GROUPS_AT_HOME:],
        "puzzle_count": len({puzzle for group in every for puzzle in group.puzzles}),
        "is_abridged": True,
    }


def chosen(query: Mapping[str, str], sought: str) -> list[Group]:
    """The group that a query names, or all of them, with only the puzzles that hold a text."""
    named = {name: query[name] for name in ("chain", "chapter") if name in query}
    found = (group.matching(sought) for group in groups() if named in ({}, group.key))
    return [group for group in found if group.puzzles]


def with_figures(shown: list[Group]) -> dict[str, Any]:
    """The context of ``panels/puzzles.html``."""
    summary = overview.summaries(list(dict.fromkeys(_leaderboards_in(shown))))
    return {
        "groups": [
            (group, group.chain and summary[group.chain], [summary[p] for p in group.puzzles])
            for group in shown
        ]
    }


def _playable() -> list[Leaderboard]:
    """A word game needs a server whose bridge can play it, which a publish cannot know."""
    public = list(visible.leaderboards())
    if idle := {each.pk for each in public if each.kind == WORD_GAME}:
        # A release that cannot be loaded is logged, and must not take the home page down.
        for _, running in finding_word_games.send_robust(None):
            if not isinstance(running, Exception):
                idle.difference_update(running)
    return [each for each in public if each.pk not in idle]


def _leaderboards_in(some: Iterable[Group]) -> list[Leaderboard]:
    return [each for group in some for each in (group.chain, *group.puzzles) if each]


def _title_of(chapter: str) -> str:
    """Typewriter nests chapters with dots, as in ``dungeons.ice_caves``."""
    parts = (part.replace("_", " ").strip() for part in chapter.split("."))
    return " › ".join(part[0].upper() + part[1:] for part in parts if part) or chapter


def _in_reading_order(titled: object) -> str:
    """Room 2 comes before Room 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), str(titled).casefold())
