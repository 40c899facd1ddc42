import pytest

from tests.support.linking import DOOR, Linked, publish


@pytest.fixture
def folder(db, tmp_path):
    """Makes a server's folder, not yet linked."""
    return lambda name, sample=DOOR: Linked(tmp_path / name, sample)


@pytest.fixture
def server(folder):
    """A server that has been adopted and published."""
    linked = folder("survival").connect()
    linked.sync()
    publish()
    linked.sync()
    return linked
