"""Reading an uploaded word list. A child process does, so this imports no models."""

import re
import unicodedata
from typing import NamedTuple

from puzzles.rules.entries.word_game import LONGEST_WORD
from puzzles.rules.texts.files import BadFileError, decode
from puzzles.rules.words.dictionary import as_lines

WORD = re.compile(f"[a-z]{{1,{LONGEST_WORD}}}")
#: A rank or a count, which frequency lists put before the word.
_LEADING_NUMBERS = re.compile(r'^(?>(?:[ \t"]*+\d[\d.]*+[ \t\xa0",;)]++)+)', re.MULTILINE)
#: What comes before a Hunspell flag, a comment or a second column. It never backtracks.
_FIRST_CELL = re.compile(r'^[ \t"]*+([^\n/,;\t"#]++)', re.MULTILINE)
_ACCENTS = re.compile("[\u0300-\u036f]")
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})


class WordList(NamedTuple):
    #: As a ``Dictionary`` has them.
    lines: bytes = b""
    words: int = 0
    skipped: int = 0
    refusal: str = ""


def as_blocks(text: str) -> str:
    """A text as letter blocks would spell it: in lower case, and without accents."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.strip()))
    return plain.casefold().translate(_LIGATURES)


def read_list(name: str, data: bytes) -> WordList:
    try:
        text = _LEADING_NUMBERS.sub("", as_blocks(decode(name, data)))
    except BadFileError as fault:
        return WordList(refusal=f"{fault} A list has one word on each line.")
    # A count may follow the word.
    cells = [cell.rstrip(" 0123456789") for cell in _FIRST_CELL.findall(text) if cell.strip()]
    words = list(filter(WORD.fullmatch, cells))
    if len(words) <= len(cells) / 2:
        refusal = f"{name} should be a text file with one word of A to Z on each line."
        return WordList(refusal=refusal)
    lines = as_lines(words)
    return WordList(lines, lines.count(b"\n"), len(cells) - len(words))
