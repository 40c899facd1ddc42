from itertools import count

from stats.core import query_cache
from tests.support.hub import eventually


def test_a_cheap_answer_is_always_fresh():
    read = query_cache.cached_if_slow(count().__next__)
    assert [read(), read()] == [0, 1]


def test_a_slow_answer_is_kept_and_then_renewed_behind_its_readers(monkeypatch):
    clock, answers = [0], count()
    monkeypatch.setattr(query_cache, "CHEAP", 0.5)
    monkeypatch.setattr(query_cache, "monotonic", lambda: clock[0])

    @query_cache.cached_if_slow
    def read():
        clock[0] += 1
        return next(answers)

    assert read() == 0
    clock[0] += 29
    assert read() == 0
    clock[0] += 2
    assert read() == 0
    assert eventually(read) == 1
