import pytest

from stats import ranking


@pytest.fixture
def small_buckets(monkeypatch):
    """Buckets that split and join with a handful of players."""
    monkeypatch.setattr(ranking, "BUCKET_SIZE", 16)
