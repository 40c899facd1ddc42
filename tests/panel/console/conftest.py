import pytest

from puzzles.servers.actions import add_server
from tests.stats.plays import NAMES, listed, name
from tests.support.discord import stand_in
from tests.support.draft import ACTOR
from tests.support.staff import signed_in


@pytest.fixture
def owner(db):
    return signed_in()


@pytest.fixture
def moderator(db):
    return signed_in("moderator")


@pytest.fixture
def token(db):
    return add_server("survival", actor=ACTOR)


@pytest.fixture
def discord(db, settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    listed("vault", unlisted=["secret"])
    name(NAMES)
    with stand_in() as mock:
        settings.WEBHOOK_ORIGINS = [mock.origin]
        yield mock
