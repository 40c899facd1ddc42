"""An uploaded word list, kept in parts so that nobody has to write or read all of it at once."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from puzzles.rules.words.dictionary import Dictionary
from puzzles.words.models import ListPart, Vocabulary
from stats.core.sql import select
from stats.core.transactions import writing

PART_BYTES = 32 * 1024
#: For each transaction, which play may have to wait for.
_PARTS_AT_ONCE = 8


class StoredDictionary:
    """Reads a part only when a word is looked up in it."""

    def __init__(self, row: Vocabulary) -> None:
        self._upload, self._words = row.upload, row.words
        self._firsts: Sequence[str] = row.firsts
        self._exceptions: Mapping[str, bool] = row.exceptions
        self._part = lru_cache(maxsize=128)(self._read)

    def __contains__(self, word: object) -> bool:
        if not isinstance(word, str):
            return False
        if word in self._exceptions:
            return self._exceptions[word]
        return word in self._part(max(0, bisect_right(self._firsts, word) - 1))

    def __len__(self) -> int:
        return self._words

    def _read(self, number: int) -> Dictionary:
        rows = select(ListPart, ("lines",), upload=self._upload, number=number)
        return Dictionary(b"".join(lines for (lines,) in rows))


def store(upload: str, lines: bytes) -> list[str]:
    """Returns each part's first word. Nothing reads the parts until ``Vocabulary`` names them."""
    parts = [ListPart(upload=upload, number=n, lines=each) for n, each in enumerate(_cut(lines))]
    for start in range(0, len(parts), _PARTS_AT_ONCE):
        with writing():
            ListPart.objects.bulk_create(parts[start : start + _PARTS_AT_ONCE])
    return [bytes(part.lines).partition(b"\n")[0].decode() for part in parts]


def delete_unused() -> None:
    unused = ListPart.objects.exclude(upload__in=Vocabulary.objects.values("upload"))
    keys = list(unused.values_list("pk", flat=True))
    for start in range(0, len(keys), _PARTS_AT_ONCE):
        with writing():
            unused.filter(pk__in=keys[start : start + _PARTS_AT_ONCE]).delete()


def _cut(lines: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(lines):
        end = lines.find(b"\n", start + PART_BYTES) + 1 or len(lines)
        yield lines[start:end]
        start = end
