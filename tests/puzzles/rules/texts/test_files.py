import pytest

from puzzles.rules.texts.files import BadFileError, decode, encoding_notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["€5", "§8§m-----§r ✔", "Łódź \ue001\ue002", "ᴘᴜᴢᴢʟᴇ 🎉"])
def test_unicode_is_read_to_the_letter_however_odd_it_looks(text, encoding):
    saved = f"puzzle:\n  solved: {text}\n"
    assert decode("a.yml", saved.encode(encoding)) == saved
    assert encoding_notes("a.yml", saved.encode(encoding)) == []


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_long_files_only_accent_may_be_its_last_line(encoding):
    saved = "plain: words\n" * 30_000 + "last: café\n"
    assert decode("a.yml", saved.encode(encoding)) == saved


def test_a_file_in_two_encodings_is_named_as_not_unicode():
    (note,) = encoding_notes("a.yml", "one: é é\ntwo: ".encode() + b"\xe9\n")
    assert note.startswith("a.yml is not Unicode")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"one: a\ntwo: \x81\xe9\n", "a.yml, line 2: A character is damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "a.yml: It has bytes that are not text"),
    ],
)
def test_what_no_accepted_encoding_reads_is_refused(data, cause):
    with pytest.raises(BadFileError, match=cause):
        decode("a.yml", data)
