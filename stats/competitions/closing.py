"""What stands between a competition's end and its result: servers, and then staff's review."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.timesince import timesince

from stats.actions import suspect_times
from stats.actions.moderation import flagged_runs
from stats.actions.suspect_times import SuspectTime
from stats.competitions import servers
from stats.competitions.counting import Rules, finished_at
from stats.competitions.models import Competition, DatedSolve, ServerWindow
from stats.competitions.servers import Server
from stats.competitions.windows import SAVE
from stats.core.database import to_milliseconds
from stats.models import Player, Run, TotalsSource

#: For a batch that was on its way at the end.
IN_FLIGHT = timedelta(seconds=2)
#: A hosted server that had been gone for this long by the start has no play to deliver.
_RETIRED = timedelta(days=1)
#: Staff are told of a reading that came later than this after the start or the end.
_LATE = SAVE + timedelta(minutes=1)


class Awaited(NamedTuple):
    server: str
    is_linked: bool
    #: When the hub last had its figures.
    heard_at: datetime | None
    #: A whole sentence, for staff.
    reason: str


class Review(NamedTuple):
    #: Solves that count in the competition and are faster than a person can be.
    runs: list[Run]
    #: The like in linked servers' totals.
    times: list[SuspectTime]
    #: Whole sentences on the servers whose figures may be short, or may hold later play.
    notes: list[str]
    #: A late reading may have changed who wins a prize, so only staff can make the result final.
    is_in_doubt: bool = False

    @property
    def scores(self) -> list[Run | SuspectTime]:
        return [*self.runs, *self.times]

    @property
    def is_clear(self) -> bool:
        return not (self.runs or self.times or self.is_in_doubt)


def waiting_for(competition: Competition) -> list[Awaited]:
    """The servers whose last figures a closing competition still lacks."""
    if competition.state != Competition.State.CLOSING:
        return []
    known, entries = servers.choices(with_draft=False), Rules(competition).entries
    windows = competition.windows.all()
    done = {each.server for each in windows if each.excluded or each.closed_at}
    checked = dict(TotalsSource.objects.values_list("source", "checked_at"))
    awaited = []
    for server in servers.game_servers():
        # An entry that has been deleted since may have run anywhere.
        has_entry = any(each not in known or known[each].runs_on(server.name) for each in entries)
        if server.name in done or not has_entry:
            continue
        if not server.is_linked:
            if _may_hold_play(server, competition):
                awaited.append(
                    Awaited(server.name, False, server.seen_at, _reason(server, competition))
                )
        elif checked_at := checked.get(server.name):
            awaited.append(Awaited(server.name, True, checked_at, _reason(server, competition)))
    return awaited


def up_for_review(competition: Competition) -> Review:
    if competition.frozen_at:
        return Review([], [], [])
    rules = Rules(competition)
    flagged = flagged_runs().filter(
        leaderboard__in=rules.entries, ended_at__gte=competition.starts_at
    )
    runs = [run for run in flagged if _counts(run, rules) and _is_ranked(run.player, rules)]
    suspects = [each for each in suspect_times.waiting() if each.leaderboard.pk in rules.entries]
    counted = {
        (gain.player, gain.entry, gain.network.time_ms)
        for gain, _ in rules.of_totals({each.player.pk for each in suspects})
    }
    times = [
        each
        for each in suspects
        if (each.player.pk, each.leaderboard.pk, each.time_ms) in counted
        and _is_ranked(each.player, rules)
    ]
    windows = competition.windows.filter(excluded=False).order_by("server")
    late = [note for each in windows for note in _late_readings(each, rules)]
    given_up = [
        f"Staff stopped waiting for {each.server}, so its last play may be missing."
        for each in windows
        if each.given_up
    ]
    return Review(runs, times, late + given_up, is_in_doubt=bool(late and competition.prizes))


def _may_hold_play(server: Server, competition: Competition) -> bool:
    if server.seen_at < competition.starts_at - _RETIRED:
        return False
    return not server.delivered_at or server.delivered_at < competition.ends_at + IN_FLIGHT


def _reason(server: Server, competition: Competition) -> str:
    if server.is_linked and server.is_online:
        if timezone.now() > competition.ends_at + _LATE:
            return f"The hub cannot read the totals of {server.name}. Its page in Servers says why."
        return (
            f"{server.name} saves its totals every 30 seconds, and the hub has yet to read the "
            "first save after the end."
        )
    if server.is_linked:
        return f"The link to {server.name} is not running, so its last totals cannot be read."
    if server.is_online:
        return f"{server.name} is still delivering its play."
    return f"{server.name} is not connected, and may hold play that it has not delivered."


def _is_ranked(player: Player, rules: Rules) -> bool:
    owner = player.merged_into or player
    return not owner.hidden and owner.pk.hex not in rules.excluded


def _counts(run: Run, rules: Rules) -> bool:
    start, commit = map(to_milliseconds, (run.started_at, run.ended_at or run.started_at))
    date = finished_at(start, commit, run.time_ms)
    return bool(rules.of_run(run.leaderboard_id, run.server, run.ending, date, run.time_ms))


def _late_readings(window: ServerWindow, rules: Rules) -> Iterator[str]:
    start, end = rules.competition.starts_at, rules.competition.ends_at
    name, opened_at, closed_at = window.server, window.opened_at, window.closed_at
    grown = rules.growth().filter(source=name)
    if opened_at and grown.filter(at__gt=start + _LATE, at__lt=opened_at).exists():
        yield (
            f"The hub did not read {name} until {timesince(start, opened_at)} after the start, "
            "so play there in that time may be missing."
        )
    in_time = DatedSolve.objects.filter(
        competition=rules.competition, server=name, solved_at__lt=end,
        player=OuterRef("player"), entry=OuterRef("leaderboard"), read_at=OuterRef("at"),
    )  # fmt: skip
    if closed_at and grown.filter(~Exists(in_time), at__gt=end + _LATE, at__lte=closed_at).exists():
        yield (
            f"The hub did not read {name} until {timesince(end, closed_at)} after the end, "
            "so play there in that time may have counted."
        )
