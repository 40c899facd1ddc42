from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from django.db import connections

from stats.actions import moderation, strikes
from stats.core import query_cache
from stats.core.audit import audit
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, play
from tests.support.hub import eventually


@pytest.fixture
def read(monkeypatch, cache_clock):
    """A query that takes a second, and answers 0, then 1, and so on."""
    answers = count()
    monkeypatch.setattr(query_cache, "CHEAP", 0.5)
    monkeypatch.setattr(query_cache, "monotonic", cache_clock.time)

    @query_cache.cached_if_slow
    def read():
        cache_clock.now += 1
        return next(answers)

    return read


def test_a_cheap_answer_is_always_fresh(db):
    answers = count()
    read = query_cache.cached_if_slow(lambda: next(answers))
    assert [read(), read()] == [0, 1]


@pytest.mark.django_db(transaction=True)
def test_a_slow_answer_is_kept_and_then_renewed_behind_its_readers(read, cache_clock):
    assert read() == 0
    cache_clock.now += 29
    assert read() == 0
    cache_clock.now += 2
    assert read() == 0
    assert eventually(read) == 1


def test_an_answer_that_is_worth_a_wait_is_never_given_once_it_is_due(
    db, read, cache_clock, monkeypatch
):
    monkeypatch.setattr(query_cache, "_WORTH_A_WAIT", 2)
    assert (read(), read()) == (0, 0)
    cache_clock.now += 31
    assert read() == 1


def test_a_slow_answer_outlasts_an_editors_save_but_no_moderation(vault, read):
    run = play(STEVE)
    assert read() == 0
    audit(STAFF, "edit_entry", "door")
    assert read() == 0
    changes = [
        (moderation.void_run, run),
        (moderation.restore_run, run),
        (moderation.merge_players, DUCK, STEVE),
        (moderation.unmerge_players, DUCK),
        (moderation.hide_player, ALEX),
        (moderation.unhide_player, ALEX),
        (strikes.strike_score, STEVE, "vault"),
        (moderation.erase_player, ALEX),
    ]
    for number, (change, *subjects) in enumerate(changes, 1):
        change(*subjects, actor=STAFF)
        assert (read(), read()) == (number, number)


@pytest.mark.django_db(transaction=True)
def test_a_kept_answer_does_not_wait_for_another_to_be_worked_out(monkeypatch):
    monkeypatch.setattr(query_cache, "CHEAP", -1)
    monkeypatch.setattr(query_cache, "_REST", 10**9)
    others = ThreadPoolExecutor(1)

    @query_cache.cached_if_slow
    def read(period):
        return period if period == "kept" else others.submit(read, "kept").result(10)

    try:
        assert (read("kept"), read("new")) == ("kept", "kept")
    finally:
        others.submit(connections.close_all).result()
