"""Keeping what an agent says of itself and of its server."""

import time
from datetime import datetime
from typing import Any

from django.utils import timezone

from puzzles.client.link.faults import Kind
from puzzles.client.link.frames import Survey
from puzzles.formats.typewriter.facts import FACTS_FILE
from puzzles.formats.typewriter.usercache import USERCACHE_FILE
from puzzles.link.claims import Claim
from puzzles.link.models import Link
from stats.competitions import windows
from stats.ingest.sources import note_checked

#: The kinds of trouble that keep every file out of reach.
DOWN = (Kind.FILES, Kind.SIGN_IN, Kind.HOST_KEY)
#: Seconds between notes that the server's figures are up to date.
_FRESH = 30


class Reports:
    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._fresh_until = 0.0
        #: When this round's figures were asked for.
        self._asked_at: datetime | None = None
        self._had_good_round = False

    def expect_figures(self, survey: Survey) -> None:
        """The agent sends all that has changed before its next survey, or reports a trouble."""
        if not any(kind in DOWN for kind, _ in _troubles(survey)):
            self._asked_at = timezone.now()

    def note(self, survey: Survey) -> Link:
        link = self._claim.link(light=True)
        troubles = _troubles(survey)
        state: dict[str, Any] = {"agent": survey.agent, "has_console": survey.rcon}
        state["troubles"] = troubles
        if any(kind in DOWN for kind, _ in troubles):
            state["down_since"] = link.down_since or timezone.now()
        else:
            state |= {"down_since": None, "staging": survey.staging, "stopped": survey.stopped}
            state["has_log"] = survey.joined is not None
            state["minecraft"] = survey.minecraft or link.minecraft
        if any(getattr(link, name) != value for name, value in state.items()):
            with self._claim.writing():
                Link.objects.filter(pk=link.pk).update(**state)
            link = self._claim.link(light=True)
        is_read = link.read and not link.trouble(*DOWN, Kind.FIGURES)
        if is_read and time.monotonic() > self._fresh_until:
            self._fresh_until = time.monotonic() + _FRESH
            note_checked(link.server.name)
        self._note_round(link)
        return link

    def _note_round(self, link: Link) -> None:
        """The agent reports a broken file only at its second look, so one round proves nothing."""
        asked_at, self._asked_at = self._asked_at, None
        if not link.read or any(_hides_totals(*each) for each in link.troubles):
            self._had_good_round = False
        elif asked_at:
            if self._had_good_round:
                windows.note_read(link.server.name, asked_at)
            self._had_good_round = True


def _hides_totals(kind: str, text: str) -> bool:
    """Only its text says which file a trouble with figures is about."""
    is_of_others = FACTS_FILE in text or USERCACHE_FILE in text
    return kind in DOWN or (kind == Kind.FIGURES and not is_of_others)


def _troubles(survey: Survey) -> list[list[str]]:
    if len(survey.kinds) == len(survey.troubles):
        return [list(pair) for pair in zip(survey.kinds, survey.troubles, strict=True)]
    return [[_kind_of(text, survey), text] for text in survey.troubles]


def _kind_of(text: str, survey: Survey) -> Kind:
    """The first release of the agent gives only the text."""
    if "RCON at" in text:
        return Kind.CONSOLE_ACCESS if "refused the password" in text else Kind.CONSOLE
    if text.startswith(("Cannot write", "Cannot remove", "The hub asked")):
        return Kind.WRITING
    is_figures = survey.files is not None or text.endswith("The hub keeps what it has.")
    return Kind.FIGURES if is_figures else Kind.FILES
