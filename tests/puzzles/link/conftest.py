import pytest

from tests.support.linking import publish


@pytest.fixture
def server(folder):
    """A server that has been adopted and published."""
    linked = folder("survival").connect()
    linked.sync()
    publish()
    linked.sync()
    return linked
