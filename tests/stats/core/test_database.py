from concurrent.futures import ThreadPoolExecutor

from django.db import connections

from puzzles.content.models import Snippet
from stats.core.database import writing


def test_json_is_kept_to_the_letter(db):
    value = {"z": 1.0, "a": ["\0", "\ud800", "ᴀ", None], "big": 2**70}
    Snippet.objects.create(key="odd", value=value)
    assert repr(Snippet.objects.get().value) == repr(value)


def test_writers_take_turns_so_that_a_read_then_a_write_loses_nothing(transactional_db):
    Snippet.objects.create(key="count", value=0)

    def count(_):
        for _ in range(10):
            with writing():
                Snippet.objects.update(value=Snippet.objects.get().value + 1)
        connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(4)))
    assert Snippet.objects.get().value == 40
