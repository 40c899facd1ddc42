import pytest
from django.utils import timezone

from puzzles.play.runtime import writer
from stats.competitions import signals
from tests.stats.competitions.steps import Clock


@pytest.fixture(autouse=True)
def clock(db, monkeypatch):
    moved = Clock()
    monkeypatch.setattr(timezone, "now", moved.now)
    monkeypatch.setattr(writer, "hub_date", moved.date)
    return moved


@pytest.fixture
def heard():
    """The signals that are sent, each with its competition's slug and state."""
    found = []
    names = {
        signals.competition_opened: "opened",
        signals.competition_ended: "ended",
        signals.competition_cancelled: "cancelled",
        signals.result_frozen: "frozen",
    }

    def note(signal, competition, **_):
        found.append((names[signal], competition.slug, competition.state))

    for signal in names:
        signal.connect(note)
    yield found
    for signal in names:
        signal.disconnect(note)
