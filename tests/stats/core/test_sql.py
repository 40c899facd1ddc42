import json

import pytest
from django.db import IntegrityError, transaction

from puzzles.content.models import Snippet
from stats.core.sql import delete, insert, look_up, select, upsert

pytestmark = pytest.mark.django_db
KEY, VALUE = ("key",), ("value",)


def test_more_rows_than_one_statement_takes_are_put_found_and_deleted():
    keys = [(f"key{number}",) for number in range(101)]
    upsert(Snippet, KEY, VALUE, [(*key, "1") for key in keys[:50]])
    upsert(Snippet, KEY, VALUE, [(*key, "2") for key in keys])
    delete(Snippet, KEY, keys[:70])
    assert sorted(look_up(Snippet, KEY, keys, VALUE)) == sorted((*key, "2") for key in keys[70:])
    assert Snippet.objects.count() == 31


@pytest.mark.parametrize("text", ["%s", "?", "{given}", 'a"b\\', "'); --", "NULL", "", "{a,b}"])
def test_text_stays_text(text):
    insert(Snippet, KEY + VALUE, [(text, json.dumps(text))])
    assert Snippet.objects.get(key=text).value == text
    assert select(Snippet, KEY, key=text) == [(text,)]


def test_a_refused_statement_raises_djangos_error():
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(Snippet, KEY + VALUE, [("twice", "1")] * 2)
