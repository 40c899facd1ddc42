"""Text and JSON, however they were saved."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from puzzles.formats.typewriter import limits
from puzzles.rules.texts.files import BadFileError, check_size, decode

Pairs = list[tuple[str, Any]]
_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,30}(\.0*)?\s*")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
#: The JSON parser's complaints, in the words of someone who edits a file.
_CAUSES = {
    "Expecting value": "a value is missing or misspelt",
    "Expecting property name": 'a key in "double quotes" is missing, or a comma is left over',
    "Expecting ','": "a comma or a closing bracket is missing",
    "Expecting ':'": "a colon is missing",
    "Extra data": "there is more text after the last closing bracket",
    "Invalid control character": "a text has a line break or a tab, or lacks its closing quote",
    "Unterminated string": "the file ends in the middle of a text",
}
_STRAYS = {
    ("//", "/*", "#"): "JSON has no comments",
    ("```",): "a code fence was pasted with it",
    ("'", "“", "”"): 'JSON takes only "straight double quotes"',
}


@dataclass(frozen=True)
class Document:
    """A JSON file, which can say on which line a fault in its content is."""

    file: str
    text: str

    @classmethod
    def of(cls, file: str, data: bytes, limit: int) -> Self:
        check_size(file, len(data), limit)
        return cls(file, decode(file, data))

    @property
    def is_blank(self) -> bool:
        return not self.text or self.text.isspace()

    def parse(self, pairs: Callable[[Pairs], Any] | None = None) -> dict[str, Any]:
        if not isinstance(content := self.value(pairs), dict):
            raise self.fault("It should hold one JSON object, in { and }.")
        return content

    def value(self, pairs: Callable[[Pairs], Any] | None = None) -> Any:
        if self.is_blank:
            raise BadFileError(self.file, "It is empty.", 1)
        try:
            return json.loads(
                self.text,
                object_pairs_hook=pairs,
                parse_float=self._finite,
                parse_constant=self._finite,
            )
        except json.JSONDecodeError as fault:
            known = (cause for start, cause in _CAUSES.items() if fault.msg.startswith(start))
            cause = next(known, fault.msg.lower())
            ahead = self.text[fault.pos :].lstrip()[:3]
            if not ahead:
                cause = "the file ends too early"
            cause = next((why for start, why in _STRAYS.items() if ahead.startswith(start)), cause)
            message = f"Not valid JSON at column {fault.colno}: {cause}."
            raise BadFileError(self.file, message, fault.lineno) from fault
        except RecursionError:
            raise limits.too_deep(self.file) from None
        except ValueError as fault:
            raise BadFileError(self.file, "A number has thousands of digits.") from fault

    def fault(self, cause: str, *keys: str) -> BadFileError:
        """An error on the line that is reached by finding each of ``keys`` in turn."""
        position = 0
        for key in keys:
            position = max(position, self.text.find(json.dumps(key, ensure_ascii=False), position))
        return BadFileError(self.file, cause, self.text.count("\n", 0, position) + 1)

    def whole_number(self, value: Any, bounds: range, *keys: str) -> int:
        """A number, in quotes or not, that stands under ``keys``. None is 0."""
        number = value
        if value is None:
            number = 0
        elif isinstance(value, str) and _NUMBER.fullmatch(value):
            number = int(value.partition(".")[0])
        elif isinstance(value, float) and value.is_integer():
            number = int(value)
        if type(number) is not int or number not in bounds:
            wanted = f"a whole number from {bounds[0]} to {bounds[-1]}"
            raise self.fault(f"{' / '.join(keys)} should be {wanted}, not {value!r:.40}.", *keys)
        return number

    def label(self, value: Any, what: str, length: int, *keys: str) -> str:
        """An id or a name, as text that a database column can hold."""
        text = str(value) if type(value) in (int, float) else value
        if not isinstance(text, str) or _UNSTORABLE.search(text):
            raise self.fault(f"{what} should be plain text, not {value!r:.40}.", *keys)
        if len(text) > length:
            raise self.fault(f"{what} is longer than the limit of {length} characters.", *keys)
        return text

    def check_nesting(self, content: Any) -> None:
        level = [content]
        for _ in range(limits.NESTING):
            level = [
                item
                for each in level
                for item in (each.values() if isinstance(each, dict) else each)
                if isinstance(item, dict | list)
            ]
        if level:
            raise limits.too_deep(self.file)

    def _finite(self, literal: str) -> float:
        if math.isfinite(number := float(literal)):
            return number
        line = self.text.count("\n", 0, self.text.find(literal)) + 1
        raise BadFileError(self.file, f"{literal:.40} is not a number that JSON can hold.", line)


def to_json(content: Any) -> bytes:
    """One line of UTF-8, as Typewriter writes it."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    # Half of a surrogate pair has no UTF-8 form; its Python escape is also its JSON escape.
    return text.encode(errors="backslashreplace")
