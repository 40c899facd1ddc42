"""An uploaded list: read at a linear cost, out of play's way, and kept in parts."""

from importlib import import_module
from itertools import product
from types import SimpleNamespace
from unittest import mock

import pytest
from django.apps import apps
from django.db import connection

from puzzles.words import stored_lists, vocabulary
from puzzles.words.models import ListPart, Vocabulary
from puzzles.words.word_lists import read_list
from stats.core import processes
from stats.core.errors import RefusedError

WORDS = ["".join(each) for each in product("bcdefghijklm", repeat=4)]
LISTED = "".join(f"{word}\n" for word in WORDS).encode()


def upload(data=LISTED):
    return vocabulary.upload_list("words.txt", data, actor="test")


@pytest.mark.parametrize("run", [" ", "1", '"', "\t", "1 ", "a "])
def test_no_run_of_characters_makes_a_pattern_backtrack(run):
    # With a pattern that went back over the run, this would take days.
    found = read_list("a.txt", f"cat\ndog 12\n{run * 200_000}#\nbird".encode())
    assert found.lines == b"bird\ncat\ndog\n"


def test_a_comment_costs_no_word():
    found = read_list("a.txt", b"# Animals\ncat\ndog # a pet\n  # bird\n")
    assert (found.lines, found.skipped) == (b"cat\ndog\n", 0)


def test_a_large_list_is_read_by_a_child_and_looked_up_a_part_at_a_time(db):
    with mock.patch.object(processes, "call", wraps=processes.call) as child:
        assert (upload(), child.call_count) == ((len(WORDS), 0), 1)
    dictionary = vocabulary.current()
    with mock.patch.object(stored_lists, "select", wraps=stored_lists.select) as reads:
        assert ("bbbb" in dictionary, "bbbbb" in dictionary, reads.call_count) == (True, False, 1)
    assert ListPart.objects.count() == 4
    assert all(word in dictionary for word in WORDS)
    assert not any(word in dictionary for word in ("", "a", "z"))
    upload(b"cat")
    assert (ListPart.objects.count(), len(vocabulary.current())) == (1, 1)
    vocabulary.use_built_in_list(actor="test")
    assert not ListPart.objects.exists()


def test_of_two_uploads_at_once_one_is_refused_and_the_other_is_whole(db, monkeypatch):
    def store(*given):
        monkeypatch.undo()
        firsts = stored_lists.store(*given)
        upload(b"dog")
        return firsts

    monkeypatch.setattr(stored_lists, "store", store)
    with pytest.raises(RefusedError, match="meanwhile"):
        upload(b"cat")
    assert [word in vocabulary.current() for word in ("cat", "dog")] == [False, True]


def test_a_list_from_the_first_version_is_cut_into_parts(db, monkeypatch):
    Vocabulary.objects.create(pk=1, stamp="old", name="a.txt", exceptions={"bbbb": False})
    monkeypatch.setattr(Vocabulary, "lines", LISTED, raising=False)
    migration = import_module("puzzles.words.migrations.0002_list_parts")
    migration.cut_into_parts(apps, SimpleNamespace(connection=connection))
    dictionary = vocabulary.current()
    assert len(dictionary) == len(WORDS)
    assert [word for word in WORDS if word not in dictionary] == ["bbbb"]
