from random import Random
from threading import Event, Thread

import pytest
from django.db import connections, transaction
from msgspec.structs import replace

from stats.core.slices import SliceSize
from stats.core.transactions import writing
from stats.ingest import outcomes, projector
from stats.ingest.outcomes import append
from stats.ingest.thinning import thin_out
from stats.models import Outcome, RankKey, Run, Solve, Standing
from stats.rankings.results import AreaResult, PuzzleResult
from tests.stats.plays import ALEX, DUCK, STEVE, listed, on, report


@pytest.fixture(autouse=True)
def one_outcome_at_a_time(monkeypatch):
    monkeypatch.setattr(SliceSize, "within", lambda *_: 1)
    # Even one that has been emptied.
    sizes = outcomes.sizes
    monkeypatch.setattr(outcomes, "sizes", lambda: [each._replace(size=1) for each in sizes()])


def clicked(run, attempts, ending="open"):
    return replace(run, result=PuzzleResult(ending, 900 * attempts, attempts))


def counted():
    projector.drain()
    return (
        sorted(Run.objects.values_list("pk", "ending", "attempts", "ended_at", "release")),
        sorted(Standing.in_every_scope.values_list(), key=str),
        sorted(bytes(key) for key in RankKey.objects.values_list("key", flat=True)),
        list(Solve.objects.order_by("pk").values_list("run", "is_record", "is_personal_best")),
    )


@pytest.mark.parametrize("seed", range(5))
def test_thinning_at_any_moment_changes_nothing_that_is_counted(vault, seed):
    random = Random(seed)
    runs = dict.fromkeys(range(8), 0)
    begun = [report(random.choice([STEVE, ALEX, DUCK])) for _ in runs]
    for day in range(1, 21):
        reports = []
        for number in random.sample(sorted(runs), 3):
            runs[number] += 1
            ending = random.choices(["open", "solved", "abandoned"], [8, 1, 1])[0]
            reports.append(clicked(begun[number], runs[number], ending))
            if number < 2:
                result = AreaResult(ending, 900, runs[number], 1, 0, False)
                reports[-1] = replace(begun[number], entry="hall", result=result)
        with on(2026, 3, day):
            append([], [replace(each, release=day // 4) for each in reports])
    with transaction.atomic():
        expected = counted()
        transaction.set_rollback(True)

    thin_out(outcomes.newest() - 5)
    assert sum(Outcome.objects.values_list("size", flat=True)) < 60
    while waiting := list(outcomes.pending()):
        thin_out(random.choice(waiting))
        projector.project()
    assert counted() == expected


def test_a_reader_waits_for_the_report_that_took_the_place_of_theirs(vault, monkeypatch):
    def sleep(_):
        if len(seen) < 2:
            append([], [clicked(run, 2 + len(seen))])
            thin_out(outcomes.newest())
        projector.project()
        seen.append(list(Run.objects.values_list("attempts", flat=True)))

    run, seen = report(STEVE), []
    append([], [clicked(run, 1)])
    monkeypatch.setattr(projector, "sleep", sleep)
    monkeypatch.setattr(projector.projector_lock, "is_held", lambda: True)
    assert projector._wait_for(outcomes.newest())
    assert seen == [[], [], [3]]


def test_a_busy_projector_stores_each_run_once(vault, monkeypatch):
    stored, run = [], report(STEVE)
    for attempts in range(3):
        append([], [clicked(run, attempts)])
    append([], [clicked(run, 3, "solved")])
    record = projector.record_play
    monkeypatch.setattr(
        projector,
        "record_play",
        lambda played: stored.append(len(played[0].reports)) or record(played),
    )
    projector._count_in_rounds()
    assert stored == [0, 0, 0, 1]
    assert Standing.objects.values_list("solves", "attempts").get() == (1, 3)


def test_projectors_that_thin_at_once_count_each_attempt_once(transactional_db):
    def keep_counting():
        while not stop.is_set():
            projector._count_in_rounds()
        connections.close_all()

    listed("vault")
    stop, runs = Event(), [report(STEVE) for _ in range(5)]
    threads = [Thread(target=keep_counting) for _ in range(2)]
    for thread in threads:
        thread.start()
    try:
        for attempts in range(3, 31, 3):
            with writing():
                for earlier in (2, 1, 0):
                    append([], [clicked(run, attempts - earlier) for run in runs])
            projector.drain()
            assert Standing.objects.get().attempts == 5 * attempts
    finally:
        stop.set()
        for thread in threads:
            thread.join()
