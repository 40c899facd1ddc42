import pytest

from tests.support.words import built_in_words


@pytest.fixture(autouse=True, scope="package")
def _dictionary():
    built_in_words()
