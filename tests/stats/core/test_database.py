from puzzles.content.models import Snippet


def test_json_is_kept_to_the_letter(db):
    value = {"z": 1.0, "a": ["\0", "\ud800", "ᴀ", None], "big": 2**70}
    Snippet.objects.create(key="odd", value=value)
    assert repr(Snippet.objects.get().value) == repr(value)
