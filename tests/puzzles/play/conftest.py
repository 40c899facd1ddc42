import pytest

from puzzles.servers.actions import add_server
from tests.support.draft import ACTOR


@pytest.fixture
def token(transactional_db):
    return add_server("survival", actor=ACTOR)
