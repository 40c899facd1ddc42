from itertools import count

from stats.core import query_cache
from tests.support.hub import eventually


def test_a_cheap_answer_is_always_fresh():
    answers = count()
    read = query_cache.cached_if_slow(lambda: next(answers))
    assert [read(), read()] == [0, 1]


def test_a_slow_answer_is_kept_and_then_renewed_behind_its_readers(monkeypatch, cache_clock):
    answers = count()
    monkeypatch.setattr(query_cache, "CHEAP", 0.5)
    monkeypatch.setattr(query_cache, "monotonic", cache_clock.time)

    @query_cache.cached_if_slow
    def read():
        cache_clock.now += 1
        return next(answers)

    assert read() == 0
    cache_clock.now += 29
    assert read() == 0
    cache_clock.now += 2
    assert read() == 0
    assert eventually(read) == 1
