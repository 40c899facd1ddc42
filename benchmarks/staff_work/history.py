"""A month on one busy server: 200,000 runs, 50,000 totals, 50,000 facts and 5,000 structures."""

from datetime import timedelta
from random import Random
from uuid import UUID

from django.utils import timezone

from puzzles.formats.live_import import merge_facts
from puzzles.formats.typewriter.facts import FactValue
from puzzles.servers.actions import add_server
from puzzles.words.models import Guess, Structure
from stats.core.database import to_milliseconds
from stats.core.slices import write_in_slices
from stats.core.transactions import writing
from stats.ingest.outcomes import Join, Played
from stats.ingest.recording import Listing, publish_leaderboards, record_totals
from stats.ingest.runs import record_play
from stats.rankings.results import PuzzleResult, RunReport
from stats.totals.histories import Total

SERVER = "survival"
PUZZLES = [f"door_{number}" for number in range(20)]
_chance = Random(0)
PLAYERS = [UUID(int=_chance.getrandbits(128), version=4) for _ in range(20_000)]
#: These two have 5,000 runs each, half of them on the first puzzle.
REGULAR, RIVAL = PLAYERS[:2]
_COMMITS, _RUNS_A_COMMIT = 200, 1000


def invent() -> None:
    add_server(SERVER, actor="benchmark")
    with writing():
        publish_leaderboards([Listing(each, "Lever Order", each, True) for each in PUZZLES])
    totals = [
        Total(puzzle, player, 6, 2, _chance.randrange(2000, 60_000))
        for player in PLAYERS[:10_000]
        for puzzle in PUZZLES[:5]
    ]
    write_in_slices(totals, lambda some: record_totals(SERVER, some), least=1000)
    facts = [FactValue(total.entry, str(total.player), 1, 1_700_000_000) for total in totals]
    write_in_slices(facts, lambda some: merge_facts(SERVER, some), least=1000)
    for number in range(_COMMITS):
        at = timezone.now() - timedelta(days=30) * (1 - number / _COMMITS)
        reports = [_report(to_milliseconds(at)) for _ in range(_RUNS_A_COMMIT)]
        joins = [Join(each.player, each.player[:12], SERVER) for each in reports]
        with writing():
            record_play([Played(at, joins, reports)])
    sites = Structure.objects.bulk_create(
        Structure(server=SERVER, world="nether", kind="fortress", chunk_x=x, chunk_z=0, code=1)
        for x in range(5000)
    )
    Guess.objects.bulk_create(
        Guess(UUID(int=_chance.getrandbits(128)), site.pk, player, 2, "too_high", timezone.now())
        for site in sites
        for player in _chance.sample(PLAYERS, 5)
    )


def _report(date: int) -> RunReport:
    player = _chance.choice((REGULAR, RIVAL) if _chance.random() < 0.05 else PLAYERS)
    puzzle = PUZZLES[0] if _chance.random() < 0.5 else _chance.choice(PUZZLES)
    ending, attempts = _chance.choice([("abandoned", 0), ("abandoned", 2), *[("solved", 3)] * 6])
    result = PuzzleResult(ending, _chance.randrange(2000, 60_000), attempts)
    run = UUID(int=date << 80 | _chance.getrandbits(80))
    return RunReport(str(run), puzzle, str(player), SERVER, 1, date, result)
