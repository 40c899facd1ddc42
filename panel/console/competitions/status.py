"""Where a competition stands, and what it needs from staff."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from uuid import UUID

from django.db.models import Count, Max
from django.forms import model_to_dict
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.text import get_text_list

from panel.console.server_rows import server_rows
from puzzles.content.models import Schedule
from stats.competitions import closing, reading
from stats.competitions.models import Competition
from stats.templatetags.competitions import score

State = Competition.State
#: A linked server's last figures take about a minute, which is no cause for staff to look.
_USUAL_WAIT = timedelta(minutes=3)
_TOP = 10
_TONES: dict[str, str] = {State.RUNNING: "good", State.CLOSING: "warn", State.REVIEW: "warn"}


@dataclass(frozen=True)
class Status:
    competition: Competition

    @property
    def tone(self) -> str:
        return _TONES.get(self.competition.state, "")

    @property
    def is_open(self) -> bool:
        """Whether its result can still change."""
        return not self.competition.frozen_at and self.competition.state != State.CANCELLED

    @cached_property
    def awaited(self) -> list[closing.Awaited]:
        return closing.waiting_for(self.competition)

    @property
    def waits(self) -> list[closing.Awaited]:
        """A link that is down is given as the reason, however soon after the end it is."""
        down = {
            row.server.name: f"The hub cannot read its totals. {row.status.text}"
            for row in server_rows()
            if row.is_linked and row.status.since
        }
        return [each._replace(reason=down.get(each.server, each.reason)) for each in self.awaited]

    @property
    def is_overdue(self) -> bool:
        return timezone.now() > self.competition.ends_at + _USUAL_WAIT

    @property
    def ends_by_itself(self) -> bool:
        """Whether the result is final as soon as nothing is awaited or flagged."""
        is_automatic = self.competition.payment == Competition.Payment.AUTOMATIC
        return is_automatic and not self.review.is_in_doubt

    @property
    def is_one_step_from_final(self) -> bool:
        left = len(self.awaited) + self.flagged
        return self.competition.has_ended and self.ends_by_itself and left == 1

    @cached_property
    def live_schedules(self) -> list[Schedule]:
        """Those whose pages stay live if it is called off."""
        following = Schedule.objects.filter(competition=self.competition)
        return list(following.filter(state=Schedule.State.LIVE).brief())

    @cached_property
    def review(self) -> closing.Review:
        if self.competition.state not in (State.RUNNING, State.CLOSING, State.REVIEW):
            return closing.Review([], [], [])
        return closing.up_for_review(self.competition)

    @property
    def flagged(self) -> int:
        return len(self.review.scores)

    @cached_property
    def top(self) -> reading.Page:
        return reading.page(self.competition, count=_TOP)

    @property
    def exact_ties(self) -> list[tuple[reading.Row, reading.Row]]:
        """Neighbours at the top whom only their UUIDs put in order."""
        return [
            (ahead, behind)
            for ahead, behind in pairwise(self.top.rows)
            if ahead.reached_at == behind.reached_at
            and ahead.puzzles == behind.puzzles
            and score(ahead, self.competition) == score(behind, self.competition)
        ]

    @property
    def need(self) -> str:
        """What holds its result up until staff act, as the end of a sentence; or blank."""
        competition = self.competition
        if self.awaited and self.is_overdue:
            names = get_text_list([each.server for each in self.awaited], "and")
            return f"is still waiting for the last figures of {names}"
        if competition.state != State.REVIEW or not self.is_open:
            return ""
        if self.flagged:
            return f"has {self.flagged} flagged score{pluralize(self.flagged)} to review"
        return "" if self.ends_by_itself else "has a result to confirm"

    def mark(self) -> str:
        """Changes when its page would."""
        competition = self.competition
        shown = (
            model_to_dict(competition),
            [each.reason for each in self.awaited],
            self.review,
            self.top,
            competition.prize_payments.aggregate(Count("pk"), Max("changed_at")),
            list(Schedule.objects.unfinished().values_list("pk", "version")),
            [row.status for row in server_rows() if row.is_linked],
        )
        return blake2b(repr(shown).encode(), digest_size=8).hexdigest()


def needing_staff() -> list[Status]:
    ended = Competition.objects.live().filter(state__in=(State.CLOSING, State.REVIEW))
    return [status for status in map(Status, ended.order_by("ends_at")) if status.need]


def by_last_flagged() -> dict[tuple[UUID, str], Status]:
    """The competitions that wait only for a decision on one score, by its player and puzzle."""
    in_review = map(Status, Competition.objects.live().filter(state=State.REVIEW))
    return {
        (each.player.merged_into_id or each.player.pk, each.leaderboard.pk): status
        for status in in_review
        if status.is_one_step_from_final
        for each in status.review.scores
    }
