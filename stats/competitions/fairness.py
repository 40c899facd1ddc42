"""What staff should know of the puzzles and ranking that they choose, and what is refused."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from django.utils.text import get_text_list

from stats.competitions import servers
from stats.competitions.models import Competition, TrialPeriod
from stats.competitions.servers import Choice
from stats.models import ImportedTotal, Source
from stats.rankings.definitions import AREA

_NAMED = 3


class Advice(NamedTuple):
    """Whole sentences, for staff."""

    #: Why it cannot be ranked fairly. With any of these it is refused.
    refusals: list[str]
    notes: list[str]


def advise(
    entries: Sequence[str],
    ranking: str,
    *,
    repeat: str = Competition.Repeat.NONE,
    excluded_players: Collection[UUID] = (),
    excluded_servers: Collection[str] = (),
) -> Advice:
    known, advice = servers.choices(), Advice([], [])
    advice.refusals.extend(
        f"No puzzle, chain or area has the id {entry!r}." for entry in entries if entry not in known
    )
    chosen = [known[entry] for entry in entries if entry in known]
    taking_part = [each for each in servers.game_servers() if each.name not in excluded_servers]
    is_timed, all_linked = ranking == Competition.Ranking.FASTEST_TOTAL, set()
    for choice in chosen:
        here = [server for server in taking_part if choice.runs_on(server.name)]
        if not (linked := [server.name for server in here if server.is_linked]):
            continue
        is_hosted_too = len(linked) < len(here)
        if choice.kind == AREA:
            (advice.notes if is_hosted_too else advice.refusals).append(
                f"{choice.title} is an area, and a linked server keeps no figures for areas, "
                f"so nobody can score it on {_listed(linked)}."
            )
            continue
        all_linked.update(linked)
        if is_timed:
            advice.refusals.extend(_unfair_times(choice, linked, is_hosted_too, excluded_players))
        if choice.steps:
            advice.notes.append(
                f"A linked server keeps no figures for a chain, so on {_listed(linked)} a player "
                f"completes {choice.title} by solving each of its puzzles, in any order."
            )
    if all_linked and is_timed and repeat != Competition.Repeat.NONE:
        advice.refusals.append(
            "A linked server reports a time only when it beats the player's best ever, so later "
            "rounds would miss the times of those who played before. Choose another ranking."
        )
    if all_linked:
        advice.notes.extend(_notes_on_totals(_listed(sorted(all_linked)), is_timed=is_timed))
    advice.notes.extend(_notes_on_entries(chosen))
    played = dict.fromkeys(key for each in chosen for key in (each.id, *each.steps) if key in known)
    advice.notes.extend(_notes_on_lasting_solves([known[key] for key in played], repeat))
    return advice


def _unfair_times(
    choice: Choice, linked: list[str], is_hosted_too: bool, excluded: Collection[UUID]
) -> Iterator[str]:
    if choice.steps and is_hosted_too:
        yield (
            f"On {_listed(linked)} the time of {choice.title} would be the sum of its puzzles' "
            "times, but in hosted play it includes the way between them. Choose its puzzles "
            "instead of the chain."
        )
    timed = ImportedTotal.objects.filter(
        leaderboard__in=[choice.id, *choice.steps],
        source__in=linked,
        best_time_ms__isnull=False,
        player__hidden=False,
    ).exclude(player__in=excluded)
    found = timed.select_related("player").order_by("player")
    if names := list(dict.fromkeys(str(row.player) for row in found[:100])):
        who = _listed(names if len(names) <= _NAMED else [*names[:_NAMED], "others"])
        yield (
            f"A linked server reports a time only when it beats the player's best ever, and {who} "
            f"already {'has' if len(names) == 1 else 'have'} a time on {choice.title}. Choose "
            "another ranking or a new puzzle, or leave those players out if they are builders."
        )


def _notes_on_totals(linked: str, *, is_timed: bool) -> Iterator[str]:
    yield (
        f"The hub reads totals from {linked}, and not single runs. A solve shows up to a minute "
        "late, and a cheat's score can only be struck out whole."
    )
    yield (
        f"If the hub cannot read {linked} at the start, play there counts from when it next can. "
        "If it cannot at the end, play up to the next reading may count."
    )
    if is_timed:
        yield (
            "A linked server reports a time only when it beats the player's best ever, so keep "
            "these puzzles closed until the start."
        )


def _notes_on_entries(chosen: Sequence[Choice]) -> Iterator[str]:
    trials = dict(TrialPeriod.objects.filter(until=None).values_list("entry", "server"))
    for choice in chosen:
        if choice.id in trials:
            yield (
                f"{choice.title} is on trial on {trials[choice.id]}. Play there does not count "
                "until you publish it for every server."
            )
        elif not choice.published:
            yield f"{choice.title} is not published yet. Publish it by the start."
        elif not choice.listed:
            yield f"{choice.title} has no public leaderboard, but the competition's page names it."


def _notes_on_lasting_solves(puzzles: Sequence[Choice], repeat: str) -> Iterator[str]:
    for puzzle in puzzles:
        if puzzle.is_shared:
            yield f"{puzzle.title} is shared, and only the member who finishes it scores."
        if (puzzle.is_shared or puzzle.solve_once) and (
            repeat != Competition.Repeat.NONE
            or Source.objects.filter(leaderboard=puzzle.id).exists()
        ):
            yield (
                f"{puzzle.title} can be solved only once, so whoever has solved it before the "
                "start cannot score it until you reset it for them."
            )


def _listed(names: list[str]) -> str:
    return str(get_text_list(list(names), "and"))
