from itertools import count

from stats import rationing
from tests.support.hub import eventually


def test_a_cheap_answer_is_always_fresh():
    read = rationing.rationed(count().__next__)
    assert [read(), read()] == [0, 1]


def test_a_slow_answer_is_kept_and_then_renewed_behind_its_readers(monkeypatch):
    clock, answers = [0], count()
    monkeypatch.setattr(rationing, "CHEAP", 0.5)
    monkeypatch.setattr(rationing, "monotonic", lambda: clock[0])

    @rationing.rationed
    def read():
        clock[0] += 1
        return next(answers)

    assert read() == 0
    clock[0] += 29
    assert read() == 0
    clock[0] += 2
    assert read() == 0
    assert eventually(read) == 1
