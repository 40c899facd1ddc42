from math import inf

import pytest

from stats.core import query_cache
from stats.rankings import rank_keys
from tests.stats.plays import NAMES, listed, name


@pytest.fixture(autouse=True)
def nothing_is_slow(monkeypatch):
    """A busy machine must not make one test's answers outlive it."""
    monkeypatch.setattr(query_cache, "CHEAP", inf)


@pytest.fixture
def vault(db):
    """Two public puzzles and an unlisted one, and three known players."""
    listed("vault", "maze", unlisted=["secret"])
    name(NAMES)


@pytest.fixture
def small_buckets(monkeypatch):
    """Buckets that split and join with a handful of players."""
    monkeypatch.setattr(rank_keys, "BUCKET_SIZE", 16)
