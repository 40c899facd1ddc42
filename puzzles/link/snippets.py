"""Changing some values of a server's snippets.yml, and as few of its lines as can be."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import chain
from typing import Any

from puzzles.formats.typewriter.snippets import SNIPPETS_FILE, read_snippets, write_snippets
from puzzles.rules.texts.files import BadFileError, decode

#: Each run of changed lines costs a parse of the file.
_MOST_RUNS = 100


def with_values(old: bytes, values: Mapping[str, Any]) -> bytes:
    """The YAML writer refolds other extensions' long texts, so each needless change is undone."""
    before = decode(SNIPPETS_FILE, old).encode().splitlines(keepends=True)
    after = write_snippets(values, old).splitlines(keepends=True)
    runs = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    pieces = [after[start:end] for *_, start, end in runs]
    changed = [
        (index, before[run[1] : run[2]]) for index, run in enumerate(runs) if run[0] != "equal"
    ]
    for index, lines in changed[:_MOST_RUNS]:
        tried = [*pieces[:index], lines, *pieces[index + 1 :]]
        with suppress(BadFileError):
            if read_snippets(SNIPPETS_FILE, b"".join(chain(*tried))) == values:
                pieces = tried
    new = b"".join(chain(*pieces))
    return new.replace(b"\n", b"\r\n") if b"\r\n" in old else new
