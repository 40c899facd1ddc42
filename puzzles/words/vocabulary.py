"""The dictionary in force: the built-in list or an uploaded one, and staff's exceptions."""

import logging
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from puzzles.rules.entries.word_game import LONGEST_WORD
from puzzles.rules.texts.files import MB, BadFileError, check_size, decode
from puzzles.rules.words.dictionary import Dictionary, as_lines
from puzzles.words.models import Vocabulary
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.sql import select
from stats.core.transactions import writing

logger = logging.getLogger(__name__)

#: The package build and scripts/setup put the npm package ``word-list`` here.
BUILT_IN = Path(__file__).with_name("built_in") / "words.txt"
LIST_BYTES = 16 * MB
_ROW = 1
_WORD = re.compile(f"[a-z]{{1,{LONGEST_WORD}}}")
#: A rank or a count, which frequency lists put before the word.
_LEADING_NUMBERS = re.compile(r'^(?:[ \t"]*+\d[\d.]*+[ \t\xa0",;)]++)++', re.MULTILINE)
#: What comes before a Hunspell flag, a spreadsheet's second column or a count.
_FIRST_CELL = re.compile(r'^[ \t\xa0"]*([^\n/,;\t"#]+?)[ \xa0\d]*(?:[/,;\t"].*)?$', re.MULTILINE)
_ACCENTS = re.compile("[\u0300-\u036f]")
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})


class Upload(NamedTuple):
    words: int
    #: The lines that the blocks cannot spell, such as phrases and words with hyphens.
    skipped: int


def current() -> Dictionary:
    stamps = select(Vocabulary, ("stamp",), id=_ROW)
    return _stored(stamps[0][0]) if stamps else Dictionary(built_in())


def stored() -> Vocabulary:
    return Vocabulary.objects.defer("lines").filter(pk=_ROW).first() or Vocabulary(pk=_ROW)


@cache
def built_in() -> bytes:
    if not BUILT_IN.exists():
        logger.error("The built-in dictionary is missing, so no word scores. Run scripts/setup.")
        return b""
    return BUILT_IN.read_bytes()


def as_blocks(text: str) -> str:
    """A text as letter blocks would spell it: in lower case, and without accents."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.strip()))
    return plain.casefold().translate(_LIGATURES)


def upload_list(name: str, data: bytes, *, actor: Actor) -> Upload:
    """Replace the list with a file of one word a line. Exceptions stay."""
    try:
        check_size(name, len(data), LIST_BYTES)
        cells = _FIRST_CELL.findall(_LEADING_NUMBERS.sub("", as_blocks(decode(name, data))))
    except BadFileError as fault:
        raise RefusedError(f"{fault} A list has one word on each line.") from fault
    cells = [cell for cell in cells if cell.strip()]
    words = list(filter(_WORD.fullmatch, cells))
    if len(words) <= len(cells) / 2:
        raise RefusedError(f"{name} should be a text file with one word of A to Z on each line.")
    lines = as_lines(words)
    upload = Upload(lines.count(b"\n"), len(cells) - len(words))
    with writing():
        _store(name=name[:200], lines=lines)
        audit(actor, "upload_dictionary", name, after=upload._asdict())
    return upload


def use_built_in_list(*, actor: Actor) -> None:
    with writing():
        audit(actor, "reset_dictionary", str(stored()))
        _store(name="", lines=b"")


def rule_on_words(text: str, allowed: bool | None, *, actor: Actor) -> list[str]:
    """Allow or block each word of a text or, with None, leave it to the list again."""
    words = re.findall(r"[^\s,;]+", as_blocks(text))
    if not words:
        raise RefusedError("Type a word first.")
    if bad := next((word for word in words if not _WORD.fullmatch(word)), None):
        raise RefusedError(f"{bad:.80} is not 1 to {LONGEST_WORD} of the letters A to Z.")
    with writing():
        exceptions = stored().exceptions | dict.fromkeys(words, allowed)
        _store(exceptions={word: each for word, each in exceptions.items() if each is not None})
        action = {True: "allow_words", False: "block_words", None: "clear_words"}[allowed]
        audit(actor, action, " ".join(words)[:200])
    return words


def _store(**fields: object) -> None:
    fields["stamp"] = uuid4().hex
    if not Vocabulary.objects.filter(pk=_ROW).update(**fields):
        Vocabulary.objects.create(pk=_ROW, **fields)


@lru_cache(maxsize=1)
def _stored(_stamp: str) -> Dictionary:
    row = Vocabulary.objects.get(pk=_ROW)
    return Dictionary(bytes(row.lines) or built_in(), row.exceptions)
