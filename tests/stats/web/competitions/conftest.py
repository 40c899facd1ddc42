from tests.stats.competitions.conftest import clock  # noqa: F401 - a fixture
