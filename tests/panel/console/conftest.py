import pytest

from puzzles.servers.actions import add_server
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
