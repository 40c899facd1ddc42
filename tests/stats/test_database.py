from concurrent.futures import ThreadPoolExecutor

from django.db import connections

from puzzles.content.models import Snippet
from stats.database import upsert, writing


def test_json_is_kept_to_the_letter(db):
    value = {"z": 1.0, "a": ["\0", "\ud800", "ᴀ", None], "big": 2**70}
    Snippet.objects.create(key="odd", value=value)
    assert repr(Snippet.objects.get().value) == repr(value)


def test_upsert_inserts_and_replaces_more_rows_than_one_statement_takes(db):
    for version in (1, 2):
        rows = ((f"key{n}", {"version": version}) for n in range(600 * version))
        upsert(Snippet, ("key", "value"), rows, key=("key",))
    assert list(Snippet.objects.values_list("value", flat=True)) == [{"version": 2}] * 1200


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
