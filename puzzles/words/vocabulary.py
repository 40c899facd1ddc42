"""The dictionary in force: the built-in list or an uploaded one, and staff's exceptions."""

import logging
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from puzzles.rules.entries.word_game import LONGEST_WORD
from puzzles.rules.texts.files import MB, BadFileError, check_size
from puzzles.rules.words.dictionary import Dictionary
from puzzles.words import stored_lists
from puzzles.words.models import ListPart, Vocabulary
from puzzles.words.stored_lists import StoredDictionary
from puzzles.words.word_lists import WORD, as_blocks, read_list
from stats.core import processes
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.sql import select
from stats.core.transactions import writing

logger = logging.getLogger(__name__)

#: The package build and scripts/setup put the npm package ``word-list`` here.
BUILT_IN = Path(__file__).with_name("built_in") / "words.txt"
LIST_BYTES = 16 * MB
_ROW = 1
#: A larger file is read in another process.
_SMALL = 64 * 1024


class Upload(NamedTuple):
    words: int
    #: The lines that the blocks cannot spell, such as phrases and words with hyphens.
    skipped: int


def current() -> Dictionary | StoredDictionary:
    stamps = select(Vocabulary, ("stamp",), id=_ROW)
    return _stored(stamps[0][0]) if stamps else Dictionary(built_in())


def stored() -> Vocabulary:
    return Vocabulary.objects.filter(pk=_ROW).first() or Vocabulary(pk=_ROW)


@cache
def built_in() -> bytes:
    if not BUILT_IN.exists():
        logger.error("The built-in dictionary is missing, so no word scores. Run scripts/setup.")
        return b""
    return BUILT_IN.read_bytes()


def upload_list(name: str, data: bytes, *, actor: Actor) -> Upload:
    """Replace the list with a file of one word a line. Exceptions stay."""
    try:
        check_size(name, len(data), LIST_BYTES)
    except BadFileError as fault:
        raise RefusedError(f"{fault} A list has one word on each line.") from fault
    if len(data) > _SMALL:
        found = processes.call(read_list, name, data, nice=10)
    else:
        found = read_list(name, data)
    if found.refusal:
        raise RefusedError(found.refusal)
    upload, key = Upload(found.words, found.skipped), uuid4().hex
    firsts = stored_lists.store(key, found.lines)
    with writing():
        if ListPart.objects.filter(upload=key).count() < len(firsts):
            raise RefusedError(f"Someone changed the list meanwhile. Upload {name} again.")
        _store(name=name[:200], upload=key, firsts=firsts, words=found.words)
        audit(actor, "upload_dictionary", name, after=upload._asdict())
    stored_lists.delete_unused()
    return upload


def use_built_in_list(*, actor: Actor) -> None:
    with writing():
        audit(actor, "reset_dictionary", str(stored()))
        _store(name="", upload="", firsts=[], words=0)
    stored_lists.delete_unused()


def rule_on_words(text: str, allowed: bool | None, *, actor: Actor) -> list[str]:
    """Allow or block each word of a text or, with None, leave it to the list again."""
    words = re.findall(r"[^\s,;]+", as_blocks(text))
    if not words:
        raise RefusedError("Type a word first.")
    if bad := [word for word in words if not WORD.fullmatch(word)]:
        raise RefusedError(
            f"Nothing was saved. A word is 1 to {LONGEST_WORD} of the letters A to Z, "
            f"so blocks cannot spell: {', '.join(bad):.300}"
        )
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
def _stored(_stamp: str) -> Dictionary | StoredDictionary:
    row = Vocabulary.objects.get(pk=_ROW)
    return StoredDictionary(row) if row.upload else Dictionary(built_in(), row.exceptions)
